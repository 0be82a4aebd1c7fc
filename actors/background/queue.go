package background

import "runtime"

// Queue lets work through in about the order in which it came. It is safe for concurrent
// use, and nil lets everything through.
//
// While a large host collects garbage, keys come faster than they can be handled. Go's scheduler
// keeps no order among so many goroutines, so some keys would wait twice as long as the rest.
type Queue chan struct{}

// placesPerCore is how many callers pass together. While long work, such as decoding a replay,
// fills a core, only so many pass in each of its 10 ms turns, so this must cover that time's keys.
const placesPerCore = 64

// NewQueue returns a queue for a host with so many cores.
func NewQueue(cores int) Queue { return make(Queue, placesPerCore*cores) }

// Wait returns once the earlier callers have gone ahead, which on a quiet host is at once.
// The caller holds no place during its work.
func (q Queue) Wait() {
	if q == nil {
		return
	}
	q <- struct{}{}
	runtime.Gosched() // so that the goroutines of the earlier work run first
	<-q
}
