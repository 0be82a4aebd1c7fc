package relay

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/netip"
	"slices"
	"time"

	"github.com/lolgrid/lolgrid/actors/lobby"
	"github.com/lolgrid/lolgrid/actors/network"
	"github.com/lolgrid/lolgrid/proto"
)

// ErrForbidden is the answer to a dial that leads anywhere else.
var ErrForbidden = errors.New("a hosted player can reach only the lobby and their own ring")

// cutDelay delays the failure of a dial by a player who was cut out of a ring.
// If all their dials failed before the lobby's reason reached them, they would
// think that they had won.
const cutDelay = time.Second

// resource is a thing of which a player may hold only so many. A player needs one
// or two of each, and for a moment a few more that are still closing.
type resource struct {
	name string
	most int
}

var (
	listeners  = resource{"ports", 4}
	lobbyLinks = resource{"lobby connections", 4}
	ringLinks  = resource{"ring connections", proto.MaxSeats}
)

// PlayerNetwork is a hosted player's network. It listens only in memory, and dials
// only network.Lobby and the players of its own ring.
type PlayerNetwork struct {
	relay   *Relay
	visitor lobby.Visitor
	node    *network.Node

	ring     *ring // nil between games
	route    lobby.Route
	refereed bool                   // the route leads only to the host, and no other player may call
	held     map[io.Closer]resource // nil once closed
}

// Listen opens a port in memory.
func (p *PlayerNetwork) Listen(ctx context.Context, port uint16) (net.Listener, error) {
	listener, err := p.node.Listen(ctx, port)
	if err != nil {
		return nil, err
	}
	held := &heldListener{listener, p}
	if err := p.hold(held, listeners); err != nil {
		_ = listener.Close()
		return nil, err
	}
	return held, nil
}

// Dial connects to network.Lobby, or to an address that the lobby announced for
// this player's current ring.
func (p *PlayerNetwork) Dial(ctx context.Context, address string) (net.Conn, error) {
	if address == network.Lobby {
		return p.dial(ctx, nil, ringLink{to: netip.AddrPortFrom(p.relay.node.Addr(), proto.DefaultPort)}, lobbyLinks)
	}
	ring, link, wasCut := p.resolve(address)
	if wasCut {
		select {
		case <-time.After(cutDelay):
		case <-ctx.Done():
		}
	}
	if ring == nil {
		return nil, ErrForbidden
	}
	return p.dial(ctx, ring, link, ringLinks)
}

// resolve returns no ring if the address is not one that the player may dial.
func (p *PlayerNetwork) resolve(address string) (_ *ring, _ ringLink, wasCut bool) {
	p.relay.mu.Lock()
	defer p.relay.mu.Unlock()
	announced, _ := netip.ParseAddrPort(address) // The zero value is in no route.
	target, routed := p.route.Targets[announced]
	link := ringLink{p.route.Player, target}
	if !routed || !p.ring.allows(link) {
		return nil, link, routed && slices.Contains(p.ring.cut, link.from)
	}
	return p.ring, link, false
}

func (p *PlayerNetwork) dial(ctx context.Context, ring *ring, link ringLink, kind resource) (net.Conn, error) {
	conn, err := p.relay.dial(ctx, p.node, link.to)
	if err != nil {
		return nil, err
	}
	held := &heldConn{conn, p, ring}
	if err := p.hold(held, kind); err != nil {
		_ = conn.Close()
		return nil, err
	}
	if ring != nil && !p.relay.addLink(ring, conn, link) {
		_ = held.Close()
		return nil, ErrForbidden
	}
	return held, nil
}

// Close ends the player's ports, and the connections that they dialled.
func (p *PlayerNetwork) Close() {
	p.relay.mu.Lock()
	held := p.held
	p.held, p.ring, p.route = nil, nil, lobby.Route{}
	delete(p.relay.players, p.node.Addr())
	p.relay.mu.Unlock()
	for thing := range held {
		_ = thing.Close()
	}
	p.node.Close()
}

// hold counts a thing against its limit.
func (p *PlayerNetwork) hold(thing io.Closer, kind resource) error {
	p.relay.mu.Lock()
	defer p.relay.mu.Unlock()
	open := 0
	for _, other := range p.held {
		if other == kind {
			open++
		}
	}
	switch {
	case p.held == nil:
		return net.ErrClosed
	case open >= kind.most:
		return fmt.Errorf("a hosted player can have at most %d %s", kind.most, kind.name)
	}
	p.held[thing] = kind
	return nil
}

func (p *PlayerNetwork) drop(thing io.Closer) {
	p.relay.mu.Lock()
	defer p.relay.mu.Unlock()
	delete(p.held, thing)
}

type heldListener struct {
	net.Listener
	player *PlayerNetwork
}

func (l *heldListener) Close() error {
	l.player.drop(l)
	return l.Listener.Close()
}

// NetListener lets package network find the listener in memory.
func (l *heldListener) NetListener() net.Listener { return l.Listener }

type heldConn struct {
	net.Conn
	player *PlayerNetwork
	ring   *ring // nil for a connection to the lobby
}

func (c *heldConn) Close() error {
	c.player.drop(c)
	if c.ring != nil {
		c.player.relay.removeLink(c.ring, c.Conn)
	}
	return c.Conn.Close()
}

// NetConn lets package network find the connection in memory.
func (c *heldConn) NetConn() net.Conn { return c.Conn }

func (c *heldConn) CloseWrite() error {
	network.CloseWrite(c.Conn)
	return nil
}
