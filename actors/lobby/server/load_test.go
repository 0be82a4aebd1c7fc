package server

import (
	"testing"
	"time"
)

func TestOnlyLastingLoadSlowsLiveBoards(t *testing.T) {
	var l load
	var now time.Duration
	// after ticks each millisecond for so long, and returns the last slowdown.
	after := func(span, late time.Duration, waiting int) (slowdown float64) {
		for end := now + span; now < end; now += time.Millisecond {
			slowdown = l.slowdown(now, late, waiting)
		}
		return slowdown
	}
	if got := after(300*time.Millisecond, 2*lateTick, inboxSize); got != 1 {
		t.Errorf("one garbage collection slows them %v times", got)
	}
	if got := after(2*time.Second, 0, inboxSize); got != maxSlowdown {
		t.Errorf("a lasting queue slows them %v times", got)
	}
	if got := after(10*time.Second, 0, 0); got != 1 {
		t.Errorf("long after the load they are slowed %v times", got)
	}
	if got := after(2*time.Second, 2*lateTick, 0); got != maxSlowdown {
		t.Errorf("late ticks slow them %v times", got)
	}
}
