package lobby

import (
	"maps"
	"net/netip"
	"slices"
	"time"

	"golang.org/x/time/rate"

	"github.com/lolgrid/lolgrid/actors/lobby/peer"
	"github.com/lolgrid/lolgrid/actors/lobby/room"
	"github.com/lolgrid/lolgrid/proto"
)

// proxyIdleTime keeps a proxy that has nothing here, so that a late answer still reaches its player.
const proxyIdleTime = 30 * time.Second

// Bytes that an address's proxies may send home, a second and at once, for each player
// that an address may have. The links are shared, so one address must not fill them.
const linkByteRate, linkByteBurst = 24 << 10, 96 << 10

func newLinkThrottle(limits Limits) *throttle {
	players := min(max(limits.AddressPlayers, DefaultLimits.AddressPlayers), DefaultLimits.Players)
	return newThrottle(rate.Limit(players*linkByteRate), players*linkByteBurst)
}

// proxyState belongs to a member who stands in for a member of another host.
type proxyState struct {
	original peer.Person // zero for one of this lobby's own
	hasSeat  bool        // their room is here, or is being looked for from here
	overrun  bool        // a message for them was beyond their address's share of the link
}

func (m *member) isProxy() bool { return m.original.Home != 0 }

// sendHome passes a message to a proxy's client. After one is left out, so are the rest.
func (e *env) sendHome(m *member, message proto.Message) {
	lines := message.Append(nil)
	m.overrun = m.overrun || !e.linkBytes.allowN(e.now, m.subscriber, len(lines))
	if !m.overrun {
		_, starts := message.(proto.Neighbours)
		e.toHost(m.original.Home, peer.Deliver{ID: m.original.ID, Lines: lines, Pong: message == proto.Pong, Starts: starts})
	}
}

// proxies keeps this lobby's stand-ins for the members of other hosts.
type proxies struct {
	*env
	members   *registry
	searcher  *searcher
	comebacks *comebacks
}

func (ps *proxies) introduced(home *peerHost, said peer.Introduce) {
	m := home.proxies[said.Player.ID]
	if m == nil {
		m = ps.members.add()
		id := m.ID
		m.Player, m.original = said.Player, peer.Person{Home: home.id, ID: said.Player.ID}
		m.ID, m.ProbeUntil, m.phase = id, 0, present
		m.subscriber, m.chatRate = proto.SubscriberPrefix(m.RealAddress), rate.NewLimiter(rate.Inf, 0) // Their home limits them.
		ps.members.setName(m, m.Name)
		home.proxies[m.original.ID] = m
	}
	if m.room == nil {
		m.Endpoint = ps.endpointHere(said.Player.Endpoint, home)
	}
	m.silenced, m.muted, m.due = said.Silenced, map[string]bool{}, ps.now+proxyIdleTime
	for _, key := range said.Muted {
		m.muted[key] = true
	}
}

// endpointHere describes another host's player as this host's rooms see them.
func (ps *proxies) endpointHere(e room.Endpoint, home *peerHost) room.Endpoint {
	if e.Hosted {
		e.Tunnel = true // Their game does not run in this process.
		return e
	}
	if e.Address.Addr().IsLoopback() {
		e.Address = netip.AddrPortFrom(home.Address, e.Address.Port())
	}
	e.Via = ps.config.Address
	return e
}

func (ps *proxies) enter(m *member, said peer.Enter) {
	m.hasSeat, m.inGame, m.heardAt = true, said.InGame, ps.now
	if err := ps.members.checkCapacity(m.subscriber, 0); err != nil && !m.Admin {
		ps.searcher.report(m, said.Search, err)
		return
	}
	ps.searcher.resume(m, said.Search)
}

func (ps *proxies) depart(m *member, reason peer.Departure) {
	switch reason {
	case peer.Dropped:
		ps.comebacks.drop(m)
	case peer.HomeLost:
		if m.room != nil {
			m.room.Excuse(ps.now, m.ID)
		}
		ps.comebacks.hold(m)
	default:
		ps.members.remove(m)
	}
}

// homeLost keeps the seats of a host's players, who may come back through another.
func (ps *proxies) homeLost(home *peerHost) {
	for _, id := range slices.Sorted(maps.Keys(home.proxies)) {
		ps.depart(home.proxies[id], peer.HomeLost)
	}
}

// homeFellBehind keeps the referees from holding a host's delay against its players.
func (ps *proxies) homeFellBehind(home *peerHost) {
	for _, m := range home.proxies {
		if m.room != nil {
			m.room.HostFellBehind(ps.now)
		}
	}
}

// excuseStalledHomes keeps running games out of the records of players whose host stands still.
func (ps *proxies) excuseStalledHomes() {
	for _, home := range ps.peers.hosts {
		if ps.now-home.heartbeatAt <= sweepInterval+room.MaxFreeze {
			continue
		}
		for _, m := range home.proxies {
			if m.room != nil {
				m.room.Excuse(ps.now, m.ID)
			}
		}
	}
}

// expire sends a seat that has no room back home, and forgets a proxy that has nothing here.
func (ps *proxies) expire(m *member) {
	switch {
	case m.overrun: // They are dropped like any client that reads too slowly.
		ps.closeLink(m)
		ps.comebacks.drop(m)
	case !m.isProxy() || m.phase != present || m.room != nil || m.search != nil:
	case m.hasSeat:
		ps.searcher.resume(m, peer.Search{Join: proto.Join{Intent: proto.Idle}})
	case !m.queued && m.duel == nil && ps.now >= m.due:
		ps.members.remove(m)
	}
}
