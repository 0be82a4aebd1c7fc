// Package room is one room as a state machine: who sits in it, who watches, and
// the game that they play. It knows players by id and holds no pointer to the lobby.
//
// A method only records what happened. Step then applies the room's rules in one
// fixed order, and returns the effects.
package room

import (
	"iter"
	"math/rand/v2"
	"net/netip"
	"slices"
	"time"

	"github.com/lolgrid/lolgrid/actors/lobby/record"
	"github.com/lolgrid/lolgrid/engine"
	"github.com/lolgrid/lolgrid/proto"
)

// StallTime is how long a game of several people may run before QuickMatch stops
// sending others to wait for it.
const StallTime = 3 * time.Minute

// Config describes a room.
type Config struct {
	Name         string
	Kind         proto.RoomKind
	Private      bool
	Common       bool // nobody opened it, so its master cannot kick
	KeepsRatings bool
	MaxWatchers  int
	PublicHost   netip.Addr // the host's address on the internet, if it is behind NAT
	Seed         [32]byte   // of the games' ids and seeds
}

// Room is the machine. Its methods take the time, from any monotonic origin.
type Room struct {
	state      state
	admission  admission
	starter    starter
	supervisor supervisor
	publisher  publisher
}

// New returns an empty room with classic rules.
func New(config Config) *Room {
	r := new(Room)
	s := &r.state
	s.config, s.mode, s.members.byID, s.untold.batchAt = config, engine.Classic, map[PlayerID]*member{}, proto.Never
	r.admission, r.supervisor, r.publisher = admission{state: s}, supervisor{s}, publisher{s}
	r.starter = starter{state: s, publisher: &r.publisher, random: rand.New(rand.NewChaCha8(config.Seed))}
	return r
}

// Step applies the rules, and returns the effects of all calls since the last Step.
// Call it after any change, at BatchDue, and at least once a second.
func (r *Room) Step(now time.Duration) []Effect {
	s := &r.state
	s.now = now
	r.supervisor.step()
	last := s.game
	r.starter.step()
	if s.game != last {
		r.supervisor.step() // A game of 2011 clients is over, for the room, as it begins.
	}
	r.publisher.publish()
	if len(s.members.byID) == 0 {
		s.release(s.game)
	}
	effects := s.effects
	s.effects = nil
	return effects
}

// BatchDue returns when the watchers are next to get boards, or proto.Never.
func (r *Room) BatchDue() time.Duration { return r.state.untold.batchAt }

// Check says why the player cannot sit down or watch, if so.
func (r *Room) Check(now time.Duration, p Player, watch bool) error {
	r.state.now = now
	return r.admission.check(p, watch)
}

// HasSeatFor reports whether a seat is free, or can be freed, for a player of that kind.
func (r *Room) HasSeatFor(kind proto.Kind) bool { return r.state.members.hasSeatFor(kind) }

// Join takes in a player whom Check allows. A member may join again to change sides.
func (r *Room) Join(now time.Duration, p Player, watch bool) {
	r.state.now = now
	r.admission.join(p, watch)
}

// Update takes new facts about a member: a bot has connected, or a port was tested.
func (r *Room) Update(p Player) {
	m := r.state.members.byID[p.ID]
	if !m.Connected {
		r.state.untold.arrivals.Add(m)
		r.state.seatsChanged()
	}
	m.Endpoint, m.Connected, m.ProbeUntil = p.Endpoint, p.Connected, p.ProbeUntil
}

// Leave takes a member out. To leave a running game is to lose it.
func (r *Room) Leave(now time.Duration, id PlayerID) {
	r.state.now = now
	r.state.remove(r.state.members.byID[id])
}

// Kick evicts a member for a master or an admin, or says why not.
func (r *Room) Kick(now time.Duration, by Player, id PlayerID) error {
	r.state.now = now
	return r.admission.kick(by, r.state.members.byID[id])
}

