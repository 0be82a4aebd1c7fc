package link

import (
	"context"
	"math"
	"net"
	"sync"

	"github.com/lolgrid/lolgrid/actors/network"
	"github.com/lolgrid/lolgrid/proto"
)

const unlimited = math.MaxInt

// listener is the actor of one listening port.
type listener struct {
	hub     *Hub
	id      proto.ListenerID
	speaker proto.Speaker
	ctx     context.Context
	stop    context.CancelFunc
	closed  chan struct{} // closed once the port is free
	free    int           // how many more links it may accept
}

// startListener calls run, which must lead to the listener's end.
func (h *Hub) startListener(id proto.ListenerID, speaker proto.Speaker, free int, run func(*listener)) {
	ln := &listener{hub: h, id: id, speaker: speaker, free: free, closed: make(chan struct{})}
	ln.ctx, ln.stop = context.WithCancel(context.Background())
	h.listeners[id] = ln
	h.actors.Add(1)
	go run(ln)
}

func (ln *listener) end() {
	ln.stop()
	ln.hub.locked(func() { delete(ln.hub.listeners, ln.id) })
	close(ln.closed)
	ln.hub.actors.Done()
}

// listen opens a listener after those that are closing, whose port it may want.
func (h *Hub) listen(e proto.Listen) {
	var closing []*listener
	for _, ln := range h.listeners {
		if ln.ctx.Err() != nil {
			closing = append(closing, ln)
		}
	}
	h.startListener(e.Listener, proto.FromPeer, proto.MaxCallers, func(ln *listener) {
		for _, old := range closing {
			<-old.closed
		}
		port, err := h.network.Listen(ln.ctx, e.Port)
		if err != nil {
			h.report(proto.Listening{Listener: ln.id, Err: err})
			ln.end()
			return
		}
		h.report(proto.Listening{Listener: ln.id, Port: network.AddrPort(port.Addr()).Port()})
		ln.serve(port)
	})
}

func (ln *listener) serve(port net.Listener) {
	closePort := sync.OnceFunc(func() { _ = port.Close() }) // a second call waits for the first
	context.AfterFunc(ln.ctx, closePort)
	network.AcceptLoop(port, func() {
		closePort()
		if ln.ctx.Err() == nil {
			ln.hub.report(proto.Listening{Listener: ln.id, Err: net.ErrClosed})
		}
		ln.end()
	}, ln.admit)
}

func (ln *listener) admit(conn net.Conn) {
	h := ln.hub
	var l *link
	h.locked(func() {
		if ln.free > 0 && ln.ctx.Err() == nil {
			ln.free--
			h.lastAccepted--
			l = h.newLink(h.lastAccepted, ln.speaker)
			l.conn, l.listener = conn, ln
		}
	})
	if l == nil {
		_ = conn.Close()
		return
	}
	h.report(proto.Accepted{
		Listener: ln.id, Link: l.id,
		Remote: network.AddrPort(conn.RemoteAddr()), Local: network.AddrPort(conn.LocalAddr()),
	})
	go l.run()
}
