package app

import (
	"time"

	"github.com/lolgrid/lolgrid/actors/link"
	"github.com/lolgrid/lolgrid/actors/player"
	"github.com/lolgrid/lolgrid/app/draw"
	"github.com/lolgrid/lolgrid/engine"
	"github.com/lolgrid/lolgrid/proto"
	"github.com/lolgrid/lolgrid/proto/client"
)

// session is a player, from the menu until it is back there.
type session struct {
	player   *player.Player
	deadline time.Time
	game     *gameScreen // of the running or last match

	// A solo game has none of these.
	lobby    Lobby
	hub      *link.Hub
	view     *client.View
	room     *roomScreen // nil until it is first shown
	phase    phase
	revision int
	heard    int    // lines of chat
	welcomed func() // runs once, on first getting into the lobby
	purpose  purpose
}

type purpose uint8

const (
	joining  purpose = iota
	mingling         // with whoever is waiting
	hosting          // leaving stops the host
	sparring         // against bots, on an embedded lobby
)

// phase is which of its screens a session shows.
type phase uint8

const (
	inGame phase = iota // or its result
	arriving
	inTrouble
	browsing
	inRoom
)

// netEvent is a typed message from one of a session's connection actors.
type netEvent struct {
	session *session
	event   proto.Event
}

func (s *session) playing() bool { return s != nil && s.game != nil && !s.game.match.Over() }

// withPeople reports whether the session is in a lobby that other people can reach.
func (s *session) withPeople() bool { return s.view != nil && s.purpose != sparring }

// overheard reports whether the only news from the lobby is another player's line of chat.
func (s *session) overheard() bool {
	v := s.view
	if v.Revision != s.revision+1 || v.Heard != s.heard+1 || len(v.Chat) == 0 {
		return false
	}
	from := v.Chat[len(v.Chat)-1].From
	return from != v.Name && from != proto.HostName
}

func (m *Model) playerConfig(c client.Config) player.Config {
	if c.Name == "" {
		c.Name = m.name()
	}
	return player.Config{Config: c, Handling: m.settings.Handling, Seed: player.NewSeed()}
}

func (m *Model) playSolo(mode engine.Mode) {
	m.endSession()
	m.loadBests()
	m.session = &session{player: player.Solo(m.now, m.playerConfig(client.Config{}), mode)}
	m.step(player.Tick{})
}

// enter joins a lobby, and owns it from here on.
func (m *Model) enter(lobby Lobby, config client.Config, purpose purpose) *session {
	m.endSession()
	config.Lobby, config.Port, config.Relayed = lobby.Address, lobby.Port, !lobby.Direct
	s := &session{player: player.Join(m.now, m.playerConfig(config)), lobby: lobby, purpose: purpose}
	s.hub = link.NewHub(lobby.Network, func(event proto.Event) { m.send(netEvent{s, event}) })
	s.view = s.player.Lobby()
	m.session = s
	m.showLobby(s)
	m.step(player.Tick{})
	return s
}

// step passes a message to the player, if there is one, and follows where it leads.
func (m *Model) step(msg player.Msg) {
	s := m.session
	if s == nil {
		return
	}
	effects, deadline := s.player.Step(m.now, msg)
	if s.deadline = deadline; s.hub != nil {
		s.hub.Do(effects)
	}
	m.followMatch(s)
	if s.view != nil && s.view.Revision != s.revision {
		if s.overheard() {
			m.redrawSoon()
		} else {
			m.stale = true
		}
		s.revision = s.view.Revision
		m.followLobby(s)
	}
}

func (m *Model) followMatch(s *session) {
	match := s.player.Match()
	if match == nil {
		return
	}
	if s.game == nil || s.game.match != match {
		s.game, s.phase = newGame(m, s, match), inGame
		m.show(s.game)
	}
	if s.game.ended {
		return
	}
	s.game.observe()
	if match.Over() {
		s.game.ended = true
		m.show(newResult(m, s))
	}
}

func (m *Model) followLobby(s *session) {
	if welcomed := s.welcomed; welcomed != nil && s.view.Joined {
		s.welcomed = nil
		welcomed()
	}
	// The game and the list of rooms have no chat panel.
	if s.heard != s.view.Heard && len(s.view.Chat) > 0 {
		s.heard = s.view.Heard
		if last := s.view.Chat[len(s.view.Chat)-1]; s.phase == browsing || s.phase == inGame && s.withPeople() {
			m.notify(draw.Name(last.From) + ": " + last.Text)
			m.banner.passing = true
		}
	}
	if s.phase != inGame {
		m.showLobby(s)
	}
}

// showLobby puts up the screen that fits the player's place in the lobby.
func (m *Model) showLobby(s *session) {
	next := inRoom
	switch {
	case s.view.Trouble != nil:
		next = inTrouble
	case s.view.Browsing:
		next = browsing
	case s.view.Room.Name == "" || s.purpose == sparring && s.game == nil:
		next = arriving
	}
	if next == s.phase {
		return
	}
	switch s.phase = next; next {
	case inTrouble:
		m.show(m.troubleCard(s.view))
	case browsing:
		m.show(&roomsScreen{m: m, view: s.view})
	case inRoom:
		if s.room == nil {
			s.room = newRoom(m, s)
		}
		s.room.action, s.room.chat = "", chatLog{}
		if m.banner.passing {
			m.banner = banner{}
		}
		m.show(s.room)
	default:
		m.show(&waitScreen{m: m, text: "Knocking…"})
	}
}

// endSession leaves the game and the lobby properly, in the background.
func (m *Model) endSession() {
	s := m.session
	if s == nil {
		return
	}
	m.step(player.Quit{})
	if m.session = nil; s.hub == nil {
		return
	}
	s.hub.Close()
	m.spawn(func() {
		s.hub.Wait()
		if s.lobby.Close != nil {
			s.lobby.Close()
		}
	})
}
