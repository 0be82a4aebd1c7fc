package room

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/lolgrid/lolgrid/actors/lobby/record"
	"github.com/lolgrid/lolgrid/proto"
)

// MasterTimeout is how long a master may leave a request for a start unanswered.
const MasterTimeout = 60 * time.Second

// maxProbeWait bounds how long a start waits for tests of players' ports, so that
// a stream of newcomers cannot put it off for ever.
const maxProbeWait = 3 * time.Second

// starter turns requests into games.
type starter struct {
	*state
	publisher *publisher
	random    *rand.Rand

	orderedBy *member // the master whose start is still to come
	orderedAt time.Duration
	pending   *game // the next game, while it waits for its ports

	askers   []*member // the others who asked for a start, earliest first
	timed    *member   // the master who has until answerBy
	answerBy time.Duration
}

func (s *starter) request(m *member) {
	switch {
	case m == s.orderedBy:
	case m == s.members.master():
		s.orderedBy, s.orderedAt = m, s.now
	case !m.watching && !slices.Contains(s.askers, m):
		s.askers = append(s.askers, m)
	}
}

// step forgets the requests of those who have left, and acts on the rest.
func (s *starter) step() {
	gone := func(m *member) bool { return s.members.byID[m.ID] != m }
	s.askers = slices.DeleteFunc(s.askers, func(m *member) bool { return gone(m) || m == s.members.master() })
	if s.orderedBy != nil && gone(s.orderedBy) {
		s.orderedBy = nil
	}
	s.timeMaster()
	if s.untold.roster {
		s.cancelPending()
	}
	switch g := s.game; {
	case s.orderedBy == nil || s.pending != nil:
	case s.draining:
		s.refuse("This host is shutting down.")
	case g.running():
		if g.onlyHostBotsPlay() && !g.decided() {
			s.stop("The master asked for the next one.")
		}
	case !slices.ContainsFunc(s.members.seats, s.unready):
		s.prepare()
	}
}

// timeMaster gives the role to whoever asked first, if the master does not answer.
// The time runs only between games, and a bot never takes the role from a person.
func (s *starter) timeMaster() {
	master := s.members.master()
	at := slices.IndexFunc(s.askers, func(m *member) bool { return m.IsPerson() || !master.IsPerson() })
	switch {
	case at < 0 || s.game.running() || s.draining:
		s.timed = nil
	case s.timed != master:
		s.timed, s.answerBy = master, s.now+MasterTimeout
		s.announce("%s asks for a game. %s has a minute to start one, or hands on the master's role.", s.askers[at].Name, master.Name)
	case s.now >= s.answerBy && s.orderedBy == nil:
		heir := s.askers[at]
		s.members.promote(heir)
		s.askers, s.timed = nil, nil
		s.seatsChanged()
		s.announce("%s did not start a game, so %s is the master now.", master.Name, heir.Name)
	}
}

func (s *starter) unready(m *member) bool {
	return !m.Connected || m.away || s.now < min(m.ProbeUntil, s.orderedAt+maxProbeWait)
}

func (s *starter) refuse(reason string) {
	s.orderedBy = nil
	s.announce("The game cannot start. %s", reason)
}

// prepare begins a game, or first asks for ports if its ring mixes memory and TCP.
func (s *starter) prepare() {
	s.publisher.publish() // How the last game ended comes before the next one.
	s.release(s.game)
	id := record.GameID(fmt.Sprintf("%016x%016x", s.random.Uint64(), s.random.Uint64()))
	g := newGame(id, s.members.seats)
	hosted, callers := s.addresses().split()
	if len(hosted) == 0 || len(callers) == 0 {
		s.begin(g, nil)
		return
	}
	s.pending = g
	s.emit(OpenPorts{id, s.orderedBy.ID, hosted, callers})
}

func (s *starter) cancelPending() {
	s.release(s.pending)
	s.pending = nil
}

func (s *starter) portsOpened(id record.GameID, ports []uint16, err error) {
	switch g := s.pending; {
	case g == nil || g.id != id:
	case err != nil:
		s.cancelPending()
		s.refuse(err.Error())
	case s.draining || s.untold.roster:
		s.cancelPending()
	default:
		s.pending = nil
		s.begin(g, ports)
	}
}

func (s *starter) begin(g *game, ports []uint16) {
	g.mode, g.unrated = s.mode, g.whyUnrated()
	g.startedAt, g.attendedAt, g.endBy = s.now, s.now, proto.Never
	ring := slices.Clone(s.members.seats)
	started := Started{Starter: s.orderedBy.ID}
	for i, m := range ring {
		m.entry, m.away, m.due = g.entries[i], true, s.now+AckTimeout
		m.entry.playing = true
		started.Players = append(started.Players, m.ID)
	}
	s.game, s.orderedBy, s.askers, s.timed = g, nil, nil, nil
	s.deal(ports)
	s.emit(started)

	s.untold.view, s.untold.roster = false, false
	for m := range s.members.watchers.All() {
		s.untold.arrivals.Add(m)
	}
	for _, m := range ring {
		if m.Level == 0 {
			m.entry.playing = false
			s.remove(m)
		}
	}
}

// deal gives each player their place in the ring. Every route is in place before
// the first player hears of a neighbour.
func (s *starter) deal(ports []uint16) {
	book := s.addresses()
	rosters := make([]proto.Roster, len(book.players))
	for i, m := range book.players {
		rosters[i] = book.roster(m, ports)
		if m.Endpoint.Hosted {
			s.emit(Route{s.game.id, m.Endpoint.Address, book.targets(rosters[i])})
		}
	}
	view, seed, size := s.publisher.view(), proto.Seed(1+s.random.IntN(proto.MaxSeed)), len(rosters)
	for i, m := range book.players {
		s.publisher.sendView(m, view)
		s.send(m, rosters[i], proto.StartSoon, seed, proto.Neighbours{
			Starboard: rosters[i][(i+1)%size].Address,
			Larboard:  rosters[i][(i+size-1)%size].Address,
		})
	}
	s.tellUnrated()
}
