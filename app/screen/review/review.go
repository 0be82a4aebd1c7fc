// Package review is the screen on which the coach goes through a game.
package review

import (
	"context"

	"charm.land/bubbles/v2/key"
	tea "charm.land/bubbletea/v2"

	"github.com/lolgrid/lolgrid/actors/thinking"
	"github.com/lolgrid/lolgrid/app/ui"
	"github.com/lolgrid/lolgrid/engine"
	"github.com/lolgrid/lolgrid/engine/coach"
	"github.com/lolgrid/lolgrid/engine/replay"
)

// progressStep is the share of the work from one report to the next.
const progressStep = 0.05

var (
	// Key opens a review, on every screen that offers one.
	Key = ui.Bind("v", "review", "v")

	keyTryAgain = ui.Described(ui.KeyEnter, "try it again")
	keyCancel   = ui.Described(ui.KeyBack, "cancel")
)

// progressMsg is the share of the work that is done.
type progressMsg float64

// Screen reviews one board of a game.
type Screen struct {
	track    replay.Track
	started  bool // on a host, a review first waits for its turn
	progress float64
	review   *coach.Review // nil until it is done
	cursor   ui.Cursor
}

// New makes a review of the board of a replay's owner.
func New(r *replay.Replay) *Screen { return &Screen{track: r.Track} }

// Update implements ui.Screen.
func (s *Screen) Update(env *ui.Env, msg tea.Msg) ui.Request {
	switch msg := msg.(type) {
	case ui.OpenedMsg:
		return task(env.Thinking, s.track)
	case progressMsg:
		s.started, s.progress = true, float64(msg)
	case coach.Review:
		s.review = &msg
	case ui.KeyMsg:
		if key.Matches(msg, ui.KeyBack) {
			return ui.Pop{}
		}
		if mistake := s.chosen(); mistake != nil {
			s.cursor.Update(msg, len(s.review.Mistakes))
			if key.Matches(msg, keyTryAgain) {
				return ui.PlayFrom{Setup: engine.Setup{Mode: engine.Zen, Start: mistake.Before.Position()}}
			}
		}
	}
	return nil
}

func task(budget *thinking.Budget, track replay.Track) ui.Task {
	return ui.Task{Failure: "Cannot review the game", Run: func(ctx context.Context, report func(tea.Msg)) (tea.Msg, error) {
		// The reviewer is made once it is its turn, so that a waiting review holds no memory.
		var reviewer *coach.Reviewer
		var reportAt float64
		err := budget.Review(ctx, func() bool {
			if reviewer == nil {
				reviewer = coach.NewReviewer(track)
			}
			if done := reviewer.Progress(); done >= reportAt {
				reportAt = done + progressStep
				report(progressMsg(done))
			}
			return reviewer.Step()
		})
		if err != nil {
			return nil, err
		}
		return reviewer.Review(), nil
	}}
}

// chosen is the mistake under the cursor, or nil if there is none.
func (s *Screen) chosen() *coach.Mistake {
	if s.review == nil || len(s.review.Mistakes) == 0 {
		return nil
	}
	return &s.review.Mistakes[s.cursor.In(len(s.review.Mistakes))]
}

// Keys implements ui.Screen.
func (s *Screen) Keys(*ui.Env) []key.Binding {
	switch {
	case s.review == nil:
		return []key.Binding{keyCancel, ui.KeyHelp}
	case s.chosen() == nil:
		return []key.Binding{ui.KeyBack, ui.KeyHelp}
	}
	return []key.Binding{ui.KeyUp, ui.KeyDown, keyTryAgain, ui.KeyBack, ui.KeyHelp}
}
