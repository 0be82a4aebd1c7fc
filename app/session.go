package app

import (
	"cmp"
	"slices"
	"time"

	tea "charm.land/bubbletea/v2"

	"github.com/lolgrid/lolgrid/actors/player"
	"github.com/lolgrid/lolgrid/app/profile"
	"github.com/lolgrid/lolgrid/app/screen/dialog"
	"github.com/lolgrid/lolgrid/app/screen/game"
	"github.com/lolgrid/lolgrid/app/screen/room"
	"github.com/lolgrid/lolgrid/app/ui"
	"github.com/lolgrid/lolgrid/engine"
	"github.com/lolgrid/lolgrid/engine/replay"
	"github.com/lolgrid/lolgrid/proto"
	"github.com/lolgrid/lolgrid/proto/client"
)

// session is a player and its connections, from the menu until it is back there.
// It chooses the screen that fits what the player is doing.
type session struct {
	ui.Session
	player   *player.Player
	deadline time.Time

	match *player.Match // the running or last one
	game  *game.Screen  // of that match
	ended bool          // its result has been shown
	phase phase

	// A solo game has none of these.
	route       Lobby
	connections *player.Connections
	room        *room.Screen // nil until it is first shown
	revision    int          // of the lobby's view, when it was last followed
	heard       int          // lines of chat by then
	bots        *ui.PlayBots // to ask for, once in a room
	address     string       // to remember, once the lobby has welcomed the player
}

// phase is which of its screens a session shows.
type phase uint8

const (
	starting phase = iota
	arriving
	inTrouble
	browsing
	inRoom
	inGame // or its result
)

// connectionMsg comes from one of a session's connection actors.
type connectionMsg struct {
	session *session
	msg     player.Msg
}

func playerConfig(env *ui.Env, c client.Config) player.Config {
	c.Name = cmp.Or(c.Name, env.Name())
	return player.Config{Config: c, Handling: env.Settings.Handling, Seed: player.NewSeed()}
}

func soloSession(env *ui.Env, mode engine.Mode) *session {
	return &session{Session: ui.Session{Kind: ui.Solo}, player: player.Solo(env.Now, playerConfig(env, client.Config{}), mode)}
}

// lobbySession joins a lobby, and closes the way to it when it ends.
func lobbySession(env *ui.Env, kind ui.SessionKind, route Lobby, config client.Config) *session {
	config.Lobby, config.Port, config.Relayed = route.Address, route.Port, !route.Direct
	p := player.Join(env.Now, playerConfig(env, config))
	return &session{
		Session: ui.Session{Kind: kind, Lobby: p.Lobby(), Direct: route.Direct, Invite: route.Invite, Players: p},
		player:  p, route: route, revision: -1,
	}
}

func hostSession(env *ui.Env, where proto.Join) *session {
	kind := ui.Joined
	if where.Intent == proto.QuickMatch {
		kind = ui.QuickMatch
	}
	return lobbySession(env, kind, hostLobby(env.Host), client.Config{Visit: where, Renumber: true})
}

// botsSession uses a host's own lobby where there is one, so that its limits apply.
func botsSession(env *ui.Env, machine *Machine, bots ui.PlayBots) *session {
	var route Lobby
	if env.Host != nil {
		route = hostLobby(env.Host)
	} else {
		route = machine.Embedded()
	}
	route.Invite = nil
	s := lobbySession(env, ui.AgainstBots, route, client.Config{Visit: proto.Join{Intent: proto.CreatePrivate}, Renumber: true})
	s.bots = &bots
	return s
}

func (s *session) connect(send func(tea.Msg)) {
	if s.Lobby != nil {
		s.connections = player.Connect(s.route.Network, func(msg player.Msg) { send(connectionMsg{s, msg}) })
	}
}

func (s *session) close(jobs *jobs) {
	if s.connections == nil {
		return
	}
	s.connections.Close()
	jobs.spawn(func() {
		s.connections.Wait()
		if s.route.Close != nil {
			s.route.Close()
		}
	})
}

// These four also work on a nil session.

func (s *session) playing() bool { return s != nil && s.match != nil && !s.match.Over() }

func (s *session) running() bool { return s.playing() && !s.match.Paused() }

func (s *session) watching() bool {
	return s != nil && s.Lobby != nil && s.Lobby.Room.Playing && !s.playing()
}

func (s *session) wakeAt() time.Time {
	if s == nil {
		return time.Time{}
	}
	return s.deadline
}

