package relay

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
	maxPortLinks = proto.MaxSeats
	portLinger   = 2 * time.Second // how long a closed port's links may still carry an I LOST
)

// relayPort is a real port in front of a hosted player's port in memory, for one game.
type relayPort struct {
	relay    *Relay
	ring     *ring
	listener net.Listener
	target   netip.AddrPort
	callers  []netip.Addr
	endLinks context.CancelFunc
}

func openRelayPort(r *Relay, ring *ring, listener net.Listener, target netip.AddrPort, callers []netip.Addr) *relayPort {
	ctx, cancel := context.WithCancel(r.ctx)
	p := &relayPort{r, ring, listener, target, callers, cancel}
	context.AfterFunc(ctx, func() { _ = listener.Close() })
	r.tasks.Go(func() { p.serve(ctx) })
	return p
}

// close frees the port at once, because the next game may need it.
func (p *relayPort) close() {
	_ = p.listener.Close()
	time.AfterFunc(portLinger, p.endLinks)
}

func (p *relayPort) serve(ctx context.Context) {
	var links errgroup.Group
	links.SetLimit(maxPortLinks)
	network.Accept(p.listener, func(conn net.Conn) {
		allowed := slices.Contains(p.callers, network.AddrPort(conn.RemoteAddr()).Addr())
		if !allowed || !links.TryGo(func() error { return p.splice(ctx, conn) }) {
			_ = conn.Close()
		}
	})
	_ = links.Wait()
}

func (p *relayPort) splice(ctx context.Context, outer net.Conn) error {
	defer outer.Close()
	if !p.relay.addLink(p.ring, outer, ringLink{to: p.target}) {
		return ErrForbidden
	}
	defer p.relay.removeLink(p.ring, outer)
	inner, err := p.relay.dial(ctx, p.relay.node, p.target)
	if err != nil {
		return err
	}
	stop := context.AfterFunc(ctx, func() {
		_ = outer.Close()
		_ = inner.Close()
	})
	defer stop()
	network.Splice(outer, inner)
	return nil
}
