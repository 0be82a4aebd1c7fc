package link

import (
	"github.com/lolgrid/lolgrid/actors/network"
	"github.com/lolgrid/lolgrid/proto"
)

// NewInboxHub returns a hub that puts its events in an inbox, until done is closed.
func NewInboxHub(net network.Network, inbox chan<- proto.Event, done <-chan struct{}) *Hub {
	return NewHub(net, func(event proto.Event) {
		select {
		case inbox <- event:
		case <-done:
		}
	})
}