// step returns the record of a game that has just ended, if a piece was dropped in it.
func (s *session) step(now time.Time, msg player.Msg) (finished *replay.Replay) {
	wasPlaying := s.playing()
	effects, deadline := s.player.Step(now, msg)
	s.deadline = deadline
	if s.connections != nil {
		s.connections.Do(effects)
	}
	if wasPlaying && s.match.Over() && s.match.Game().Stats().Pieces > 0 {
		return s.match.Replay()
	}
	return nil
}

// followMatch shows a game when it starts, and its result when it ends.
func (s *session) followMatch(env *ui.Env, finished *replay.Replay) ui.Request {
	var screen ui.Screen
	if match := s.player.Match(); match != s.match {
		s.match, s.game, s.ended, s.phase = match, game.New(env, s.Session, match), false, inGame
		screen = s.game
	}
	if s.match != nil && s.match.Over() && !s.ended {
		s.ended = true
		screen = game.NewResult(env, s.game, finished)
	}
	if screen == nil {
		return nil
	}
	return ui.Show{Screen: screen}
}

// followLobby reacts to whatever has changed in the lobby.
func (s *session) followLobby(env *ui.Env, banner *banner) ui.Request {
	lobby := s.Lobby
	if lobby == nil || lobby.Revision == s.revision {
		return nil
	}
	var chat proto.Chat
	if lobby.Heard != s.heard && len(lobby.Chat) > 0 {
		chat = lobby.Chat[len(lobby.Chat)-1]
	}
	onlyChat := lobby.Revision == s.revision+1 && chat.From != ""
	s.revision, s.heard = lobby.Revision, lobby.Heard

	// The game and the list of rooms have no chat panel.
	if chat.From != "" && (s.phase == browsing || s.phase == inGame && s.WithPeople()) {
		*banner = chatBanner(env.Now, lobby, chat)
		return ui.Redraw{}
	}
	if onlyChat && chat.From != lobby.Name && chat.From != proto.HostName {
		return ui.RedrawSoon{}
	}
	requests := ui.Batch{ui.Redraw{}}
	if s.phase != inGame {
		requests = append(requests, s.showLobby(banner))
	}
	if s.address != "" && lobby.Joined {
		requests = append(requests, rememberHost(env.Settings, s.address))
		s.address = ""
	}
	if s.Kind == ui.AgainstBots && s.match == nil {
		requests = append(requests, s.setUpBots(env, chat))
	}
	return requests
}

// setUpBots asks for the bots once the player is in a room. The lobby speaks before
// the first game only to refuse.
func (s *session) setUpBots(env *ui.Env, chat proto.Chat) ui.Request {
	if chat.From == proto.HostName {
		card := dialog.Error(proto.Clean(chat.Text))
		card.Back = ui.Home{}
		return ui.Show{Screen: card}
	}
	if s.bots == nil || s.Lobby.Room.Name == "" {
		return nil
	}
	bots := *s.bots
	s.bots = nil
	return ui.StartWithBots(env, bots.Count, bots.Level)
}

// showLobby puts up the screen that fits the player's place in the lobby.
func (s *session) showLobby(banner *banner) ui.Request {
	next := inRoom
	switch {
	case s.Lobby.Trouble != nil:
		next = inTrouble
	case s.Kind == ui.AgainstBots && s.match == nil:
		next = arriving
	case s.Lobby.Browsing:
		next = browsing
	case s.Lobby.Room.Name == "":
		next = arriving
	}
	if next == s.phase {
		return nil
	}
	s.phase = next
	switch next {
	case inTrouble:
		return ui.Show{Screen: room.Trouble(s.Session)}
	case browsing:
		return ui.Show{Screen: room.NewList(s.Session)}
	case inRoom:
		if s.room == nil {
			s.room = room.New(s.Session)
		}
		banner.dropChat()
		return ui.Show{Screen: s.room}
	default:
		return ui.Show{Screen: &dialog.Wait{Text: "Knocking…"}}
	}
}

// rememberHost puts an address first among the recent hosts.
func rememberHost(settings profile.Settings, address string) ui.Request {
	if slices.Index(settings.Recent, address) == 0 {
		return nil
	}
	others := slices.DeleteFunc(slices.Clone(settings.Recent), func(old string) bool { return old == address })
	settings.Recent = append([]string{address}, others[:min(len(others), profile.MaxRecent-1)]...)
	return ui.ChangeSettings(settings)
}
