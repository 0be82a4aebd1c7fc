package game

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"charm.land/bubbles/v2/key"
	tea "charm.land/bubbletea/v2"

	"github.com/lolgrid/lolgrid/actors/player"
	"github.com/lolgrid/lolgrid/app/draw"
	"github.com/lolgrid/lolgrid/app/profile"
	"github.com/lolgrid/lolgrid/app/screen/dialog"
	"github.com/lolgrid/lolgrid/app/screen/viewer"
	"github.com/lolgrid/lolgrid/app/theme"
	"github.com/lolgrid/lolgrid/app/ui"
	"github.com/lolgrid/lolgrid/engine/replay"
	"github.com/lolgrid/lolgrid/proto"
	"github.com/lolgrid/lolgrid/proto/ring"
)

const (
	// KeyGuard is how long the player must stop playing before a key leaves the result.
	KeyGuard = 700 * time.Millisecond
	// ResultTime is how long a result stays before the room comes back by itself.
	ResultTime = 8 * time.Second
)

var (
	keyBackToRoom = ui.Described(ui.KeyEnter, "back to the room")
	keyRematch    = ui.Described(ui.KeyEnter, "rematch")
	keyAgain      = ui.Bind("", "", "enter")
	keyRoom       = ui.Bind("tab", "go to the room", "tab")
	keyReplay     = ui.Bind("tab", "watch the replay", "tab")
	keyMenu       = ui.Described(ui.KeyBack, "menu")
)

// Result lies over the board of a match that has ended.
type Result struct {
	game       *Screen
	saving     *replay.Replay // nil if the game is not saved
	guardUntil time.Time
	leaveAt    time.Time // zero if the result stays
	saved      draw.Span
	unrated    string // why, if the lobby says so
	unranked   string // why, if the profile says so
}

// NewResult makes the result of a game that has just ended. saving is the record
// that a ui.SavedMsg will be about, or nil.
func NewResult(env *ui.Env, game *Screen, saving *replay.Replay) *Result {
	s := &Result{game: game, saving: saving, guardUntil: env.Now.Add(KeyGuard)}
	// Nobody expects a rating from bots on their own computer.
	if lobby := game.session.Lobby; lobby != nil && (game.session.WithPeople() || env.Host != nil) {
		s.unrated = lobby.Room.Unrated
	}
	if game.session.WithPeople() {
		if outcome := game.match.Outcome(); outcome == ring.Won || outcome == ring.Lost || outcome == ring.Stopped {
			s.leaveAt = env.Now.Add(ResultTime)
		}
	}
	if saving != nil {
		s.saved = draw.Span{Text: "saving…", Style: theme.Quiet}
	}
	return s
}

// InputMode implements ui.InputModer. Keys that are held now count in the next game.
func (*Result) InputMode() ui.InputMode { return ui.Controls }

// Update implements ui.Screen.
func (s *Result) Update(env *ui.Env, msg tea.Msg) ui.Request {
	switch msg := msg.(type) {
	case ui.RefreshMsg:
		if !s.leaveAt.IsZero() && !env.Now.Before(s.leaveAt) {
			s.leaveAt = time.Time{}
			return ui.ShowRoom{}
		}
		if s.game.match.Outcome() == ring.Stopped && s.game.session.Lobby.Room.Stopped {
			s.unrated = s.game.session.Lobby.Room.Unrated // the room may hear of the stop after the game does
		}
		return s.game.refresh(env.Now)
	case ui.SavedMsg:
		if msg.Game == s.saving {
			s.saved, s.unranked = savedLine(env, msg), msg.Entry.Unranked
		}
	case ui.KeyMsg:
		return s.press(env.Now, msg)
	}
	return nil
}

// press ignores the last frantic keys of the game. Only a retry gets through at once.
func (s *Result) press(now time.Time, msg ui.KeyMsg) ui.Request {
	game, guarded := s.game, now.Before(s.guardUntil)
	action, moves := game.keys.action(msg)
	stillHeld := msg.Press.IsRepeat && msg.Releases
	if moves && guarded && !stillHeld {
		s.guardUntil = now.Add(KeyGuard)
	}
	solo := game.session.Kind == ui.Solo
	switch {
	case solo && key.Matches(msg, game.keys.retry):
		return game.retry()
	case guarded:
	case key.Matches(msg, keyMenu):
		return dialog.Leave(game.session)
	case solo && key.Matches(msg, keyAgain):
		return game.retry()
	case solo && key.Matches(msg, keyReplay):
		return ui.Push{Screen: viewer.New(game.match.Replay())}
	case game.session.Kind == ui.AgainstBots && key.Matches(msg, keyRematch):
		return ui.Play{Msg: player.Start{}}
	case key.Matches(msg, keyBackToRoom, keyRoom):
		return ui.ShowRoom{}
	}
	if moves {
		return press(msg, action)
	}
	return nil
}

func savedLine(env *ui.Env, msg ui.SavedMsg) draw.Span {
	switch {
	case msg.Entry.Best:
		return draw.Span{Text: "★ New personal best ★", Style: theme.Bright}
	case errors.Is(msg.Err, profile.ErrReplayNotKept):
		return draw.Span{Text: "replay not kept", Style: theme.Alarm}
	case msg.Err != nil:
		return draw.Span{Text: "not saved", Style: theme.Alarm}
	case env.IsGuest():
		return draw.Span{Text: "replay kept until you leave", Style: theme.Quiet}
	}
	return draw.Span{Text: "replay saved", Style: theme.Quiet}
}

// Keys implements ui.Screen.
func (s *Result) Keys(*ui.Env) []key.Binding {
	keys := []key.Binding{ui.Bind("", "", slices.Collect(maps.Keys(s.game.keys.actions))...)}
	switch s.game.session.Kind {
	case ui.Solo:
		return append(keys, keyAgain, ui.Described(s.game.keys.retry, "again"), keyReplay, keyMenu, ui.KeyHelp)
	case ui.AgainstBots:
		return append(keys, keyRematch, keyRoom, keyMenu, ui.KeyHelp)
	default:
		return append(keys, keyBackToRoom, keyLeave, ui.KeyHelp)
	}
}

// Draw implements ui.Screen.
func (s *Result) Draw(env *ui.Env, f *draw.Frame) {
	s.game.Draw(env, f)
	f.Before(s.leaveAt)
	title, style, text := verdict(s.game.session, s.game.match)
	game := s.game.match.Game()
	stats := game.Stats()
	text += "\n\n" + ui.Count(stats.Lines, "line") + " · " + ui.Pace(stats.Pieces, game.Now()) + " pps"
	if s.game.session.Kind != ui.Solo {
		text += fmt.Sprintf(" · %d sent", stats.Sent)
	}
	if s.saved.Text != "" {
		text += "\n" + draw.Paint(s.saved.Style, s.saved.Text)
	}
	if why := cmp.Or(s.unranked, s.unrated); why != "" {
		text += "\n\n" + proto.Clean(why)
	}
	f.Card(title, style, 36, text)
}
