package link

import (
	"sync"

	"github.com/lolgrid/lolgrid/actors/network"
	"github.com/lolgrid/lolgrid/proto"
)

// NewInboxHub returns a hub that puts its events in an inbox, until done is closed.
// While the inbox has room, a link in memory needs no goroutine: whoever writes to it
// also reads the message, and puts it there.
func NewInboxHub(net network.Network, inbox chan<- proto.Event, done <-chan struct{}) *Hub {
	h := NewHub(net, func(event proto.Event) {
		select {
		case inbox <- event:
		case <-done:
		}
	})
	h.inbox = inbox
	return h
}

var decoders = sync.Pool{New: func() any { return new(proto.Decoder) }}

// Take passes on whole, good messages. Anything else it leaves to the link's
// goroutine, which meets the same trouble and deals with it.
func (l *link) Take(data []byte) (used int) {
	defer func() { _ = recover() }() // a stranger's bytes must not cost the writer its goroutine
	decoder := decoders.Get().(*proto.Decoder)
	defer decoders.Put(decoder)
	for used < len(data) && !l.closing.Load() {
		message, rest, err := decoder.Decode(data[used:], l.speaker)
		if err != nil || !l.pace.Allow() {
			break
		}
		select {
		case l.hub.inbox <- proto.Heard{Link: l.id, Message: message}:
			used = len(data) - len(rest)
		default:
			return used
		}
	}
	return used
}

// Untapped starts the link's goroutine, which start has already counted.
func (l *link) Untapped() { go l.run() }
