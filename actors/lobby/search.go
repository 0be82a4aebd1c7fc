package lobby

import (
	"slices"
	"strings"
	"time"

	"github.com/lolgrid/lolgrid/actors/lobby/internal/ordered"
	"github.com/lolgrid/lolgrid/actors/lobby/peer"
	"github.com/lolgrid/lolgrid/actors/lobby/record"
	"github.com/lolgrid/lolgrid/actors/lobby/room"
	"github.com/lolgrid/lolgrid/proto"
)

const (
	// searchTime outlasts the lease of a host that has died.
	searchTime = 20 * time.Second
	// After this many hops a search waits a second at each host, so that it cannot spin between two.
	maxImmediateHops = 3
	maxPostponed     = 32
)

// A search beyond these limits waits its turn.
const (
	// How many rooms one address may have looked up in the database, a second and at once.
	lookupRate, lookupBurst = 5, 200
	// maxLookups bounds those under way for all addresses, since games are saved through the same connections.
	maxLookups = 1024
)

const errUnreachable room.Denial = "The host of that room does not answer. Try again soon."

// search is a Join that has yet to end in a room. The member stays where they are meanwhile.
type search struct {
	peer.Search
	until     time.Duration
	postponed []proto.Message // what they have asked for since, which is meant for the new room

	relocating      bool // they did not ask for it, so it outlasts an outage of the database
	awaitsReopening bool // the room's host has stopped, so a watcher waits for a player to open it again
}

// postponedMessage is a request that waited for its sender's search to end.
type postponedMessage struct {
	from    *member
	message proto.Message
}

// searcher takes a Join to the host that has its room, where the matchmaker grants it.
// On a single host that is always this one.
type searcher struct {
	*env
	members    *registry
	rooms      *directory
	matchmaker *matchmaker
	online     *onlineCounter
	lease      *leaseholder

	lookups   *throttle
	searching ordered.Set[*member]
	ready     []postponedMessage // whose searches have ended; the lobby handles them as the step ends
}

// start returns the error of a Join that is refused at once.
func (s *searcher) start(m *member, join proto.Join, required bool) error {
	if last := m.search; last != nil && m.room == nil { // They have left a room for the search that this one replaces.
		s.resume(m, peer.Search{Join: join, Fallback: last.Fallback, Required: last.Required && m.Level == 0, Left: searchTime})
		return nil
	}
	s.begin(m, search{Search: peer.Search{Join: join, Required: required, Left: searchTime}})
	return s.advance(m)
}

func (s *searcher) begin(m *member, next search) {
	s.end(m)
	next.until = s.now + next.Left
	m.search = &next
	s.searching.Add(m)
}

func (s *searcher) end(m *member) {
	if m.search != nil {
		for _, message := range m.search.postponed {
			s.ready = append(s.ready, postponedMessage{m, message})
		}
		m.search = nil
		s.searching.Remove(m)
	}
}

// resume is start for a search that began earlier, or on another host. It reports the outcome itself.
func (s *searcher) resume(m *member, passed peer.Search) { s.run(m, search{Search: passed}) }

// relocate finds a member their room again, after it has left its host.
func (s *searcher) relocate(m *member, seat proto.Join) {
	s.run(m, search{Search: peer.Search{Join: seat, Required: m.Level < 2, Left: searchTime}, relocating: true})
}

func (s *searcher) run(m *member, next search) {
	s.begin(m, next)
	if next.Hops <= maxImmediateHops {
		s.report(m, next.Search, s.advance(m))
	}
}

// advance ends a search here, passes it on, or leaves it to wait.
func (s *searcher) advance(m *member) error {
	switch intent := m.search.Join.Intent; {
	case !s.clustered() || m.HostBot, m.playing() && needsRoom(intent):
	case m.isProxy() && (!needsRoom(intent) || intent == proto.CreatePrivate || intent == proto.Practice):
		return s.passTo(m, m.original.Home)
	case !needsRoom(intent):
	case s.lapsed && m.search.relocating:
		m.search.until = s.now + searchTime
		return nil
	case s.lapsed:
		s.end(m)
		return errLapsed
	case intent == proto.Play || intent == proto.Watch:
		return s.findNamed(m)
	case intent == proto.QuickMatch && m.search.Hops == 0:
		if host := s.matchmaker.quick.betterHost(m); host != 0 {
			return s.passTo(m, host)
		}
	}
	return s.joinHere(m)
}

func needsRoom(intent proto.Intent) bool { return intent != proto.Idle && intent != proto.Browse }

func (s *searcher) joinHere(m *member) error {
	join := m.search.Join
	s.end(m)
	return s.matchmaker.join(m, join)
}

func (s *searcher) findNamed(m *member) error {
	join := &m.search.Join
	name := roomNamed(*join)
	switch r := s.rooms.byName[name]; {
	case r != nil && (r.needsClaim || r.moving):
		return nil
	case r != nil && overflows(m, r, *join) && s.matchmaker.spareRoom(m) == nil:
		join.Room = s.rooms.unusedOverflow()
		s.tell(m, "The room %s is full, so you go to %s.", name, join.Room)
		return s.findNamed(m)
	case r != nil, m.duel != nil && m.duel.room == name, !s.matchmaker.mayLookFor(m, name):
		return s.joinHere(m)
	case s.draining && m.isProxy():
		return s.passTo(m, m.original.Home)
	case s.draining:
		s.end(m)
		return errClosing
	}
	if host := s.likelyHost(name); host != 0 && m.search.Hops == 0 {
		return s.passTo(m, host)
	}
	// Those who wait for one room share its lookup, and only the first pays for it.
	if !s.lease.asked[name] && len(s.lease.asked) < maxLookups && s.lookups.allow(s.now, m.subscriber) {
		s.lease.find(name, opens(*join))
	}
	return nil
}

