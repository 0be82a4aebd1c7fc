package server

import (
	"time"

	"github.com/lolgrid/lolgrid/proto"
)

const (
	lateTick    = 10 * time.Millisecond
	maxSlowdown = 10

	// The load is averaged over loadPeriod, which is long enough that one garbage collection
	// slows nothing down. One tick stands for at most maxTickGap.
	loadPeriod, maxTickGap = 4 * time.Second, 250 * time.Millisecond

	// Live boards begin to slow down at the first share, and are slowest at the second.
	busyShare, overloadedShare = 0.1, 0.35
)

// load is the share of the recent time in which the host was too busy.
type load struct {
	share    float64
	tickedAt time.Duration
}

// slowdown takes how late a tick was and how much work was waiting. It returns how
// many times less often live boards should go out, so that keys and penalties stay prompt.
func (l *load) slowdown(now, late time.Duration, waiting int) float64 {
	weight := float64(min(now-l.tickedAt, maxTickGap)) / float64(loadPeriod)
	l.share, l.tickedAt = l.share*(1-weight), now
	if late > lateTick || waiting >= inboxSize {
		l.share += weight
	}
	strain := (l.share - busyShare) / (overloadedShare - busyShare)
	return 1 + (maxSlowdown-1)*min(max(strain, 0), 1)
}

// staleAfter is how long messages may wait before that adds much to a track's delay.
const staleAfter = 400 * time.Millisecond

// linkEvent is an event from a player's link, and when it came. Its own wait shows whether
// the host is behind: a full inbox does not, since one visitor can keep that full.
type linkEvent struct {
	proto.Event
	at time.Duration
}
