package lobby

import (
	"fmt"
	"net/netip"
	"time"

	"golang.org/x/time/rate"

	"github.com/lolgrid/lolgrid/actors/lobby/record"
	"github.com/lolgrid/lolgrid/proto"
)

const (
	maxSilence   = 6 * time.Second
	requestRate  = 2 // a second
	requestBurst = 20
)

// Visitor is what the host knows of a hosted player.
type Visitor struct {
	Account  record.AccountID
	Nickname proto.Name // that a tunnel's account has claimed
	Address  netip.Addr // where they really are, for bans only
	Admin    bool
	Tunnel   bool  // their game runs on their own machine
	Bot      BotID // for the lobby's own bots
}

type stage uint8

const (
	stranger stage = iota
	present        // introduced
	parting        // a 2011 client that has its neighbours
)

// member is one connection. The lobby's own bots are members, with a name and
// a seat, from before they connect.
type member struct {
	Visitor
	hosted bool
	link   proto.LinkID
	door   netip.AddrPort // where it listens for its larboard
	via    netip.Addr     // the address on which it reached the lobby

	stage stage
	kind  proto.Kind // Classic2011 until it asks for more
	name  proto.Name
	key   string
	wish  proto.Join // made before the Intro

	heardAt     time.Duration
	due         time.Duration // for the Intro, Bye or Back that it owes
	probedUntil time.Duration

	room   *room
	away   bool   // from its Neighbours until its Back
	entry  *entry // while it is still in a game
	wins   int
	opened int // rooms

	chat     *rate.Limiter
	requests *rate.Limiter // starts and lists of rooms, which cost far more to serve than to ask for
	silenced bool
	muted    map[string]bool // by key
}

func (m *member) extended() bool { return m.kind != proto.Classic2011 }

func (m *member) person() bool { return m.kind != proto.Bot }

func (m *member) hired() bool { return m.Bot != 0 }

func (m *member) watching() bool { return m.room != nil && m.room.watchers.has(m) }

func (m *member) seated() bool { return m.room != nil && !m.watching() }

func (l *Lobby) newMember() *member {
	limits := l.config.Limits
	m := &member{
		kind:     proto.Classic2011,
		wish:     proto.Join{Intent: proto.Play},
		due:      l.now + limits.Intro,
		chat:     rate.NewLimiter(rate.Limit(limits.ChatRate), limits.ChatBurst),
		requests: rate.NewLimiter(requestRate, requestBurst),
	}
	l.members.add(m)
	return m
}

func (l *Lobby) connect(m *member, e proto.Accepted) {
	m.link, m.via = e.Link, e.Local.Addr().Unmap()
	m.door = netip.AddrPortFrom(e.Remote.Addr().Unmap(), 0)
	if !m.hosted {
		m.Address = m.door.Addr()
	}
	l.links[e.Link] = m
}

func (m *member) listenOn(port uint16) { m.door = netip.AddrPortFrom(m.door.Addr(), port) }

func (l *Lobby) christen(m *member, name proto.Name) {
	m.name, m.key = name, name.Key()
	l.names[m.key] = m
}

// tell says a line of the lobby's own to one member.
func (l *Lobby) tell(m *member, format string, args ...any) {
	l.fx.Send(m.link, proto.Chat{From: proto.HostName, Text: fmt.Sprintf(format, args...)})
}

// expire sends away a member who is silent, or late with what it owes.
func (l *Lobby) expire(m *member) {
	switch {
	case m.stage == present && l.now-m.heardAt >= maxSilence:
		// No Refusal: a client that wakes from a freeze is welcome to dial again.
		l.drop(m)
	case l.now < m.due:
	case m.stage == stranger:
		l.refuse(m, fmt.Sprintf("You did not introduce yourself within %v.", l.config.Limits.Intro))
	case m.stage == present:
		l.refuse(m, "Your game held up the room for too long.")
	default:
		l.drop(m)
	}
}

// refuse sends a member away, and says why.
func (l *Lobby) refuse(m *member, reason string) {
	if m.link != 0 {
		l.sayWhy(m, reason)
	}
	l.order(Note{"player refused", m.name, reason})
	l.drop(m)
}

func (l *Lobby) sayWhy(m *member, reason string) {
	if m.extended() {
		l.fx.Send(m.link, proto.Refusal{Reason: reason})
	} else {
		l.tell(m, "%s", reason)
	}
}

func (l *Lobby) drop(m *member) {
	if m.link != 0 {
		l.fx.Close(m.link)
	}
	l.forget(m)
}

func (l *Lobby) forget(m *member) {
	l.signOff(m)
	l.members.remove(m)
	delete(l.links, m.link)
	if m.hired() {
		delete(l.hired, m.Bot)
		l.order(StopBot{m.Bot})
	}
}

// signOff frees a member's seat and name.
func (l *Lobby) signOff(m *member) {
	l.leaveRoom(m)
	if l.names[m.key] == m {
		delete(l.names, m.key)
	}
	if m.stage == present {
		l.order(Note{Event: "player left", Player: m.name})
	}
	m.stage = parting
}
