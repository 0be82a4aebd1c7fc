package match

import (
	"slices"
	"testing"
	"time"

	"github.com/lolgrid/lolgrid/engine/replay"
)

func TestASenderBatchesFlushesAndKeepsAHeartbeat(t *testing.T) {
	var s Sender
	var sent []time.Duration
	for clock := time.Duration(0); clock < 2500*ms; clock += ms {
		if clock >= 100*ms && clock <= 170*ms {
			s.Add(replay.Input{At: clock})
		}
		if clock == 170*ms {
			s.Flush()
		}
		for s.Next(clock) != nil {
			sent = append(sent, clock)
		}
	}
	if want := []time.Duration{100 * ms, 150 * ms, 170 * ms, 1170 * ms, 2170 * ms}; !slices.Equal(sent, want) {
		t.Errorf("sent at %v, want %v", sent, want)
	}
}

func TestASenderSplitsWhatOneChunkCannotHold(t *testing.T) {
	var s Sender
	var added []replay.Input
	for i := range 3*replay.MaxChunkInputs + 1 {
		added = append(added, replay.Input{At: time.Duration(i) * ms})
	}
	for _, in := range added {
		s.Add(in)
	}
	m := start(t, Config{Seats: make([]Seat, 1)})
	for chunk := s.Next(second); chunk != nil; chunk = s.Next(second) {
		m.Play(second, 0, chunk)
	}
	if r := m.Replay(); !slices.Equal(r.Inputs, added) || r.Length != second {
		t.Errorf("%d inputs of %d arrived, up to %v", len(r.Inputs), len(added), r.Length)
	}
}

func TestTheClockFollowsARivalsLossByAMillisecond(t *testing.T) {
	var s Sender
	s.RivalOut()
	for _, want := range []time.Duration{0, time.Millisecond, time.Millisecond + heartbeatInterval} {
		if got := s.Deadline(); got != want || s.Next(got) == nil {
			t.Fatalf("a chunk is due at %v, want %v", got, want)
		}
	}
}
