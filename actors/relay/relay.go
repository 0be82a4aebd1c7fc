// Package relay is what a hosted player may reach: the lobby, the other players of
// their ring, and a real port for each game that they share with TCP players.
package relay

import (
	"context"
	"io"
	"net"
	"net/netip"
	"slices"
	"sync"

	"github.com/lolgrid/lolgrid/actors/lobby"
	"github.com/lolgrid/lolgrid/actors/lobby/peer"
	"github.com/lolgrid/lolgrid/actors/lobby/record"
	"github.com/lolgrid/lolgrid/actors/network"
	"github.com/lolgrid/lolgrid/proto"
)

const hostRingPort = proto.DefaultPort + 1 // in memory

// Relay owns a network in memory. Its methods are safe for concurrent use.
type Relay struct {
	ctx        context.Context
	ports      PortRange
	otherHosts OtherHosts
	memory     *network.Memory
	node       *network.Node // the host's own place in memory
	tasks      sync.WaitGroup

	mu       sync.Mutex // also guards every ring and PlayerNetwork; never held while waiting
	players  map[netip.Addr]*PlayerNetwork
	rings    map[record.GameID]*ring
	lastPort int // an offset into ports
}

// ring is what the relay holds for one game. Every link to or from a hosted player
// is dialled through it, so it can count and cut them.
type ring struct {
	players []*PlayerNetwork
	ports   []*relayPort
	links   map[io.Closer]ringLink
	cut     []netip.AddrPort // players who are out
}

// ringLink names the two ends of a link. A TCP caller has no from.
type ringLink struct{ from, to netip.AddrPort }

func (r *ring) allows(link ringLink) bool {
	return !slices.Contains(r.cut, link.from) && !slices.Contains(r.cut, link.to)
}

// OtherHosts reaches the hosted players of other hosts.
type OtherHosts interface {
	// ID returns this host's number.
	ID() record.HostID
	DialPlayer(host record.HostID, address netip.AddrPort) (net.Conn, error)
}

// New returns a relay whose ports close when ctx ends. A single host passes nil for otherHosts.
func New(ctx context.Context, ports PortRange, otherHosts OtherHosts) *Relay {
	memory := network.NewMemory()
	if otherHosts != nil {
		memory = network.NewMemoryIn(peer.Block(otherHosts.ID()))
	}
	return &Relay{
		ctx: ctx, otherHosts: otherHosts, ports: ports, memory: memory, node: memory.Join(),
		players: map[netip.Addr]*PlayerNetwork{}, rings: map[record.GameID]*ring{},
	}
}

// ListenLobby opens the port that hosted players reach as network.Lobby.
func (r *Relay) ListenLobby() (net.Listener, error) { return r.node.Listen(r.ctx, proto.DefaultPort) }

// ListenRing opens the port that the players of refereed games reach as their starboard.
func (r *Relay) ListenRing() (net.Listener, error) { return r.node.Listen(r.ctx, hostRingPort) }

// HostNetwork is where the host calls hosted players from.
func (r *Relay) HostNetwork() network.Network { return r.node }

// Wait returns when, after the relay's context has ended, its goroutines have too.
func (r *Relay) Wait() { r.tasks.Wait() }

// Admit gives a hosted player a network, which the caller closes.
func (r *Relay) Admit(visitor lobby.Visitor) *PlayerNetwork {
	p := &PlayerNetwork{relay: r, visitor: visitor, node: r.memory.Join(), held: map[io.Closer]resource{}}
	r.mu.Lock()
	defer r.mu.Unlock()
	r.players[p.node.Addr()] = p
	return p
}

// Visitor returns who is at an address in memory, unless their network has closed.
func (r *Relay) Visitor(address netip.Addr) (lobby.Visitor, bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if p := r.players[address]; p != nil {
		return p.visitor, true
	}
	return lobby.Visitor{}, false
}

// dial connects a node to a TCP player, or to a hosted one on any host.
func (r *Relay) dial(ctx context.Context, from *network.Node, to netip.AddrPort) (net.Conn, error) {
	switch home := peer.HomeOf(to.Addr()); {
	case !network.IsMemory(to.Addr()):
		return network.TCP{}.Dial(ctx, to.String())
	case r.otherHosts != nil && home != r.otherHosts.ID():
		return r.otherHosts.DialPlayer(home, to)
	}
	return from.Dial(ctx, to.String())
}

