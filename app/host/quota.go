package host

import (
	"sync"
	"time"

	"golang.org/x/time/rate"
)

// quota counts something of which there may be only so much.
type quota struct {
	mu          sync.Mutex
	used, limit int
}

func (q *quota) take() bool {
	q.mu.Lock()
	defer q.mu.Unlock()
	if q.used == q.limit {
		return false
	}
	q.used++
	return true
}

func (q *quota) release() {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.used--
}

func (q *quota) taken() int {
	q.mu.Lock()
	defer q.mu.Unlock()
	return q.used
}

// perMinute allows a whole minute's worth at once.
func perMinute(n int) *rate.Limiter {
	return rate.NewLimiter(rate.Limit(float64(n)/time.Minute.Seconds()), n)
}