// Handle takes a member's Start, Ack, PlayerBoard, Pause, Report or Return. A Start
// from anybody but the master asks the master for one.
func (r *Room) Handle(now time.Duration, id PlayerID, message proto.Message) {
	r.state.now = now
	m := r.state.members.byID[id]
	switch message := message.(type) {
	case proto.PlayerBoard:
		r.supervisor.takeBoard(m, message)
	case proto.Pause:
		r.supervisor.pause(m, message.Paused)
	case proto.Report:
		r.supervisor.report(m, message)
	case proto.Return:
		r.supervisor.comeBack(m, message.Port)
	}
	switch message {
	case proto.Start:
		r.starter.request(m)
	case proto.Ack:
		r.supervisor.ack(m)
	}
}

// SetMode chooses the rules of the next game, or says who cannot play them.
func (r *Room) SetMode(wanted engine.Mode) error {
	s, mode, note := &r.state, wanted, ""
	for _, m := range s.members.seats {
		switch nearest := nearestMode(mode, m.Level); {
		case nearest.String() != wanted.String():
			return Denyf("%s has %s, which does not know the %s rules.", m.Name, describeClient(m.Player), wanted)
		case nearest != mode:
			mode, note = nearest, ", in an earlier version because "+string(m.Name)+" has "+describeClient(m.Player)
		}
	}
	s.mode, s.untold.view = mode, true
	s.announce("The next game has %s rules%s.", mode, note)
	return nil
}

// PortsOpened answers OpenPorts with a port for each target, or with a Denial.
func (r *Room) PortsOpened(now time.Duration, game record.GameID, ports []uint16, err error) {
	r.state.now = now
	r.starter.portsOpened(game, ports, err)
}

// LinksChecked answers CheckLinks.
func (r *Room) LinksChecked(now time.Duration, game record.GameID, linked bool) {
	if g := r.state.game; linked && g.running() && g.id == game {
		g.attendedAt = now
	}
}

// Drain starts no more games, and stops one that is paused or has only bots left.
func (r *Room) Drain() { r.state.draining = true }

// Master returns zero if nobody has a seat.
func (r *Room) Master() PlayerID {
	if m := r.state.members.master(); m != nil {
		return m.ID
	}
	return 0
}

// SpareBot returns the host's bot that the room would miss least, or zero.
func (r *Room) SpareBot() PlayerID {
	if m := r.state.members.spareBot(); m != nil {
		return m.ID
	}
	return 0
}

// Watching reports whether the player is one of the watchers.
func (r *Room) Watching(id PlayerID) bool {
	m := r.state.members.byID[id]
	return m != nil && m.watching
}

// Seats returns the seated players, in ring order.
func (r *Room) Seats() []Player {
	players := make([]Player, len(r.state.members.seats))
	for i, m := range r.state.members.seats {
		players[i] = m.Player
	}
	return players
}

// Audience lists the players and watchers who are connected.
func (r *Room) Audience() iter.Seq[Player] {
	return func(yield func(Player) bool) {
		for m := range r.state.members.connected() {
			if !yield(m.Player) {
				return
			}
		}
	}
}

// Summary is what a lobby needs to know to list a room, or to send somebody there.
type Summary struct {
	Kind              proto.RoomKind
	Mode              engine.Mode
	FirstTo, Teams    int
	Players, Watchers int
	People            int // seated, and not away
	Waiting           int // of those, in no game with another person
	Playing           bool
	Stalled           bool // several people have been playing for StallTime
	Inviting          bool // a person waits for company, and another could soon join them
}

// Summary describes the room as of the last Step.
func (r *Room) Summary() Summary {
	s := &r.state
	g, seats := s.game, s.members.seats
	summary := Summary{Mode: s.mode, Players: len(seats), Watchers: s.members.watchers.Len(), Playing: g.running()}
	summary.Stalled = g.running() && g.people() > 1 && s.now >= g.startedAt+StallTime
	waits := slices.ContainsFunc(seats, func(m *member) bool { return m.IsPerson() && (!m.playing() || g.people() == 1) })
	summary.Inviting = waits && !summary.Stalled && s.members.hasSeatFor(proto.Person)
	return summary
}

// Listing is the room's row in a list, for a client of that level.
func (s Summary) Listing(name string, level int) proto.Listing {
	return proto.Listing{Name: name, Rules: rulesWord(s.Mode, level), Playing: s.Playing, Players: s.Players, Watchers: s.Watchers}
}
