package host

import (
	"context"
	"sync"
	"time"

	"golang.org/x/time/rate"
)

// quota limits how many of something exist at once.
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

// newRate allows n in each period, and a whole period's worth at once. It returns a value
// because a visitor has a dozen, and each object makes every garbage collection longer.
func newRate(n int, period time.Duration) rate.Limiter {
	return *rate.NewLimiter(rate.Limit(float64(n)/period.Seconds()), n)
}

func perMinute(n int) rate.Limiter { return newRate(n, time.Minute) }

// An address may use 1/guaranteedShare of its own limit even when the host's total is
// used up. That covers ordinary play.
const guaranteedShare = 20

// throttle slows down one address's use of a resource. It is charged after the use,
// and the next use waits until the address is within its rate again.
type throttle struct {
	own, guaranteed rate.Limiter
	total           *rate.Limiter // shared by all addresses

	mu       sync.Mutex
	resumeAt time.Time
}

func newThrottle(limitPerMinute int, total *rate.Limiter) throttle {
	return throttle{own: perMinute(limitPerMinute), guaranteed: perMinute(limitPerMinute / guaranteedShare), total: total}
}

func (t *throttle) charge(n int) {
	now := time.Now()
	delay := reserve(&t.own, now, n)
	if !t.guaranteed.AllowN(now, n) {
		delay = max(delay, reserve(t.total, now, n))
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	if resumeAt := now.Add(delay); resumeAt.After(t.resumeAt) {
		t.resumeAt = resumeAt
	}
}

func (t *throttle) wait(ctx context.Context) {
	t.mu.Lock()
	delay := time.Until(t.resumeAt)
	t.mu.Unlock()
	sleep(ctx, delay)
}

// reserve takes n tokens even if there are too few, and returns how long the missing ones take to come.
func reserve(limiter *rate.Limiter, now time.Time, n int) time.Duration {
	return limiter.ReserveN(now, min(n, limiter.Burst())).DelayFrom(now)
}

func sleep(ctx context.Context, delay time.Duration) {
	if delay > 0 {
		select {
		case <-time.After(delay):
		case <-ctx.Done():
		}
	}
}
