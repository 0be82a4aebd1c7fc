package link

import (
	"context"
	"math"
	"net"

	"github.com/lolgrid/lolgrid/actors/network"
	"github.com/lolgrid/lolgrid/proto"
)

const unlimited = math.MaxInt

// door is the actor of one listening port.
type door struct {
	hub     *Hub
	id      proto.ListenerID
	speaker proto.Speaker
	ctx     context.Context
	shut    context.CancelFunc
	gone    chan struct{} // closed once the port is free
	room    int           // for more links
}

func (h *Hub) open(id proto.ListenerID, speaker proto.Speaker, room int, run func(*door)) {
	d := &door{hub: h, id: id, speaker: speaker, room: room, gone: make(chan struct{})}
	d.ctx, d.shut = context.WithCancel(context.Background())
	h.doors[id] = d
	h.actors.Go(func() {
		run(d)
		d.shut()
		h.locked(func() { delete(h.doors, id) })
		close(d.gone)
	})
}

// listen opens a door after those that are closing, whose port it may want.
func (h *Hub) listen(e proto.Listen) {
	var closing []*door
	for _, d := range h.doors {
		if d.ctx.Err() != nil {
			closing = append(closing, d)
		}
	}
	h.open(e.Listener, proto.FromPeer, proto.MaxCallers, func(d *door) {
		for _, old := range closing {
			<-old.gone
		}
		listener, err := h.network.Listen(d.ctx, e.Port)
		if err != nil {
			h.report(proto.Listening{Listener: d.id, Err: err})
			return
		}
		h.report(proto.Listening{Listener: d.id, Port: network.AddrPort(listener.Addr()).Port()})
		d.serve(listener)
	})
}

func (d *door) serve(listener net.Listener) {
	closed := make(chan struct{})
	context.AfterFunc(d.ctx, func() {
		_ = listener.Close()
		close(closed)
	})
	network.Accept(listener, d.admit)
	d.shut()
	<-closed
}

func (d *door) admit(conn net.Conn) {
	h := d.hub
	var l *link
	h.locked(func() {
		if d.room > 0 && d.ctx.Err() == nil {
			d.room--
			h.lastAccepted--
			l = h.newLink(h.lastAccepted, d.speaker)
			l.conn, l.door = conn, d
		}
	})
	if l == nil {
		_ = conn.Close()
		return
	}
	h.report(proto.Accepted{
		Listener: d.id, Link: l.id,
		Remote: network.AddrPort(conn.RemoteAddr()), Local: network.AddrPort(conn.LocalAddr()),
	})
	l.start()
}
