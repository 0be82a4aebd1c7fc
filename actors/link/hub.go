// Package link runs one actor for each connection. A Hub carries out a state
// machine's effects, and its actors turn what they read into events.
package link

import (
	"context"
	"net"
	"sync"
	"sync/atomic"

	"github.com/lolgrid/lolgrid/actors/network"
	"github.com/lolgrid/lolgrid/proto"
)

// Waiting says how the actor of a connection in memory waits for a message.
type Waiting uint8

const (
	// KeepGoroutine gives each connection one goroutine for its whole life.
	KeepGoroutine Waiting = iota
	// ReleaseGoroutine is for the host's own ends and its bots, which are many and mostly
	// quiet. See network.Loop.
	ReleaseGoroutine
)

// Hub owns the links and listeners of one state machine.
type Hub struct {
	network network.Network
	waiting Waiting
	deliver func(proto.Event)
	actors  sync.WaitGroup
	closed  atomic.Bool

	// mu also guards the state of each link and listener. It is never held while waiting for I/O.
	mu           sync.Mutex
	links        map[proto.LinkID]*link
	listeners    map[proto.ListenerID]*listener
	lastAccepted proto.LinkID
}

// NewHub returns a hub on a network. The actors call deliver from their own
// goroutines; while it blocks, that actor reads no further.
func NewHub(net network.Network, waiting Waiting, deliver func(proto.Event)) *Hub {
	return &Hub{network: net, waiting: waiting, deliver: deliver, links: map[proto.LinkID]*link{}, listeners: map[proto.ListenerID]*listener{}}
}

// Do carries out effects in order. It never blocks and never calls deliver.
// What one call sends on a link goes out in one write.
func (h *Hub) Do(effects []proto.Effect) {
	if len(effects) == 0 {
		return
	}
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.closed.Load() {
		return
	}
	for _, effect := range effects {
		switch e := effect.(type) {
		case proto.Send:
			if l := h.links[e.Link]; l != nil {
				l.send(e.Message)
			}
		case proto.Close:
			if l := h.links[e.Link]; l != nil {
				l.close()
			}
		case proto.Dial:
			l := h.newLink(e.Link, e.Speaker)
			var ctx context.Context
			ctx, l.cancelDial = context.WithCancel(context.Background())
			go l.dial(ctx, e.Address)
		case proto.Listen:
			h.listen(e)
		case proto.Unlisten:
			if ln := h.listeners[e.Listener]; ln != nil {
				ln.stop()
			}
		}
	}
	for _, effect := range effects {
		if e, ok := effect.(proto.Send); ok {
			if l := h.links[e.Link]; l != nil && l.outbox != nil {
				l.flush()
			}
		}
	}
}

// Serve accepts links on a listener, which the hub now owns.
func (h *Hub) Serve(id proto.ListenerID, port net.Listener, speaker proto.Speaker) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.closed.Load() {
		_ = port.Close()
		return
	}
	h.startListener(id, speaker, unlimited, func(ln *listener) { ln.serve(port) })
}

// Close closes every listener, and every link as the Close effect does. It never
// blocks. Only events that are already on their way are still delivered.
func (h *Hub) Close() {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.closed.Store(true)
	for _, ln := range h.listeners {
		ln.stop()
	}
	for _, l := range h.links {
		l.close()
	}
}

// Wait returns when, after Close, every actor has ended.
func (h *Hub) Wait() { h.actors.Wait() }

func (h *Hub) report(event proto.Event) {
	if !h.closed.Load() {
		h.deliver(event)
	}
}

func (h *Hub) locked(do func()) {
	h.mu.Lock()
	defer h.mu.Unlock()
	do()
}