// likelyHost returns the host that lists a room, or that gave out its name, or 0. The
// name is all there is to go by for a duel whose room has yet to open.
func (s *searcher) likelyHost(name string) record.HostID {
	if host := s.peers.hostOf(name); host != 0 {
		return host
	}
	if h := s.peers.host(numberedBy(name)); h != nil && h.Open {
		return h.id
	}
	return 0
}

// opens reports whether a Join opens the room that it names, if that is closed.
func opens(join proto.Join) bool {
	name := roomNamed(join)
	return name == proto.MainRoom || join.Intent == proto.Play && !isNumbered(name)
}

// roomFound goes on with the searches for that room. After an error they wait for the next sweep.
func (s *searcher) roomFound(result RoomFound, reliable bool) {
	claim, owner := result.Request.Claim, result.Owner.Host
	for _, m := range slices.Collect(s.searching.All()) { // A search that ends may begin another.
		switch passed := m.search.Search; {
		case m.phase != present || !needsRoom(passed.Join.Intent) || roomNamed(passed.Join) != claim.Room:
		case !reliable || s.lapsed || owner != 0 && owner != s.config.Host && s.peers.host(owner) == nil:
		case m.playing() || owner == s.config.Host:
			s.report(m, passed, s.advanceClaimed(m))
		case owner != 0:
			s.report(m, passed, s.passTo(m, owner))
		case claim.Create || !opens(passed.Join) && !m.search.awaitsReopening:
			s.report(m, passed, s.joinHere(m))
		case opens(passed.Join): // The lookup was a watcher's, who would also be first at the next sweep.
			s.report(m, passed, s.advance(m))
		}
	}
}

// advanceClaimed is advance for a room that this host may open.
func (s *searcher) advanceClaimed(m *member) error {
	if s.rooms.byName[roomNamed(m.search.Join)] != nil {
		return s.advance(m)
	}
	return s.joinHere(m)
}

// passTo gives up the member's seat, and has another host go on with their search.
func (s *searcher) passTo(m *member, to record.HostID) error {
	passed := m.search.Search
	passed.Hops, passed.Left = passed.Hops+1, m.search.until-s.now
	s.end(m)
	if m.room != nil {
		passed.Fallback = m.seat()
	}
	if err := s.matchmaker.join(m, proto.Join{Intent: proto.Idle}); err != nil {
		return err
	}
	if m.isProxy() {
		m.hasSeat, m.due = false, s.now+proxyIdleTime
		s.toHost(m.original.Home, peer.Move{ID: m.original.ID, To: to, Search: passed})
	} else {
		s.sendSeat(m, to, passed)
	}
	return nil
}

// report tells a member how a search has ended, if it has ended here.
func (s *searcher) report(m *member, passed peer.Search, err error) {
	switch {
	case err != nil && passed.Required:
		s.members.refuse(m, err.Error())
	case err != nil:
		s.tell(m, "%v", err)
		s.fallBack(m, passed.Fallback)
	case m.idle():
		s.online.sendCount(m)
	case m.room != nil && m.search == nil && !passed.Required:
		s.tellRoom(m)
	}
}

// fallBack takes a member who is left with no room back to their last one, if they had one.
func (s *searcher) fallBack(m *member, seat proto.Join) {
	switch {
	case m.room != nil:
	case seat.Room != "":
		s.relocate(m, seat)
	default:
		if m.Level >= 2 {
			s.send(m, proto.Room{})
		}
		s.resume(m, peer.Search{Join: proto.Join{Intent: proto.Idle}})
	}
}

// tellRoom is for a 2011 client, which has no other way to know where it is.
func (s *searcher) tellRoom(m *member) {
	if m.Level == 0 && m.room != nil {
		s.tell(m, "You are in the room %[1]s. Others get here with /join %[1]s", m.room.name)
	}
}

// postpone reports whether a message has to wait until the member's search has ended.
func (s *searcher) postpone(m *member, message proto.Message) bool {
	_, isJoin := message.(proto.Join)
	if m.search == nil || isJoin || !isRequest(message) && message != proto.Start || len(m.search.postponed) == maxPostponed {
		return false
	}
	m.search.postponed = append(m.search.postponed, message)
	return true
}

func (s *searcher) sweep() {
	for _, m := range slices.Collect(s.searching.All()) {
		switch search := m.search; {
		case search == nil:
		case m.phase != present:
			s.end(m)
		case s.now >= search.until && needsRoom(search.Join.Intent):
			s.end(m)
			s.report(m, search.Search, errUnreachable)
		default:
			s.report(m, search.Search, s.advance(m))
		}
	}
	s.regroupLonePlayers()
	s.lookups.prune(s.now)
}

// regroupLonePlayers brings together people who came to Play online on two hosts at once.
func (s *searcher) regroupLonePlayers() {
	host := s.matchmaker.quick.waitingHost()
	if host == 0 || host > s.config.Host || s.lapsed {
		return
	}
	for r := range s.rooms.inviting.All() {
		if !strings.HasPrefix(r.name, onlinePrefix) || r.summary.Players != 1 || r.summary.Playing || len(r.Seats()) != 1 {
			continue
		}
		if m := s.members.byID[r.Seats()[0].ID]; m.phase == present && m.search == nil {
			s.begin(m, search{Search: peer.Search{Join: proto.Join{Intent: proto.QuickMatch}, Left: searchTime}})
			_ = s.passTo(m, host) // Only a host's bot cannot leave.
		}
	}
}
