// Package lobby is the lobby server as a state machine: who is connected, which
// room they sit in, and which game that room is playing. What it wants said goes
// into proto.Effects; what else it needs of its host comes out as Orders.
package lobby

import (
	"math/rand/v2"
	"net/netip"
	"time"

	"github.com/lolgrid/lolgrid/actors/lobby/record"
	"github.com/lolgrid/lolgrid/proto"
)

const (
	sweepEvery  = time.Second
	frozenAfter = time.Second // a tick this late means that the process stood still
)

// Config is what a lobby knows of its host.
type Config struct {
	Limits     Limits
	Random     rand.Source      // of seeds and private codes, so it must be cryptographic
	Records    record.Directory // nil for none
	PublicHost netip.Addr       // the host's address on the internet, if it is behind NAT
	SSHPort    uint16           // offered to players whose port is blocked; 0 for none
}

// Lobby is the machine. Its methods take the time, from any monotonic origin.
type Lobby struct {
	config Config
	random *rand.Rand
	fx     *proto.Effects
	orders []Order

	// The lobby's own clock stops while its process is frozen, so that
	// nobody's time runs out for that.
	now, frozen time.Duration
	sweepAt     time.Duration

	members set[*member]
	links   map[proto.LinkID]*member
	names   map[string]*member // by key
	hired   map[BotID]*member
	lastBot BotID

	rooms     directory
	unsettled set[*room]
	showing   set[*room] // rooms with news for watchers, the soonest due first
	opening   map[GameID]*room
	lastGame  GameID

	draining bool
	census   Census // only its counts of games are kept up
}

// New returns an empty lobby, which leaves what it wants said in fx.
func New(fx *proto.Effects, config Config) *Lobby {
	return &Lobby{
		config:  config,
		random:  rand.New(config.Random),
		fx:      fx,
		links:   map[proto.LinkID]*member{},
		names:   map[string]*member{},
		hired:   map[BotID]*member{},
		rooms:   newDirectory(),
		opening: map[GameID]*room{},
	}
}

// Handle takes news from the network. An Accepted is a player on plain TCP.
func (l *Lobby) Handle(now time.Duration, event proto.Event) {
	l.advance(now)
	switch e := event.(type) {
	case proto.Accepted:
		l.connect(l.newMember(), e)
	case proto.Heard:
		if m := l.links[e.Link]; m != nil {
			l.hear(m, e.Message)
		}
	case proto.Closed:
		if m := l.links[e.Link]; m != nil {
			l.forget(m)
		}
	}
	l.settle()
}

// Admit takes the connection of a hosted player, whose address is in memory.
func (l *Lobby) Admit(now time.Duration, e proto.Accepted, guest Visitor) {
	l.advance(now)
	m := l.hired[guest.Bot]
	if guest.Bot == 0 {
		m = l.newMember()
	}
	if m == nil || m.link != 0 {
		l.fx.Close(e.Link)
		return
	}
	m.Visitor, m.hosted = guest, true
	l.connect(m, e)
}

// Learn takes the outcome of an Order.
func (l *Lobby) Learn(now time.Duration, news News) {
	l.advance(now)
	switch n := news.(type) {
	case Probed:
		l.probed(n)
	case GatesOpened:
		l.gatesOpened(n)
	case BotEnded:
		if m := l.hired[n.Bot]; m != nil {
			l.drop(m)
		}
	case Saved:
		l.saved(n)
	case Filed:
		l.filed(n)
	}
	l.settle()
}

// Tick does whatever is due.
func (l *Lobby) Tick(now time.Duration) {
	l.advance(now)
	for r := l.showing.first(); r != nil && r.showAt <= l.now; r = l.showing.first() {
		l.showNews(r)
	}
	if l.now >= l.sweepAt {
		l.sweep()
	}
	l.settle()
}

// Deadline is when Tick is next due: proto.Never in an empty lobby.
func (l *Lobby) Deadline() time.Duration {
	if l.members.len() == 0 {
		return proto.Never
	}
	if r := l.showing.first(); r != nil {
		return min(r.showAt, l.sweepAt) + l.frozen
	}
	return l.sweepAt + l.frozen
}

// Orders returns what was ordered since the last call. They are to be carried
// out before the effects of the same step: a Route must beat its Neighbours.
func (l *Lobby) Orders() []Order {
	orders := l.orders
	l.orders = nil
	return orders
}

// Drain tells everyone that the host is shutting down, and starts no more games.
func (l *Lobby) Drain(now time.Duration) {
	l.advance(now)
	if l.draining {
		return
	}
	l.draining = true
	for m := range l.members.all() {
		if m.stage == present {
			l.tell(m, closing+" Running games may finish; no new one will start.")
		}
	}
}

// Drained reports whether the last game since Drain has ended.
func (l *Lobby) Drained() bool { return l.draining && l.census.Games == 0 }

// Shutdown says the lobby's last word on every link. Games that it cuts short
// have no result, and the lobby is of no further use.
func (l *Lobby) Shutdown() {
	for m := range l.members.all() {
		if m.link != 0 {
			l.sayWhy(m, closing)
			l.fx.Close(m.link)
		}
	}
}

const closing = "This host is shutting down."

func (l *Lobby) advance(now time.Duration) {
	if due := l.Deadline(); due == proto.Never {
		l.sweepAt = now - l.frozen + sweepEvery
	} else if late := now - due; late > frozenAfter {
		l.frozen += late
	}
	l.now = now - l.frozen
}

// sweep is the only work that visits everyone, so that a ping need not.
func (l *Lobby) sweep() {
	l.sweepAt = l.now + sweepEvery
	for m := range l.members.all() {
		l.expire(m)
	}
	for r := range l.rooms.open.all() {
		l.unsettled.add(r)
	}
}

func (l *Lobby) order(o Order) { l.orders = append(l.orders, o) }
