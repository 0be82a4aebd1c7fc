// Package background keeps work that can wait from delaying people's keys.
//
// Go has no priorities, and looks at the network last. While a room's 132 screens are
// redrawn, or thousands of bots pay for a garbage collection, no key would be read.
package background

import (
	"sync/atomic"
	"time"
)

// maxTurn is how long work may hold up the rest. After that it runs on beside them.
const maxTurn = 50 * time.Millisecond

// Gate limits how much work runs at once. It is safe for concurrent use, and nil has no limit.
type Gate struct {
	slots   chan *time.Timer // each free slot, as the timer that replaces it after maxTurn
	waiting atomic.Int64
	queue   Queue
	shared  *Gate // that work passes next; nil for none
}

// NewGate returns a gate that leaves one of so many cores free, if there are several. Work
// that has passed it still goes to the back of the queue in which keys wait.
func NewGate(cores int, queue Queue) *Gate {
	g := &Gate{slots: make(chan *time.Timer, max(cores-1, 1)), queue: queue}
	for range cap(g.slots) {
		g.addSlot()
	}
	return g
}

// ForGroup returns a way into the gate for a group, whose work first waits its turn among
// itself. So one group cannot crowd the others out.
func (g *Gate) ForGroup() *Gate {
	group := NewGate(1, nil)
	group.shared = g
	return group
}

func (g *Gate) addSlot() {
	slot := time.AfterFunc(time.Hour, g.addSlot)
	slot.Stop()
	g.slots <- slot
}

// Do calls work when its turn has come. It allocates nothing, since a goroutine that
// allocates during a garbage collection must first do a share of it.
func (g *Gate) Do(work func()) {
	if g == nil {
		work()
		return
	}
	g.waiting.Add(1)
	slot := <-g.slots
	g.waiting.Add(-1)
	g.shared.Do(func() {
		slot.Reset(maxTurn) // before the wait, so that a long queue does not stop all work
		g.queue.Wait()
		work()
	})
	if slot.Stop() {
		g.slots <- slot
	}
}

// Waiting counts the calls that wait for their turn, with at most one of each group.
func (g *Gate) Waiting() int {
	if g == nil {
		return 0
	}
	return int(g.waiting.Load())
}
