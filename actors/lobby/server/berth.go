package server

import (
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"net"
	"net/netip"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/lolgrid/lolgrid/actors/lobby"
	"github.com/lolgrid/lolgrid/actors/network"
	"github.com/lolgrid/lolgrid/proto"
)

var errOffLimits = errors.New("a hosted player can reach only the lobby and their own ring")

// allowance is how many of one thing a berth may hold open. A player needs one or
// two of each, and for a moment a few more that are still closing.
type allowance struct {
	of   string
	most int
}

var (
	doors      = allowance{"ports", 4}
	lobbyLinks = allowance{"lobby connections", 4}
	ringLinks  = allowance{"ring connections", proto.MaxSeats}
)

// Berth is a hosted player's network. It listens only in memory, and dials only
// network.Lobby and the players of its own ring.
type Berth struct {
	server *Server
	guest  lobby.Visitor
	node   *network.Node
	route  atomic.Pointer[lobby.Route] // nil between games

	mu   sync.Mutex
	held map[io.Closer]allowance // nil once closed
}

// Admit gives a hosted player a berth, which the caller closes.
func (s *Server) Admit(guest lobby.Visitor) *Berth {
	b := &Berth{server: s, guest: guest, node: s.memory.Join(), held: map[io.Closer]allowance{}}
	s.berths.add(b)
	return b
}

// Listen opens a port in memory.
func (b *Berth) Listen(ctx context.Context, port uint16) (net.Listener, error) {
	listener, err := b.node.Listen(ctx, port)
	if err != nil {
		return nil, err
	}
	if err := b.hold(listener, doors); err != nil {
		return nil, err
	}
	return heldListener{listener, b}, nil
}

// Dial connects to network.Lobby, or to an address that the lobby announced for
// this player's current ring.
func (b *Berth) Dial(ctx context.Context, address string) (net.Conn, error) {
	door, kind, err := b.resolve(address)
	if err != nil {
		return nil, err
	}
	var via network.Network = network.TCP{}
	if network.IsMemory(door.Addr()) {
		via = b.node
	}
	conn, err := via.Dial(ctx, door.String())
	if err != nil {
		return nil, err
	}
	if err := b.hold(conn, kind); err != nil {
		return nil, err
	}
	return heldConn{conn, b}, nil
}

// Close ends the berth's ports, and the connections that it dialled.
func (b *Berth) Close() {
	b.mu.Lock()
	held := slices.Collect(maps.Keys(b.held))
	b.held = nil
	b.mu.Unlock()
	for _, thing := range held {
		_ = thing.Close()
	}
	b.route.Store(nil)
	b.server.berths.remove(b)
	b.node.Close()
}

func (b *Berth) resolve(address string) (netip.AddrPort, allowance, error) {
	if address == network.Lobby {
		return netip.AddrPortFrom(b.server.node.Addr(), proto.DefaultPort), lobbyLinks, nil
	}
	announced, err := netip.ParseAddrPort(address)
	if route := b.route.Load(); err == nil && route != nil {
		if door, ok := route.Doors[announced]; ok {
			return door, ringLinks, nil
		}
	}
	return netip.AddrPort{}, allowance{}, errOffLimits
}

// hold counts a thing against its allowance, or closes it.
func (b *Berth) hold(thing io.Closer, kind allowance) error {
	b.mu.Lock()
	defer b.mu.Unlock()
	open := 0
	for _, other := range b.held {
		if other == kind {
			open++
		}
	}
	if b.held != nil && open < kind.most {
		b.held[thing] = kind
		return nil
	}
	_ = thing.Close()
	if b.held == nil {
		return net.ErrClosed
	}
	return fmt.Errorf("a hosted player can have at most %d %s", kind.most, kind.of)
}

func (b *Berth) letGo(thing io.Closer) error {
	b.mu.Lock()
	defer b.mu.Unlock()
	delete(b.held, thing)
	return thing.Close()
}

type heldListener struct {
	net.Listener
	berth *Berth
}

func (l heldListener) Close() error { return l.berth.letGo(l.Listener) }

type heldConn struct {
	net.Conn
	berth *Berth
}

func (c heldConn) Close() error { return c.berth.letGo(c.Conn) }

func (c heldConn) NetConn() net.Conn { return c.Conn }

func (c heldConn) CloseWrite() error {
	network.CloseWrite(c.Conn)
	return nil
}

// berths finds an open berth by its address in memory.
type berths struct {
	mu        sync.Mutex
	byAddress map[netip.Addr]*Berth
}

func (all *berths) add(b *Berth) {
	all.mu.Lock()
	defer all.mu.Unlock()
	all.byAddress[b.node.Addr()] = b
}

func (all *berths) remove(b *Berth) {
	all.mu.Lock()
	defer all.mu.Unlock()
	delete(all.byAddress, b.node.Addr())
}

func (all *berths) find(address netip.Addr) *Berth {
	all.mu.Lock()
	defer all.mu.Unlock()
	return all.byAddress[address]
}
