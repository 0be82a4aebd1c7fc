package app

import (
	"slices"
	"time"

	"github.com/lolgrid/lolgrid/actors/player"
	"github.com/lolgrid/lolgrid/app/profile"
	"github.com/lolgrid/lolgrid/app/screen/dialog"
	"github.com/lolgrid/lolgrid/app/ui"
	"github.com/lolgrid/lolgrid/proto"
)

// sessions passes messages to the player's lobby session and their solo session, and
// decides between them. If there is one of each, the solo session has the screen and the keys.
type sessions struct {
	lobbyConnector
	solo   *soloSession // nil outside solo games and their results
	banner *banner
}

// round is the running or last round of the session in view; nil if there is none.
func (s *sessions) round() *player.Round {
	switch {
	case s.solo != nil:
		return s.solo.round
	case s.lobby != nil && (s.lobby.phase.settled() || s.lobby.phase == failed):
		return s.lobby.round
	}
	return nil
}

func (s *sessions) playing() bool { return s.round() != nil && !s.round().Over() }

func (s *sessions) running() bool { return s.playing() && !s.round().Paused() }

func (s *sessions) watching() bool {
	return s.lobby != nil && s.lobby.Lobby.Room.Playing && !s.playing()
}

// wakeAt is when a player is next due for a Tick; zero for never.
func (s *sessions) wakeAt() (at time.Time) {
	if s.solo != nil && s.solo.playing() {
		at = s.solo.deadline
	}
	if s.lobby != nil {
		at = earlier(at, earlier(s.lobby.deadline, s.lobby.refusedAt))
	}
	return at
}

// step passes a message to the players that it is for, and returns what must be shown next.
func (s *sessions) step(msg player.Msg) ui.Request {
	switch msg := msg.(type) {
	case player.Request:
		s.ask(msg)
		return nil
	case player.Tick, player.Release, player.ReleaseAll:
		return batch(s.stepSolo(msg), s.stepLobby(msg))
	case player.Tap, player.Hold, player.Pause, player.Resign:
		if s.solo != nil {
			return s.stepSolo(msg)
		}
	}
	return s.stepLobby(msg)
}

// batch joins two requests. It allocates nothing if one is nil, as after most steps.
func batch(first, second ui.Request) ui.Request {
	if first == nil {
		return second
	}
	if second == nil {
		return first
	}
	return ui.Batch{first, second}
}

func (s *sessions) stepSolo(msg player.Msg) ui.Request {
	if s.solo == nil {
		return nil
	}
	return s.solo.update(s.env.Now, s.storage, msg)
}

func (s *sessions) stepLobby(msg player.Msg) ui.Request {
	l := s.lobby
	if l == nil {
		return nil
	}
	l.send(s.env.Now, msg)
	l.sendPending(s.env.Now)
	show := l.followRound(s.env, s.storage)
	if l.playing() {
		s.endSolo()
	}
	return batch(batch(show, l.showRefusal(s.env.Now)), s.followLobby())
}

// followLobby reacts to whatever has changed in the lobby.
func (s *sessions) followLobby() ui.Request {
	l := s.lobby
	chat, onlyChat, changed := l.takeChanges()
	switch {
	case !changed:
		return nil
	case l.phase == idle && l.Lobby.Err != nil:
		return ui.Notify(l.Lobby.Err.Reason)
	case l.phase == idle && l.Lobby.Room.Name != "" && len(l.pending) == 0:
		return s.returnToRoom()
	case chat.From == proto.HostName && l.phase == idle, chat.From != "" && (l.phase == browsing || l.phase == inGame && l.WithPeople()):
		// These screens have no chat panel.
		s.banner.showChat(s.env.Now, l.Lobby, chat)
		return ui.Redraw{}
	case l.phase == idle, onlyChat && chat.From != l.Lobby.Name && chat.From != proto.HostName:
		return ui.RedrawSoon{}
	}
	requests := ui.Batch{ui.Redraw{}, s.showLobby()}
	if l.address != "" && l.Lobby.Joined {
		requests = append(requests, rememberHost(s.env.Settings, l.address))
		l.address = ""
	}
	if l.phase == arriving {
		requests = append(requests, l.followArrival(s.env, chat))
	}
	return requests
}

// showLobby shows the lobby's screen, unless a game or its result is in view.
func (s *sessions) showLobby() ui.Request {
	if s.lobby != nil && s.lobby.phase == inGame {
		return nil
	}
	return s.showRoom()
}

// showRoom is a showLobby that also replaces the room's own game or result.
func (s *sessions) showRoom() ui.Request {
	if s.lobby == nil || s.solo != nil || s.lobby.phase == idle {
		return nil
	}
	return s.lobby.chooseScreen(s.banner)
}

// returnToRoom follows a lobby that has put a returning player in their old room,
// unless they came back to play alone.
func (s *sessions) returnToRoom() ui.Request {
	if s.solo != nil {
		s.lobby.leaveRoom(s.env.Now, s.storage)
		return nil
	}
	s.lobby.phase = requested
	return s.lobby.chooseScreen(s.banner)
}

// rememberHost puts an address first among the recent hosts.
func rememberHost(settings profile.Settings, address string) ui.Request {
	if slices.Index(settings.Recent, address) == 0 {
		return nil
	}
	return ui.ChangeSettings(settings.WithRecent(address))
}

// startSolo ends any game alone, and starts another with so many screens between it and the menu.
func (s *sessions) startSolo(request ui.Request, below int) ui.Request {
	if s.solo != nil && s.solo.player == nil { // a second Enter must not waste the day's first daily
		return nil
	}
	if s.jobs.busy() { // the game could not be saved
		return failure("Cannot start the game", errBusy)
	}
	s.endSolo()
	s.solo = &soloSession{below: below}
	dealt := dealtMsg{session: s.solo}
	switch r := request.(type) {
	case ui.PlayFrom:
		s.solo.from, dealt.setup = &r.Setup, r.Setup
	case ui.PlaySolo:
		var command *ui.Command
		dealt.setup, command = s.solo.deal(s.env, s.storage.profile, r)
		if command != nil {
			s.jobs.queue(nil, *command)
			return nil
		}
	}
	return s.beginSolo(dealt)
}

func (s *sessions) beginSolo(dealt dealtMsg) ui.Request {
	switch {
	case dealt.session != s.solo: // the player has moved on
		if dealt.err == nil && dealt.refereed != nil {
			dealt.refereed.Abandon()
		}
		return nil
	case dealt.err != nil:
		s.solo = nil
		return ui.Show{Screen: dialog.Error(ui.Sentence("cannot start the game: " + dealt.err.Error())), Keep: dealt.session.below}
	}
	return ui.Batch{s.solo.begin(s.env, dealt), ui.Play{Msg: player.Tick{}}, ui.RestoreHeldKeys{}}
}

func (s *sessions) endSolo() {
	s.stepSolo(player.Quit{})
	s.solo = nil
}

// goHome leaves any game and room.
func (s *sessions) goHome() {
	s.endSolo()
	s.banner.dropChat()
	s.leaveRoom()
}

// enter leaves any game for a room. bots may be nil.
func (s *sessions) enter(kind ui.SessionKind, where proto.Join, bots *ui.PlayBots) ui.Request {
	s.endSolo()
	s.joinRoom(where, bots != nil)
	s.lobby.awaitRoom(kind, bots)
	return ui.Batch{ui.Play{Msg: player.Tick{}}, ui.RestoreHeldKeys{}}
}
