package game

import (
	"slices"
	"time"

	"charm.land/bubbles/v2/key"
	tea "charm.land/bubbletea/v2"

	"github.com/lolgrid/lolgrid/actors/player"
	"github.com/lolgrid/lolgrid/app/arena"
	"github.com/lolgrid/lolgrid/app/draw"
	"github.com/lolgrid/lolgrid/app/screen/dialog"
	"github.com/lolgrid/lolgrid/app/screen/review"
	"github.com/lolgrid/lolgrid/app/screen/viewer"
	"github.com/lolgrid/lolgrid/app/ui"
	"github.com/lolgrid/lolgrid/proto/ring"
)

// ResultTime is how long a result stays, once the game is over for everybody, before
// the room comes back by itself.
const ResultTime = 8 * time.Second

var (
	keyBackToRoom = ui.Described(ui.KeyEnter, "back to the room")
	keyRematch    = ui.Described(ui.KeyEnter, "rematch")
	keyRoom       = ui.Bind("tab", "room", "tab")
	keyReplay     = ui.Bind("r", "replay", "r")
	keyUp         = ui.Bind("", "", "up")
	keyDown       = ui.Bind("", "", "down")
	keyMenu       = ui.Described(ui.KeyBack, "menu")
)

// Result says how a game ended for the player. It shows the rest of the game live, and then the podium.
type Result struct {
	game     *Screen
	guard    arena.Guard
	unrated  string    // why, if the lobby says so
	wonAt    time.Time // zero unless the player has won
	endedAt  time.Time // zero while others play on
	scrolled int       // rows of the table, down from the player's own
	page     int       // of the boards, while others play on
	stays    bool      // the room does not come back by itself
}

// NewResult makes the result of a game that has just ended for the player.
func NewResult(env *ui.Env, game *Screen) *Result {
	s := &Result{game: game, guard: arena.NewGuard(env.Now)}
	// Nobody expects a rating from bots on their own computer.
	if game.session.WithPeople() || env.Host != nil {
		s.unrated = game.session.Lobby.Room.Unrated
	}
	usual := []ring.Outcome{ring.Won, ring.Lost, ring.Stopped}
	s.stays = !game.session.WithPeople() || !slices.Contains(usual, game.round.Outcome())
	return s
}

// InputMode implements ui.InputModer. Keys that are held now count in the next game.
func (*Result) InputMode() ui.InputMode { return ui.Controls }

// Update implements ui.Screen.
func (s *Result) Update(env *ui.Env, msg tea.Msg) ui.Request {
	switch msg := msg.(type) {
	case ui.RefreshMsg:
		return s.refresh(env)
	case ui.KeyMsg:
		return s.press(env, msg)
	}
	return nil
}

func (s *Result) refresh(env *ui.Env) ui.Request {
	game, room := s.game, &s.game.session.Lobby.Room
	if s.wonAt.IsZero() && game.won() {
		s.wonAt = env.Now
	}
	if s.endedAt.IsZero() && (!room.Playing || game.won() || !game.hasRivals()) {
		s.endedAt = env.Now
	}
	if game.round.Outcome() == ring.Stopped && room.Stopped {
		s.unrated = room.Unrated // the room may hear of the stop after the game does
	}
	if leaveAt := s.leaveAt(); !leaveAt.IsZero() && !env.Now.Before(leaveAt) {
		s.stays = true
		return ui.ShowRoom{}
	}
	return game.refresh(env)
}

// leaveAt is when the room comes back by itself, or zero.
func (s *Result) leaveAt() time.Time {
	if s.stays || s.endedAt.IsZero() {
		return time.Time{}
	}
	return s.endedAt.Add(ResultTime)
}

func (s *Result) press(env *ui.Env, msg ui.KeyMsg) ui.Request {
	game, controls := s.game, &s.game.play.Controls
	switch {
	case s.guard.Blocks(env.Now, controls, msg):
	case key.Matches(msg, keyUp):
		s.scroll(-1)
	case key.Matches(msg, keyDown):
		s.scroll(1)
	case key.Matches(msg, keyMenu):
		return dialog.Leave(game.session)
	case key.Matches(msg, keyReplay):
		s.stays = true
		return ui.Push{Screen: viewer.New(game.round.Replay())}
	case key.Matches(msg, review.Key):
		s.stays = true
		return ui.Push{Screen: review.New(game.round.Replay())}
	case !game.session.WithPeople() && key.Matches(msg, keyRematch):
		return ui.Play{Msg: player.Start{}}
	case key.Matches(msg, keyBackToRoom, keyRoom):
		return ui.ShowRoom{}
	}
	return controls.Press(msg)
}

// scroll turns the pages of the boards while the game goes on, and then moves through the table.
func (s *Result) scroll(by int) {
	if s.endedAt.IsZero() {
		s.page += by
		return
	}
	s.scrolled += by
	_, s.scrolled = s.standings()
}

// standings marks the row that the player has scrolled to, and returns how far from their own it is.
func (s *Result) standings() (standings []draw.Standing, scrolled int) {
	standings = arena.Standings(s.game.session.Lobby, s.game.field)
	own := slices.IndexFunc(standings, func(s draw.Standing) bool { return s.Own })
	if own < 0 {
		return standings, 0
	}
	chosen := min(max(own+s.scrolled, 0), len(standings)-1)
	standings[chosen].Chosen = true
	return standings, chosen - own
}

// Keys implements ui.Screen.
func (s *Result) Keys(*ui.Env) []key.Binding {
	actions := s.game.play.Controls.Actions
	if s.game.session.WithPeople() {
		return []key.Binding{actions, keyUp, keyDown, keyBackToRoom, keyReplay, review.Key, keyLeave, ui.KeyHelp}
	}
	return []key.Binding{actions, keyUp, keyDown, keyRematch, keyReplay, review.Key, keyRoom, keyMenu, ui.KeyHelp}
}
