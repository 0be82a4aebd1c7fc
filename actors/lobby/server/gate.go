package server

import (
	"context"
	"net"
	"net/netip"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/lolgrid/lolgrid/actors/network"
	"github.com/lolgrid/lolgrid/proto"
)

const (
	maxGateLinks = proto.MaxSeats
	lastWords    = 2 * time.Second // how long a closed gate's links may still carry an I LOST
)

// gate is a real port in front of a hosted player's door, for one game.
type gate struct {
	server   *Server
	listener net.Listener
	door     netip.AddrPort
	callers  []netip.Addr
	cut      context.CancelFunc // ends its links
}

func (s *Server) openGate(listener net.Listener, door netip.AddrPort, callers []netip.Addr) *gate {
	ctx, cut := context.WithCancel(s.ctx)
	g := &gate{s, listener, door, callers, cut}
	context.AfterFunc(ctx, func() { _ = listener.Close() })
	s.tasks.Go(func() { g.serve(ctx) })
	return g
}

func (g *gate) port() uint16 { return network.AddrPort(g.listener.Addr()).Port() }

// close frees the port at once, for the next game may need it.
func (g *gate) close() {
	_ = g.listener.Close()
	time.AfterFunc(lastWords, g.cut)
}

func (g *gate) serve(ctx context.Context) {
	var links errgroup.Group
	links.SetLimit(maxGateLinks)
	network.Accept(g.listener, func(conn net.Conn) {
		if !g.admits(conn) || !links.TryGo(func() error { return g.splice(ctx, conn) }) {
			_ = conn.Close()
		}
	})
	_ = links.Wait()
}

func (g *gate) admits(conn net.Conn) bool {
	return slices.Contains(g.callers, network.AddrPort(conn.RemoteAddr()).Addr())
}

func (g *gate) splice(ctx context.Context, outer net.Conn) error {
	inner, err := g.server.node.Dial(ctx, g.door.String())
	if err != nil {
		return outer.Close()
	}
	defer context.AfterFunc(ctx, func() {
		_ = outer.Close()
		_ = inner.Close()
	})()
	network.Splice(outer, inner)
	return nil
}
