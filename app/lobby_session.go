package app

import (
	"time"

	tea "charm.land/bubbletea/v2"

	"github.com/lolgrid/lolgrid/actors/link"
	"github.com/lolgrid/lolgrid/actors/player"
	"github.com/lolgrid/lolgrid/app/screen/dialog"
	"github.com/lolgrid/lolgrid/app/screen/room"
	"github.com/lolgrid/lolgrid/app/ui"
	"github.com/lolgrid/lolgrid/proto"
	"github.com/lolgrid/lolgrid/proto/client"
	"github.com/lolgrid/lolgrid/proto/ring"
)

// lobbySession is a player and its connections to a lobby. On a host it lasts for
// the whole visit. It chooses the screen that fits what the player is doing.
type lobbySession struct {
	driver
	ui.Session
	route       LobbyRoute
	connections *player.Connections

	phase     phase
	room      *room.Screen // nil until this room is first shown
	leaving   string       // the room that the player has asked to move out of
	revision  int          // of the lobby's view, when it was last followed
	chatCount int          // lines of chat by then

	refusal   string    // the lobby's last line while the player was arriving
	refusedAt time.Time // when that counts as a refusal; zero for never

	pending []player.Msg  // to send once the lobby has welcomed the player
	bots    *ui.PlayBots  // to ask for, once in a room
	unsaved *player.Field // the player's game, until it is saved
	address string        // to remember, once the lobby has welcomed the player
}

// phase is which of its screens a session shows.
type phase uint8

const (
	idle      phase = iota // none: the player is in no room, and has asked for none
	requested              // none yet: they have just asked for a room
	arriving               // "Joining…"
	failed                 // the card that says why they are out of the lobby
	browsing               // the list of rooms
	inRoom                 // the room
	inGame                 // a game or its result
)

// settled reports whether the player is past waiting for a room, and still in the lobby.
func (p phase) settled() bool { return p == browsing || p == inRoom || p == inGame }

// refusalWait is how long after a line from the lobby the player may still arrive in a room.
// If they do, the line came from the room that they left, and was no refusal.
const refusalWait = 500 * time.Millisecond

// maxPendingRequests bounds the requests that wait while a lobby is being dialled.
const maxPendingRequests = 16

// connectionMsg comes from one of a session's connection actors.
type connectionMsg struct {
	session *lobbySession
	msg     player.Msg
}

// CanWait implements term.Deferrable. News of others can, but not the start of a game or a penalty.
func (m connectionMsg) CanWait() bool {
	fromLobby, _ := m.msg.(player.ServerMsg)
	heard, _ := fromLobby.Event.(proto.Heard)
	switch heard.Message.(type) {
	case proto.Tracks, proto.Boards, proto.Out, proto.Placed, proto.Room, proto.Chat:
		return true
	}
	return false
}

// newLobbySession joins a lobby, and closes the route to it when it ends.
func newLobbySession(env *ui.Env, route LobbyRoute, config client.Config, send func(tea.Msg)) *lobbySession {
	config.Lobby, config.Port, config.Relayed = route.Address, route.Port, !route.Direct
	p := player.Join(env.Now, playerConfig(env, config))
	s := &lobbySession{
		driver:  driver{player: p},
		Session: ui.Session{Kind: ui.Joined, Lobby: p.Lobby(), Direct: route.Direct, Invite: route.Invite, Player: p},
		route:   route, revision: -1,
	}
	s.connections = player.Connect(route.Network, link.KeepGoroutine, func(msg player.Msg) { send(connectionMsg{s, msg}) })
	return s
}

// awaitRoom prepares for the room that the player is about to ask for. bots may be nil.
func (s *lobbySession) awaitRoom(kind ui.SessionKind, bots *ui.PlayBots) {
	s.Kind, s.bots, s.Invite = kind, bots, s.route.Invite
	if bots != nil {
		s.Invite = nil
	}
	s.phase, s.room, s.leaving, s.revision = requested, nil, s.Lobby.Room.Name, -1
	s.refusedAt = time.Time{}
}

func (s *lobbySession) online() bool {
	return s.Lobby.Joined && !s.Lobby.Reconnecting && s.Lobby.Err == nil
}

func (s *lobbySession) send(now time.Time, msg player.Msg) { s.connections.Do(s.step(now, msg)) }

// ask sends a request to the lobby, or holds it until the lobby has welcomed the player.
func (s *lobbySession) ask(now time.Time, msg player.Msg) {
	if s.online() {
		s.send(now, msg)
	} else if len(s.pending) < maxPendingRequests {
		s.pending = append(s.pending, msg)
	}
}

// sendPending sends what was asked before the lobby's welcome.
func (s *lobbySession) sendPending(now time.Time) {
	if !s.online() {
		return
	}
	for _, msg := range s.pending {
		s.send(now, msg)
	}
	s.pending = nil
}

// quitGame gives up any running game without showing its result, and saves it.
func (s *lobbySession) quitGame(now time.Time, storage *storage) {
	s.send(now, player.Resign{})
	s.ended = true
	s.saveGame(storage)
}

// leaveRoom keeps the connection, in no room.
func (s *lobbySession) leaveRoom(now time.Time, storage *storage) {
	s.quitGame(now, storage)
	s.ask(now, player.JoinRoom{Intent: proto.Idle})
	s.awaitRoom(ui.Joined, nil)
	s.phase = idle
}

