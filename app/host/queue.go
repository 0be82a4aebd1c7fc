package host

import "runtime"

// arrivalQueue lets the visitors' input and timers through in the order in which they came.
//
// While a large host collects garbage, work comes faster than it can be done. Go's scheduler
// keeps no order among so many goroutines, so some keys would wait twice as long as the rest.
type arrivalQueue chan struct{}

// newArrivalQueue lets enough through at once to keep the cores busy.
func newArrivalQueue(cores int) arrivalQueue { return make(arrivalQueue, 2*cores) }

// wait returns when all that came earlier has had its turn. On a quiet host that is at once.
func (q arrivalQueue) wait() {
	q <- struct{}{}
	runtime.Gosched() // so the goroutines that do the earlier work run first
	<-q
}
