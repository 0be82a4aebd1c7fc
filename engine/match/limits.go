package match

import "time"

// The allowances fit a round trip of 600 ms with jitter, and stalls of 3 s.
const (
	// MaxSilence is how long a track may send nothing.
	MaxSilence = 10 * time.Second
	// MaxBehind is how far a track's clock may be behind the host's when a chunk arrives.
	// It covers two stalls: one that delays the start for good, and one later.
	MaxBehind = 8 * time.Second
	// MaxAhead is how far it may be ahead.
	MaxAhead = 250 * time.Millisecond
	// Both grow by one part in driftDivisor of the time played, since no two clocks agree.
	driftDivisor = 1000

	// LagCredit is the most lag that a timed result or a deadline forgives.
	LagCredit = 600 * time.Millisecond

	// MaxPenaltyDelay is how long a track may take to record any one penalty.
	MaxPenaltyDelay = 5 * time.Second
	// A penalty is overdue once it has waited for overdueAfter. A track may have overdue
	// penalties for a quarter of its time, plus overdueReserve. That allows for stalls,
	// but not for delaying every penalty.
	overdueAfter   = time.Second
	overdueShare   = 4
	overdueReserve = 12 * time.Second
)

// The bounds on what a game can cost the host.
const (
	maxChunkRate = 100 // a second
	maxInputRate = 500
	maxBurst     = 10 * time.Second // the chunks and inputs of this much time may arrive at once

	// MaxTrackInputs is hours of the fastest play. A track with more fails.
	MaxTrackInputs = 1 << 18
	// A game is stopped at this many inputs of all its tracks, which a replay file can always hold.
	maxGameInputs = 750_000

	// MaxLength is the time after which a game is stopped.
	MaxLength = 24 * time.Hour
	// MaxPause is how long a game may be paused in all before it is stopped.
	MaxPause = 30 * time.Minute
)

// rateLimit is a token bucket, kept as the time at which it will be full again.
type rateLimit struct{ fullAt time.Duration }

// allow takes tokens, and reports whether there were enough. Both cost and capacity
// are measured in the time that so many tokens take to refill.
func (l *rateLimit) allow(now, cost, capacity time.Duration) bool {
	l.fullAt = max(l.fullAt, now) + cost
	return l.fullAt-now <= capacity
}
