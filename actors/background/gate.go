// Package background keeps work that can wait from delaying people's keys.
//
// Go has no priorities, and looks at the network last. While a room's 132 screens are
// redrawn, or thousands of bots pay for a garbage collection, no key would be read.
package background

import (
	"sync/atomic"
	"time"
)

// maxWait lets work past a gate that is overloaded, or that slow work has blocked.
const maxWait = 250 * time.Millisecond

// Gate limits how much work runs at once. It is safe for concurrent use, and nil has no limit.
type Gate struct {
	slots   chan struct{}
	waiting atomic.Int64
}

// NewGate returns a gate that leaves one of so many cores free, if there are several.
func NewGate(cores int) *Gate { return &Gate{slots: make(chan struct{}, max(cores-1, 1))} }

// Do calls work when its turn has come.
func (g *Gate) Do(work func()) {
	if g != nil && g.enter() {
		defer func() { <-g.slots }()
	}
	work()
}

// enter reports whether it took a slot.
func (g *Gate) enter() bool {
	select {
	case g.slots <- struct{}{}: // the usual case needs no timer
		return true
	default:
	}
	g.waiting.Add(1)
	defer g.waiting.Add(-1)
	select {
	case g.slots <- struct{}{}:
		return true
	case <-time.After(maxWait):
		return false
	}
}

// Waiting counts the calls that wait for their turn.
func (g *Gate) Waiting() int {
	if g == nil {
		return 0
	}
	return int(g.waiting.Load())
}
