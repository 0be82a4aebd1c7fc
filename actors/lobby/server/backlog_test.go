package server

import (
	"testing"
	"time"
)

func TestOnlyAnInboxThatNeverEmptiesIsStale(t *testing.T) {
	var b backlog
	for i, step := range []struct {
		now     time.Duration
		waiting int
		stale   bool
	}{
		{0, 0, false},
		{time.Minute, 5, false},
		{time.Minute + staleAfter/2, 0, false},
		{time.Minute + staleAfter, 5, false},
		{time.Minute + 2*staleAfter, 1, true},
	} {
		if got := b.stale(step.now, step.waiting); got != step.stale {
			t.Errorf("step %d: stale is %t", i, got)
		}
	}
}
