package player

import (
	"time"

	"github.com/lolgrid/lolgrid/proto"
)

// freeze is the gap between two steps that means this process was not running.
// A player in a lobby or a game steps at least once a second.
const freeze = 4 * time.Second

// clock is the player's own time: whole milliseconds, with freezes cut out.
type clock struct {
	last    time.Time
	elapsed time.Duration
}

func (c *clock) now() time.Duration { return c.elapsed.Truncate(time.Millisecond) }

func (c *clock) advance(to time.Time) (passed time.Duration, frozen bool) {
	gap := max(to.Sub(c.last), 0)
	// The monotonic clock stops while a laptop sleeps; the wall clock does not.
	frozen = max(gap, to.Round(0).Sub(c.last.Round(0))) >= freeze
	c.last = to
	if frozen {
		return 0, true
	}
	before := c.now()
	c.elapsed += gap
	return c.now() - before, false
}

// timeOf is when the clock will have reached the deadline. It asks to be woken
// every second on the way, so that a long wait is not taken for a freeze.
func (c *clock) timeOf(deadline time.Duration) time.Time {
	if deadline == proto.Never {
		return time.Time{}
	}
	due := (min(deadline, c.now()+time.Second) + time.Millisecond - 1).Truncate(time.Millisecond)
	return c.last.Add(due - c.elapsed)
}
