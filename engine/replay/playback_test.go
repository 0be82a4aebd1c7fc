package replay

import (
	"math/rand/v2"
	"testing"
	"time"

	"github.com/lolgrid/lolgrid/engine"
)

// crowdedGame is a minute of play with 200,000 more keys, which change nothing.
func crowdedGame(t *testing.T) Track {
	t.Helper()
	track := botGame(t, time.Minute).Track
	var inputs []Input
	for _, in := range track.Inputs {
		inputs = append(inputs, in)
		if in.Action == engine.HardDrop {
			for range 200_000 / 240 {
				inputs = append(inputs, Input{At: in.At, Action: engine.Left}, Input{At: in.At, Action: engine.Right})
			}
		}
	}
	track.Inputs = inputs
	return track
}

func TestASeekInALongTrackPlaysLittleOfIt(t *testing.T) {
	track := crowdedGame(t)
	playback, random := NewPlayback(track), rand.New(rand.NewPCG(1, 2))
	playback.Seek(track.Length)
	if len(playback.snapshots) > maxSnapshots {
		t.Errorf("%d snapshots", len(playback.snapshots))
	}
	for range 20 {
		at := time.Duration(random.Int64N(int64(track.Length)))
		from := playback.nearest(at)
		playback.Seek(at)
		if steps := playback.shown.steps - from.steps; steps > len(track.Inputs)/50 {
			t.Errorf("a seek to %v took %d steps of %d", at, steps, len(track.Inputs))
		}
		straight := newCursor(track.Setup)
		for straight.step(track.Inputs, at) {
		}
		if playback.shown != straight {
			t.Fatalf("at %v got\n%swant\n%s", at, describe(playback.Game()), describe(&straight.game))
		}
	}
}

func TestSteppingVisitsEveryPiece(t *testing.T) {
	withKeys := botGame(t, 10*time.Second).Track
	for _, track := range []Track{withKeys, {Length: time.Minute}} {
		playback := NewPlayback(track)
		var at time.Duration
		for piece := 1; piece <= 3; piece++ {
			next := playback.NextPiece(at)
			if back := playback.PreviousPiece(next); back != at {
				t.Errorf("from %v forward to %v and back to %v", at, next, back)
			}
			at = next
			playback.Seek(at)
			if got := playback.Game().Stats().Pieces; got != piece {
				t.Errorf("step %d shows %d pieces", piece, got)
			}
		}
		if got := playback.NextPiece(track.Length); got != track.Length {
			t.Errorf("a step from the end goes to %v", got)
		}
	}
}
