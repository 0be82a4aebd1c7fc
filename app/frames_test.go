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
	c.drawn(now, now)
	c.tick(now) // a terminal that is behind does not Draw after this
	c.arm(time.Time{})
	if armed := c.timer.Stop(); armed || !c.stale {
		t.Errorf("timer set: %v, frame asked for: %v", armed, c.stale)
	}
}

func TestOthersPlayGetsAFrameOnceTheGapHasPassed(t *testing.T) {
	for name, c := range map[string]struct {
		players, out int
		playing      bool
		gap          time.Duration
	}{
		"a duel":         {2, 0, true, duelFrameGap},
		"a ring":         {4, 1, true, ringFrameGap},
		"its last two":   {4, 2, true, duelFrameGap},
		"a watched ring": {4, 0, false, duelFrameGap},
	} {
		field := &player.Field{Players: make([]*player.Competitor, c.players), KnockOuts: make([]int, c.out), Revision: 1}
		var frames frameClock
		start := time.Now()
		frames.drawn(start, time.Time{})
		frames.followField(start.Add(time.Millisecond), field, c.playing)
		if frames.stale || !frames.redrawAt.Equal(start.Add(c.gap)) {
			t.Errorf("%s: a frame at once: %v, or after %v", name, frames.stale, frames.redrawAt.Sub(start))
		}
		field.Revision++
		frames.followField(start.Add(c.gap), field, c.playing)
		if !frames.stale {
			t.Errorf("%s: a change after the gap waits", name)
		}
	}
}
