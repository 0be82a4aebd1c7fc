package app

import (
	"time"

	"github.com/lolgrid/lolgrid/actors/player"
)

// Tick brings the model up to the present. Its own timer sends one whenever that is due.
type Tick struct{}

// frameClock knows when a new frame is due, and owns the timer.
type frameClock struct {
	timer    *time.Timer
	wakeAt   time.Time // when the timer goes off; zero for never
	redrawAt time.Time // when the picture changes by itself; zero for never
	stale    bool

	fieldRevision int       // the field's, when it last caused a frame
	fieldFrameAt  time.Time // when that frame was or is due
}

// fieldFrameGap is the shortest time between two frames for others' play. A lobby sends
// that play in batches, so such a frame seldom has to wait.
const fieldFrameGap = 25 * time.Millisecond

// followField asks for a frame when others' boards have changed. field may be nil.
func (c *frameClock) followField(now time.Time, field *player.Field) {
	if field == nil || field.Revision == c.fieldRevision {
		return
	}
	c.fieldRevision = field.Revision
	if !now.Before(c.fieldFrameAt) {
		wait := max(c.fieldFrameAt.Add(fieldFrameGap).Sub(now), 0)
		c.fieldFrameAt = now.Add(wait)
	}
	c.redrawWithin(now, c.fieldFrameAt.Sub(now))
}

// tick marks the picture stale if a frame is due. Draw cannot do that, as a slow terminal may delay it.
func (c *frameClock) tick(now time.Time) {
	c.wakeAt = time.Time{}
	if !c.redrawAt.IsZero() && !now.Before(c.redrawAt) {
		c.stale, c.redrawAt = true, time.Time{}
	}
}

func (c *frameClock) drawn(next time.Time) { c.stale, c.redrawAt = false, next }

// redrawWithin asks for a frame that is not urgent.
func (c *frameClock) redrawWithin(now time.Time, delay time.Duration) {
	if delay == 0 {
		c.stale = true
	} else {
		c.redrawAt = earlier(c.redrawAt, now.Add(delay))
	}
}

// arm sets the timer for the next frame or the player's deadline.
func (c *frameClock) arm(deadline time.Time) {
	// The same moment comes out a little differently each time, which is not worth a Reset.
	if wake := earlier(c.redrawAt, deadline); !wake.IsZero() && wake.Sub(c.wakeAt).Abs() >= time.Millisecond {
		c.wakeAt = wake
		c.timer.Reset(time.Until(wake))
	}
}

// earlier takes a zero time for never.
func earlier(a, b time.Time) time.Time {
	if a.IsZero() || !b.IsZero() && b.Before(a) {
		return b
	}
	return a
}
