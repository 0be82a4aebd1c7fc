// Package thinking shares a bounded amount of CPU time among a host's bots and reviews.
package thinking

import (
	"context"
	"time"

	"golang.org/x/sync/semaphore"
	"golang.org/x/time/rate"
)

// burst is the most thinking that can be saved up. It bounds how long bots that all
// wake at one moment can delay the answer to somebody's key.
const burst = 40 * time.Millisecond

// Budget is a token bucket of CPU time. It is safe for concurrent use, and nil has no limit.
//
// Thinking is timed by the wall clock, so a machine that is busy with other work thinks less too.
type Budget struct {
	cores  float64
	micros *rate.Limiter // one token for each microsecond
	queues []Queue       // that a review goes through, in order
}

// Queue lets one review through at a time.
type Queue struct{ turn *semaphore.Weighted }

// NewQueue returns an empty queue.
func NewQueue() Queue { return Queue{semaphore.NewWeighted(1)} }

// NewBudget returns a budget that keeps so many cores busy at most. Cores must be above zero.
func NewBudget(cores float64) *Budget {
	perSecond := rate.Limit(cores * float64(time.Second/time.Microsecond))
	return &Budget{
		cores:  cores,
		micros: rate.NewLimiter(perSecond, int(burst.Microseconds())),
		queues: []Queue{NewQueue()},
	}
}

// WithQueue returns the same budget for a group whose reviews first wait in a queue of their
// own. So at most one review of the group is ahead of anybody outside it.
func (b *Budget) WithQueue(group Queue) *Budget {
	return &Budget{b.cores, b.micros, append([]Queue{group}, b.queues...)}
}

// Think calls think at once, and charges for its time. The effort, from 0 to 1, is the share
// of its usual search that a bot can afford.
func (b *Budget) Think(think func(effort float64)) {
	if b == nil {
		think(1)
		return
	}
	start := time.Now()
	think(b.effort(start))
	b.charge(time.Since(start))
}

// Review waits for the reviews that came earlier, and then calls step until it returns false.
// It rests between steps to stay within the budget, and within half of it while the bots are below full effort.
func (b *Budget) Review(ctx context.Context, step func() (more bool)) error {
	if b != nil {
		for _, queue := range b.queues {
			if err := queue.turn.Acquire(ctx, 1); err != nil {
				return err
			}
			defer queue.turn.Release(1)
		}
	}
	var rest time.Duration // still to sleep; below zero after a timer that came late
	for ctx.Err() == nil {
		start := time.Now()
		more := step()
		if b != nil {
			rest += b.chargeReview(time.Since(start))
		}
		if rest > 0 {
			rest -= sleep(ctx, rest)
		}
		if !more {
			return nil
		}
	}
	return ctx.Err()
}

// effort is full while the bucket is at least half full, and falls to nothing with it.
func (b *Budget) effort(now time.Time) float64 {
	return min(max(2*b.micros.TokensAt(now)/float64(b.micros.Burst()), 0), 1)
}

// charge never takes the bucket below empty, so bots are back at full strength soon after the load falls.
func (b *Budget) charge(spent time.Duration) {
	now := time.Now()
	b.micros.AllowN(now, min(int(spent.Microseconds()), max(int(b.micros.TokensAt(now)), 0)))
}

// chargeReview returns how long a review must rest after a step.
func (b *Budget) chargeReview(spent time.Duration) time.Duration {
	b.charge(spent)
	cores := b.cores
	if b.effort(time.Now()) < 1 {
		cores /= 2
	}
	return max(time.Duration(float64(spent)/cores)-spent, 0)
}

// sleep returns how long it slept.
func sleep(ctx context.Context, d time.Duration) time.Duration {
	start := time.Now()
	select {
	case <-time.After(d):
	case <-ctx.Done():
	}
	return time.Since(start)
}
