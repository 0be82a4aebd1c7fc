package app

import (
	"testing"
	"time"
)

func TestTheTimerRestsWhenNothingIsDue(t *testing.T) {
	c := frameClock{timer: time.NewTimer(time.Hour)}
	c.timer.Stop()
	now := time.Now()
	c.drawn(now, now)
	c.tick(now) // a terminal that is behind does not Draw after this
	c.arm(time.Time{})
	if armed := c.timer.Stop(); armed || !c.stale {
		t.Errorf("timer set: %v, frame asked for: %v", armed, c.stale)
	}
}
