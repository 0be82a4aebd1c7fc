package solo

import (
	"time"

	"charm.land/bubbles/v2/key"
	tea "charm.land/bubbletea/v2"

	"github.com/lolgrid/lolgrid/app/arena"
	"github.com/lolgrid/lolgrid/app/screen/progress"
	"github.com/lolgrid/lolgrid/app/screen/review"
	"github.com/lolgrid/lolgrid/app/screen/viewer"
	"github.com/lolgrid/lolgrid/app/ui"
	"github.com/lolgrid/lolgrid/engine"
	"github.com/lolgrid/lolgrid/engine/replay"
)

var (
	keyAgain  = ui.Bind("", "", "enter")
	keyReplay = ui.Bind("tab", "watch the replay", "tab")
)

// Result is how a game alone went.
type Result struct {
	game    *Screen
	replay  *replay.Replay
	figures replay.Figures
	guard   arena.Guard

	saving  *replay.Replay // nil if the game is not saved
	saved   *ui.SavedMsg   // nil until it is
	savedAt time.Time
}

// NewResult makes the result of a game that has just ended. saving is the record
// that a ui.SavedMsg will be about, or nil.
func NewResult(env *ui.Env, game *Screen, saving *replay.Replay) *Result {
	played := game.round.Replay()
	return &Result{game: game, replay: played, figures: played.Track.Figures(), guard: arena.NewGuard(env.Now), saving: saving}
}

// result includes any time that a host's referee added, once that is known.
func (s *Result) result() engine.Result {
	if s.saved != nil && s.saved.Entry.Ranked() {
		return s.saved.Entry.Result()
	}
	return s.game.round.Game().Result()
}

// InputMode implements ui.InputModer. Keys that are held now count in the next game.
func (*Result) InputMode() ui.InputMode { return ui.Controls }

// Keys implements ui.Screen.
func (s *Result) Keys(*ui.Env) []key.Binding {
	controls := &s.game.play.Controls
	return []key.Binding{
		ui.Described(controls.Retry, "again"), keyAgain, keyReplay, review.Key, progress.Key, controls.Actions, ui.KeyBack, ui.KeyHelp,
	}
}

// Update implements ui.Screen.
func (s *Result) Update(env *ui.Env, msg tea.Msg) ui.Request {
	switch msg := msg.(type) {
	case ui.SavedMsg:
		if msg.Game == s.saving {
			s.saved, s.savedAt = &msg, env.Now
		}
	case ui.KeyMsg:
		return s.press(env.Now, msg)
	}
	return nil
}

// press ignores the last frantic keys of the game. Only a retry gets through at once.
func (s *Result) press(now time.Time, msg ui.KeyMsg) ui.Request {
	controls := &s.game.play.Controls
	switch {
	case key.Matches(msg, controls.Retry):
		return s.game.retry()
	case s.guard.Blocks(now, controls, msg):
	case key.Matches(msg, keyAgain):
		return s.game.retry()
	case key.Matches(msg, keyReplay):
		return ui.Push{Screen: viewer.New(s.replay)}
	case key.Matches(msg, review.Key):
		return ui.Push{Screen: review.New(s.replay)}
	case key.Matches(msg, progress.Key):
		return ui.Push{Screen: progress.New(s.game.mode())}
	case key.Matches(msg, ui.KeyBack):
		return ui.EndSolo{}
	}
	return controls.Press(msg)
}
