package client

import (
	"github.com/lolgrid/lolgrid/proto"
)

// listener is where the next game's larboard will call.
type listener struct {
	effects *proto.Effects
	pinned  uint16 // the port to ask for; 0 for any
	id      proto.ListenerID
	opening bool
	port    uint16 // 0 unless it is open
}

// open asks for a new listener. The old one stays open for its game's late callers.
func (l *listener) open() { l.id, l.opening, l.port = l.effects.Listen(l.pinned), true, 0 }

// reopen replaces a listener that may have been lost with the lobby's connection.
func (l *listener) reopen(last *Game) {
	if last == nil || last.listener != l.id {
		l.effects.Unlisten(l.id)
	}
	l.open()
}
