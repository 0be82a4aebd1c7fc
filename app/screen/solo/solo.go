// Package solo has the screens of a game alone: its play and its result.
package solo

import (
	"context"
	"time"

	"charm.land/bubbles/v2/key"
	tea "charm.land/bubbletea/v2"

	"github.com/lolgrid/lolgrid/actors/player"
	"github.com/lolgrid/lolgrid/app/arena"
	"github.com/lolgrid/lolgrid/app/draw"
	"github.com/lolgrid/lolgrid/app/profile"
	"github.com/lolgrid/lolgrid/app/ui"
	"github.com/lolgrid/lolgrid/engine"
)

// confirmTime is how long the key that discards a zen game waits to be pressed again.
const confirmTime = 3 * time.Second

var keyLeave = ui.Described(ui.KeyBack, "leave")

// Screen is a game alone, in any mode.
type Screen struct {
	session  ui.Session
	round    *player.Round
	play     *arena.Play
	best     profile.Best // as it stood before this game
	hint     hint
	keyHint  key.Binding
	bindings []key.Binding // listed once, because every key and frame needs them

	figures   []draw.Figure // kept, so that a frame makes little garbage
	confirmBy time.Time
}

// New makes the screen of a round that is about to start.
func New(env *ui.Env, session ui.Session, round *player.Round) *Screen {
	s := &Screen{session: session, round: round, play: arena.NewPlay(env, round)}
	retry := &s.play.Controls.Retry
	if s.mode().Rules().Zen {
		bind := func(control profile.Control, help string) key.Binding {
			return ui.Bind(ui.FirstKeys(env.Settings.Keys, "", control), help, env.Settings.Keys[control]...)
		}
		s.keyHint = bind(profile.Hint, "bot's move")
		s.bindings = []key.Binding{bind(profile.Undo, "undo"), s.keyHint}
		if s.isSavedZen() {
			*retry = ui.Described(*retry, "new")
		}
		s.bindings = append(append(s.bindings, *retry, bind(profile.Gravity, "gravity")), s.play.Keys()...)
	} else {
		s.bindings = s.play.Keys(*retry)
	}
	s.bindings = append(s.bindings, keyLeave, ui.KeyHelp)
	s.figures = s.appendFigures(nil, env)
	return s
}

func (s *Screen) mode() engine.Mode { return s.round.Game().Mode() }

// isSavedZen reports whether this is the zen game that is saved between visits.
func (s *Screen) isSavedZen() bool { return s.mode().Rules().Zen && s.session.From == nil }

// InputMode implements ui.InputModer.
func (*Screen) InputMode() ui.InputMode { return ui.Controls }

// Keys implements ui.Screen.
func (s *Screen) Keys(*ui.Env) []key.Binding { return s.bindings }

// Update implements ui.Screen.
func (s *Screen) Update(env *ui.Env, msg tea.Msg) ui.Request {
	request, taken := s.play.Update(env, msg)
	if _, isRefresh := msg.(ui.RefreshMsg); isRefresh {
		s.figures = s.appendFigures(s.figures[:0], env)
	}
	if taken {
		return request
	}
	switch msg := msg.(type) {
	case ui.OpenedMsg:
		return loadBest(env.Games, s.mode())
	case profile.Best:
		s.best = msg
	case hint:
		s.hint = msg
	case ui.KeyMsg:
		switch {
		case msg.Press.IsRepeat:
		case key.Matches(msg, s.keyHint) && s.round.Running():
			return s.hint.ask(env.Thinking, *s.round.Game())
		case key.Matches(msg, s.play.Controls.Retry) && s.isSavedZen() && !env.Now.Before(s.confirmBy):
			s.confirmBy = env.Now.Add(confirmTime)
		case key.Matches(msg, s.play.Controls.Retry):
			return s.retry()
		case key.Matches(msg, keyLeave):
			return ui.EndSolo{}
		}
	}
	return nil
}

func loadBest(games ui.SavedGames, mode engine.Mode) ui.Request {
	if mode.Rules().Zen { // zen shows no best
		return nil
	}
	return ui.Command{Failure: "Cannot read your best", Run: func(ctx context.Context) (tea.Msg, error) { return games.Best(ctx, mode) }}
}

func (s *Screen) retry() ui.Request {
	if from := s.session.From; from != nil {
		return ui.PlayFrom{Setup: *from}
	}
	return ui.PlaySolo{Mode: s.mode(), Fresh: true}
}
