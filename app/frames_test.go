package app

import (
	"testing"
	"time"

	"github.com/lolgrid/lolgrid/actors/player"
)

func TestTheTimerRestsWhenNothingIsDue(t *testing.T) {
	c := frameClock{timer: time.NewTimer(time.Hour)}
	c.timer.Stop()
	now := time.Now()
	c.drawn(now)
	c.tick(now) // a terminal that is behind does not Draw after this
	c.arm(time.Time{})
	if armed := c.timer.Stop(); armed || !c.stale {
		t.Errorf("timer set: %v, frame asked for: %v", armed, c.stale)
	}
}

func TestOthersPlayWaitsOnlyForItsOwnLastFrame(t *testing.T) {
	var frames frameClock
	field, start := &player.Field{}, time.Now()
	change := func(after time.Duration) {
		frames.drawn(time.Time{}) // as for one of the player's keys
		field.Revision++
		frames.followField(start.Add(after), field)
	}
	for _, after := range []time.Duration{0, fieldFrameGap} {
		change(after)
		if !frames.stale {
			t.Errorf("a change after %v waits", after)
		}
	}
	for _, after := range []time.Duration{fieldFrameGap + 1, fieldFrameGap + 2} {
		change(after)
		if due := frames.redrawAt.Sub(start); frames.stale || due != 2*fieldFrameGap {
			t.Errorf("a change after %v gets a frame at once: %v, or after %v", after, frames.stale, due)
		}
	}
}
