// Package game has the screens of a game being played, and of its result.
package game

import (
	"slices"
	"time"

	"charm.land/bubbles/v2/key"
	tea "charm.land/bubbletea/v2"

	"github.com/lolgrid/lolgrid/actors/player"
	"github.com/lolgrid/lolgrid/app/ui"
	"github.com/lolgrid/lolgrid/engine"
	"github.com/lolgrid/lolgrid/proto"
)

// giveUpTime is how long a first Esc waits for the second.
const giveUpTime = 5 * time.Second

var keyLeave = ui.Described(ui.KeyBack, "leave")

// Screen is a match: its countdown, its play and its pause.
type Screen struct {
	session  ui.Session
	match    *player.Match
	keys     keyMap
	bindings []key.Binding // listed once, because every key and frame needs them
	effects  effects
	ring     ringView
	shown    snapshot

	giveUpBy time.Time // a second Esc gives up until then
}

// snapshot is enough of a match to tell whether it looks any different, apart
// from the neighbours' boards. Most events, such as a pong, change none of it.
type snapshot struct {
	piece               engine.Piece
	stats               engine.Stats
	running, stranded   bool
	larboard, starboard proto.Name
	linked              [2]bool
	out                 int
}

// New makes the screen of a match that is about to start.
func New(env *ui.Env, session ui.Session, match *player.Match) *Screen {
	s := &Screen{
		session: session, match: match, keys: newKeyMap(env.Settings.Keys),
		ring: ringView{ring: match.Ring(), lobby: session.Lobby},
	}
	s.bindings = s.listKeys()
	return s
}

// InputMode implements ui.InputModer.
func (*Screen) InputMode() ui.InputMode { return ui.Controls }

// Update implements ui.Screen.
func (s *Screen) Update(env *ui.Env, msg tea.Msg) ui.Request {
	switch msg := msg.(type) {
	case ui.RefreshMsg:
		return s.refresh(env.Now)
	case ui.KeyMsg:
		if action, ok := s.keys.action(msg); ok {
			return press(msg, action)
		}
		switch {
		case msg.Press.IsRepeat:
		case key.Matches(msg, s.keys.pause):
			return ui.Play{Msg: player.Pause(!s.match.Paused())}
		case key.Matches(msg, s.keys.retry) && s.session.Kind == ui.Solo:
			return s.retry()
		case key.Matches(msg, keyLeave):
			return s.leave(env.Now)
		}
	}
	return nil
}

// Keys implements ui.Screen.
func (s *Screen) Keys(*ui.Env) []key.Binding { return s.bindings }

func (s *Screen) listKeys() []key.Binding {
	keys := slices.Clone(s.keys.moves)
	if s.match.CanPause() {
		keys = append(keys, s.keys.pause)
	}
	if s.session.Kind == ui.Solo {
		keys = append(keys, s.keys.retry)
	}
	return append(keys, s.keys.softDrop, keyLeave, ui.KeyHelp)
}

func (s *Screen) retry() ui.Request { return ui.PlaySolo{Mode: s.match.Game().Mode()} }

// leave asks twice against people, where one stray key must not cost the game.
func (s *Screen) leave(now time.Time) ui.Request {
	switch {
	case !s.session.WithPeople():
		return ui.Home{}
	case now.Before(s.giveUpBy):
		return ui.Batch{ui.Play{Msg: player.Resign{}}, ui.ShowRoom{}}
	}
	s.giveUpBy = now.Add(giveUpTime)
	return nil
}

// refresh starts the effects for what has happened, and asks for a frame if that shows.
func (s *Screen) refresh(now time.Time) ui.Request {
	game, ring := s.match.Game(), &s.ring
	s.effects.observe(now, game, s.match.LastDrop())
	boardsChanged := ring.followNeighbours()
	if name, ok := ring.markOut(); ok {
		s.effects.knockedOut, s.effects.knockedOutAt = name, now
	}
	current := snapshot{
		game.Piece(), game.Stats(), s.match.Running(), s.match.Stranded(),
		ring.larboard.Name, ring.starboard.Name, [2]bool{ring.larboard.Linked, ring.starboard.Linked}, len(ring.out),
	}
	switch {
	case current != s.shown:
		s.shown = current
		return ui.Redraw{}
	case boardsChanged:
		return ui.RedrawSoon{}
	}
	return nil
}
