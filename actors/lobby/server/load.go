package server

import "time"

const (
	lateTick    = 10 * time.Millisecond
	maxSlowdown = 10
	loadTicks   = 64 // over which the load is averaged

	// Live boards begin to slow down at the first share of late ticks, and are slowest at the second.
	busyShare, overloadedShare = 0.05, 0.25
)

// load is the share of recent ticks at which the host was too busy.
type load struct{ share float64 }

// slowdown takes how late a tick was and how much work was waiting. It returns how
// many times less often live boards should go out, so that keys and penalties stay prompt.
func (l *load) slowdown(late time.Duration, waiting int) float64 {
	l.share -= l.share / loadTicks
	if late > lateTick || waiting >= inboxSize {
		l.share += 1.0 / loadTicks
	}
	strain := (l.share - busyShare) / (overloadedShare - busyShare)
	return 1 + (maxSlowdown-1)*min(max(strain, 0), 1)
}

// staleAfter is how long messages may wait before that adds much to a track's delay.
const staleAfter = 400 * time.Millisecond

// backlog bounds how long a message has waited, by the time since the inbox was last empty.
type backlog struct {
	waiting bool
	since   time.Duration
}

// stale takes how many messages wait, and reports whether some may have waited for staleAfter.
func (b *backlog) stale(now time.Duration, waiting int) bool {
	if !b.waiting {
		b.since = now
	}
	b.waiting = waiting > 0
	return now-b.since >= staleAfter
}
