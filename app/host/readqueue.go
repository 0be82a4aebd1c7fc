package host

import "runtime"

// readQueue lets the connections' input through in the order in which it came.
//
// While a large host collects garbage, keys come faster than it can handle them. Go's
// scheduler keeps no order among so many goroutines, so some keys would wait twice as long.
type readQueue chan struct{}

// newReadQueue lets through enough at once to keep the cores busy.
func newReadQueue(cores int) readQueue { return make(readQueue, 2*cores) }

// wait returns when the earlier input has had its turn. On a quiet host that is at once.
func (q readQueue) wait() {
	q <- struct{}{}
	runtime.Gosched() // the goroutines that handle the earlier input run first
	<-q
}
