package coach

import (
	"time"

	"github.com/lolgrid/lolgrid/engine"
	"github.com/lolgrid/lolgrid/engine/replay"
)

// turn is one piece of a track, from its spawn to its drop.
type turn struct {
	before engine.Game
	drop   engine.Drop
	at     time.Duration // of the drop
}

// turns plays a track one piece at a time.
type turns struct {
	game   engine.Game
	inputs []replay.Input // those still to play
	length time.Duration
}

func turnsOf(track replay.Track) turns {
	return turns{engine.New(track.Setup), track.Inputs, track.Length}
}

// next returns false at the end of the track.
func (t *turns) next() (turn, bool) {
	before := t.game
	for t.game.State() == engine.Playing {
		until := t.length
		due := len(t.inputs) > 0 && t.inputs[0].At <= until
		if due {
			until = t.inputs[0].At
		}
		drop, locked := t.game.Advance(until)
		if !locked && !due {
			break
		}
		if !locked {
			input := t.inputs[0]
			t.inputs = t.inputs[1:]
			drop, locked = input.Apply(&t.game)
			if input.Penalty == 0 && input.Action == engine.Undo && t.game.Mode().Rules().Zen {
				before = t.game
			}
		}
		if locked && !drop.Returned {
			return turn{before, drop, t.game.Now()}, true
		}
	}
	return turn{}, false
}
