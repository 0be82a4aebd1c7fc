package host

import (
	"context"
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

// crowd is a WaitGroup that turns newcomers away once somebody waits on it.
type crowd struct {
	mu      sync.Mutex
	awaited bool
	present sync.WaitGroup
}

func (c *crowd) enter() bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	if !c.awaited {
		c.present.Add(1)
	}
	return !c.awaited
}

func (c *crowd) leave() { c.present.Done() }

func (c *crowd) wait() {
	c.mu.Lock()
	c.awaited = true
	c.mu.Unlock()
	c.present.Wait()
}

// stage is a step of the shutdown. Its context is done once it has begun.
type stage struct {
	context.Context
	begin context.CancelFunc
}

func newStage() stage {
	ctx, cancel := context.WithCancel(context.Background())
	return stage{ctx, cancel}
}

func (s stage) begun() bool { return s.Err() != nil }
