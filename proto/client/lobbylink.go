package client

import (
	"fmt"
	"os"
	"time"

	"github.com/lolgrid/lolgrid/proto"
)

const (
	pingInterval = time.Second

	// maxExtraPings keeps a flood of callers from becoming a flood of pings.
	maxExtraPings = proto.MaxSeats
)

var errSilent = os.ErrDeadlineExceeded

type linkState uint8

const (
	disconnected linkState = iota
	negotiating            // sent AskMore
	introducing            // sent Intro
	welcomed
	starting // heard StartSoon
)

// lobbyLink is one connection to the lobby. The zero value is disconnected.
type lobbyLink struct {
	effects *proto.Effects
	id      proto.LinkID
	state   linkState
	level   proto.Level // of the extensions that both sides speak; 0 with a 2011 lobby

	dialledAt, heardAt, pingedAt time.Duration

	// Pongs come in order, so the nth pong proves that the lobby had said
	// nothing of a start when it read the nth ping.
	pings, pongs int
	extraPings   int // for callers, since the last regular ping
	frozenUntil  int // after a freeze, the number of the pong that proves that no start was missed

	renames     int
	askedWith   int // players waiting when StartAt last asked
	roster      proto.Roster
	seed        proto.Seed
	deal        proto.Deal // of the game that is about to start
	leavingRoom bool       // what the lobby says of the room is out of date until the list of rooms or Online comes
}

func dialLobby(now time.Duration, effects *proto.Effects, address string) lobbyLink {
	id := effects.Dial(address, proto.FromLobby)
	effects.Send(id, proto.AskMore)
	return lobbyLink{effects: effects, id: id, state: negotiating, dialledAt: now, heardAt: now}
}

func (l *lobbyLink) roomless(view *View) bool {
	return l.state >= welcomed && l.level >= 2 && view.Room.Name == ""
}

func (l *lobbyLink) deadline(view *View) time.Duration {
	interval := pingInterval
	if l.roomless(view) && !view.Browsing {
		interval = proto.IdlePingInterval
	}
	switch l.state {
	case disconnected, negotiating, introducing:
		return l.silentAt(view)
	default:
		return min(l.silentAt(view), l.pingedAt+interval)
	}
}

// silentAt returns when the lobby counts as lost, unless it is heard before then.
func (l *lobbyLink) silentAt(view *View) time.Duration {
	if l.state == disconnected {
		return proto.Never
	}
	return l.heardAt + proto.LobbyTimeout(l.roomless(view))
}

// heartbeat sends the regular ping. Every other one also refreshes the list of rooms.
func (l *lobbyLink) heartbeat(now time.Duration, browsing bool) {
	l.extraPings = 0
	if l.ping(now)%2 == 1 && browsing {
		l.sendAt(1, proto.AskRooms)
	}
}

// ping returns the number of the pong that will answer it. Before the Welcome that
// is the first, since the Welcome is followed by a ping.
func (l *lobbyLink) ping(now time.Duration) int {
	if l.state < welcomed {
		return 1
	}
	l.pings++
	l.pingedAt = now
	l.send(proto.Ping)
	return l.pings
}

// pingForCaller is ping with a limit. Past it, a caller waits for the next regular ping.
func (l *lobbyLink) pingForCaller(now time.Duration) int {
	if l.extraPings == maxExtraPings {
		return l.pings + 1
	}
	l.extraPings++
	return l.ping(now)
}

func (l *lobbyLink) close() {
	if l.id != 0 {
		l.effects.Close(l.id)
	}
	*l = lobbyLink{}
}

func (l *lobbyLink) send(message proto.Message) { l.sendAt(0, message) }

// sendAt sends a message only to a lobby that speaks that level of the extensions.
func (l *lobbyLink) sendAt(level proto.Level, message proto.Message) {
	if l.state >= welcomed && l.level >= level {
		l.effects.Send(l.id, message)
	}
}

// startIfDue asks for a game if enough players are waiting, once for each number of them.
func (l *lobbyLink) startIfDue(wanted int, view *View) {
	waiting := view.Waiting()
	if wanted == 0 || l.state != welcomed || waiting < wanted || !view.IsMaster() || view.Room.Playing {
		l.askedWith = 0
	} else if waiting != l.askedWith {
		l.askedWith = waiting
		l.send(proto.Start)
	}
}

// request sends a request in the form that this lobby understands, if there is one.
func (l *lobbyLink) request(request proto.Message) {
	_, isChat := request.(proto.Say)
	switch command := level1Command(request); {
	case isChat || request == proto.Start:
		l.send(request)
	case l.level == 1 && command != "":
		l.send(proto.Say{Text: command})
	default:
		l.sendAt(2, request)
	}
}

// level1Command returns the chat command that level 1 has in place of a request, if any.
func level1Command(request proto.Message) string {
	switch r := request.(type) {
	case proto.AddBots:
		return fmt.Sprintf("/bot %d %d", r.Level, r.Count)
	case proto.RemoveBot:
		return "/unbot " + string(r.Name)
	case proto.SetRules:
		return "/rules " + string(r.Rules)
	case proto.Kick:
		return "/kick " + string(r.Name)
	case proto.Mute:
		if r.Muted {
			return "/mute " + string(r.Name)
		}
		return "/unmute " + string(r.Name)
	}
	return ""
}