func (s *lobbySession) close(now time.Time, storage *storage, jobs *jobs) {
	s.send(now, player.Quit{})
	s.saveGame(storage)
	s.connections.Close()
	jobs.spawn(func() {
		s.connections.Wait()
		if s.route.Close != nil {
			s.route.Close()
		}
	})
}

func (s *lobbySession) saveGame(storage *storage) {
	// A host stores the game itself along with the result, but a stopped game has no result.
	if s.unsaved != nil && worthSaving(s.round) && (!s.unsaved.Stored || s.round.Outcome() == ring.Stopped) {
		storage.record(s.unsaved.Replay(), storage.profile.Record)
	}
	s.unsaved = nil
}

// followRound shows a game when it starts and its result when the player's part ends,
// and saves it once everybody's has.
func (s *lobbySession) followRound(env *ui.Env, storage *storage) ui.Request {
	if s.unsaved != nil && s.round.Over() && (!s.Lobby.Room.Playing || s.Field() != s.unsaved) {
		s.saveGame(storage)
	}
	var screen ui.Screen
	if s.justStarted() {
		if s.phase == idle || s.leaving != "" { // it was dealt just as the player left
			s.quitGame(env.Now, storage)
			return nil
		}
		if field := s.Field(); field != nil && field.Own != proto.Nobody {
			s.unsaved = field
		}
		s.phase, s.screens = inGame, ringScreens(env, s.Session, s.round)
		screen = s.screens.play
	}
	if s.justEnded() {
		screen = s.screens.result(nil)
	}
	if screen == nil {
		return nil
	}
	return ui.Show{Screen: screen}
}

// takeChanges returns what has changed in the lobby since the last call, with the newest line of chat.
func (s *lobbySession) takeChanges() (chat proto.Chat, onlyChat, changed bool) {
	lobby := s.Lobby
	if lobby.Revision == s.revision {
		return proto.Chat{}, false, false
	}
	if lobby.ChatCount != s.chatCount && len(lobby.Chat) > 0 {
		chat = lobby.Chat[len(lobby.Chat)-1]
	}
	onlyChat = lobby.Revision == s.revision+1 && chat.From != ""
	s.revision, s.chatCount = lobby.Revision, lobby.ChatCount
	if lobby.Room.Name != s.leaving {
		s.leaving = ""
	}
	return chat, onlyChat, true
}

// arrived reports whether the player is in the room that they asked for.
func (s *lobbySession) arrived() bool { return s.Lobby.Room.Name != "" && s.leaving == "" }

// followArrival notes what may be a refusal. Once the player is in a room for bots, it sets
// the rules, adds the bots, and asks for a start when they are seated.
func (s *lobbySession) followArrival(env *ui.Env, chat proto.Chat) ui.Request {
	if chat.From == proto.HostName {
		s.refusal, s.refusedAt = chat.Text, env.Now.Add(refusalWait)
	}
	if s.bots == nil || !s.arrived() {
		return nil
	}
	bots := *s.bots
	s.bots = nil
	count := min(bots.Count, env.MaxBots())
	return ui.Batch{
		ui.Ask(proto.SetRules{Rules: proto.Rules(env.Settings.BotRules.Info().Wire)}),
		ui.Ask(proto.AddBots{Level: int(bots.Level), Count: count}),
		ui.Play{Msg: player.StartAt(1 + count)},
	}
}

// showRefusal gives up on a room if the lobby has sent a line of chat, and has not seated the player or their bots.
func (s *lobbySession) showRefusal(now time.Time) ui.Request {
	if s.refusedAt.IsZero() || now.Before(s.refusedAt) {
		return nil
	}
	s.refusedAt = time.Time{}
	if s.phase != arriving || s.arrived() && s.Lobby.Present() > 1 {
		return nil
	}
	return ui.Batch{ui.Home{}, ui.Push{Screen: dialog.Error(proto.Clean(s.refusal))}}
}

// chooseScreen shows the screen that fits the player's place in the lobby.
func (s *lobbySession) chooseScreen(banner *banner) ui.Request {
	next := inRoom
	switch {
	case s.Lobby.Err != nil:
		next = failed
	case s.Lobby.Browsing:
		next = browsing
	case !s.phase.settled() && (s.Kind == ui.AgainstBots || !s.arrived()):
		next = arriving
	case s.Lobby.Room.Name == "":
		return ui.Home{}
	}
	if next == s.phase {
		return nil
	}
	s.phase = next
	switch next {
	case failed:
		s.room = nil
		return ui.Show{Screen: room.ErrorCard(s.Session)}
	case browsing:
		s.room = nil
		if s.Kind == ui.QuickMatch {
			s.Kind = ui.Joined
		}
		return ui.Show{Screen: room.NewList(s.Session)}
	case inRoom:
		if s.Kind == ui.Joined && s.Lobby.Room.Kind == proto.OnlineRoom {
			s.Kind = ui.QuickMatch
		}
		if s.room == nil {
			s.room = room.New(s.Session)
		}
		banner.dropChat()
		return ui.Show{Screen: s.room}
	default:
		return ui.Show{Screen: &dialog.Wait{Text: "Joining…"}}
	}
}
