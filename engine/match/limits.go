package match

import "time"

// The allowances fit a round trip of 600 ms with jitter, and stalls of 3 s.
const (
	// MaxSilence is how long a track may send nothing.
	MaxSilence = 10 * time.Second
	// MaxAhead is how far a track's clock may be ahead of the host's.
	MaxAhead = 250 * time.Millisecond
	// That, and a track's lag, may grow by one part in driftDivisor of the time played,
	// since no two clocks agree.
	driftDivisor = 1000

	// maxLag is a round trip and a stall at the start, which leaves a track behind for good.
	maxLag = 3600 * time.Millisecond
	// From lagSettles on, the lag falls by at most one part in lagFallDivisor of the time
	// that passes. Otherwise a track could claim a late start, and later skip past a penalty.
	lagSettles     = 10 * time.Second
	lagFallDivisor = 10

	// OverdueAfter is how late a chunk may always arrive, or a penalty be recorded, given the track's lag.
	OverdueAfter = 800 * time.Millisecond
	// MaxDelay is how late either may be after a stall.
	MaxDelay = 4 * time.Second
	// Chunks, and penalties, may each be overdue for overdueReserve, which fills up again by
	// one part in overdueDivisor of the time that passes. That fits a stall every 15 s.
	overdueReserve = 8 * time.Second
	overdueDivisor = 5

	// LagCredit is the most lag that a timed result or a deadline forgives.
	LagCredit = 600 * time.Millisecond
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