// DialPlayer is this end of another host's OtherHosts.DialPlayer.
func (r *Relay) DialPlayer(ctx context.Context, address netip.AddrPort) (net.Conn, error) {
	r.mu.Lock()
	callee := r.players[address.Addr()]
	allowed := callee != nil && !callee.refereed
	r.mu.Unlock()
	if !allowed {
		return nil, ErrForbidden
	}
	return r.node.Dial(ctx, address.String())
}

// ring finds or makes a game's ring. The caller holds the lock.
func (r *Relay) ring(game record.GameID) *ring {
	if r.rings[game] == nil {
		r.rings[game] = &ring{links: map[io.Closer]ringLink{}}
	}
	return r.rings[game]
}

// Route lets a hosted player dial the others in their game, in place of any earlier game.
func (r *Relay) Route(route lobby.Route) { r.setRoute(route, false) }

// RouteToHost makes the one address that a refereed player may dial lead to ListenRing's port.
func (r *Relay) RouteToHost(route lobby.RouteToHost) {
	targets := map[netip.AddrPort]netip.AddrPort{route.Announced: netip.AddrPortFrom(r.node.Addr(), hostRingPort)}
	r.setRoute(lobby.Route{Game: route.Game, Player: route.Player, Targets: targets}, true)
}

func (r *Relay) setRoute(route lobby.Route, refereed bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if p := r.players[route.Player.Addr()]; p != nil {
		p.ring, p.route, p.refereed = r.ring(route.Game), route, refereed
		p.ring.players = append(p.ring.players, p)
	}
}

// OpenPorts returns a real port for each target. After an error, Release closes
// those that were opened.
func (r *Relay) OpenPorts(request lobby.OpenPorts) ([]uint16, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	ring := r.ring(request.Game)
	var numbers []uint16
	for _, target := range request.Targets {
		listener, err := r.listenInRange()
		if err != nil {
			return nil, err
		}
		ring.ports = append(ring.ports, openRelayPort(r, ring, listener, target, request.Callers))
		numbers = append(numbers, network.AddrPort(listener.Addr()).Port())
	}
	return numbers, nil
}

// listenInRange goes round the ports, so that a caller from an old game does not reach a new one.
func (r *Relay) listenInRange() (listener net.Listener, err error) {
	for range r.ports.size() {
		r.lastPort = (r.lastPort + 1) % r.ports.size()
		listener, err = network.TCP{}.Listen(r.ctx, r.ports.First+uint16(r.lastPort))
		if err == nil {
			break
		}
	}
	return listener, err
}

// CutLinks closes a player's links in a game, both ways, and allows no new ones.
func (r *Relay) CutLinks(request lobby.CutLinks) {
	r.mu.Lock()
	defer r.mu.Unlock()
	ring := r.rings[request.Game]
	if ring == nil {
		return
	}
	ring.cut = append(ring.cut, request.Player)
	for conn, link := range ring.links {
		if !ring.allows(link) {
			_ = conn.Close()
			delete(ring.links, conn)
		}
	}
}

// Linked reports whether a hosted player has a link open to any of the targets.
func (r *Relay) Linked(request lobby.CheckLinks) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	if ring := r.rings[request.Game]; ring != nil {
		for _, link := range ring.links {
			if slices.Contains(request.Targets, link.to) {
				return true
			}
		}
	}
	return false
}

// Release closes a game's ports and ends its routes.
func (r *Relay) Release(game record.GameID) {
	r.mu.Lock()
	defer r.mu.Unlock()
	ring := r.ring(game)
	delete(r.rings, game)
	for _, p := range ring.players {
		if p.ring == ring { // Otherwise the player has moved on to another game.
			p.ring, p.route, p.refereed = nil, lobby.Route{}, false
		}
	}
	for _, port := range ring.ports {
		port.close()
	}
}

// addLink records a ring's new link. It reports false if one of its ends was cut, or if
// it leads to somebody who has moved on to a refereed game.
func (r *Relay) addLink(ring *ring, conn io.Closer, link ringLink) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	if callee := r.players[link.to.Addr()]; !ring.allows(link) || callee != nil && callee.refereed {
		return false
	}
	ring.links[conn] = link
	return true
}

func (r *Relay) removeLink(ring *ring, conn io.Closer) {
	r.mu.Lock()
	defer r.mu.Unlock()
	delete(ring.links, conn)
}
