package replay

import (
	"time"

	"github.com/lolgrid/lolgrid/engine"
)

// Stepper plays a track from its start, one step at a time. A copy is independent of the original.
type Stepper struct {
	cursor cursor
	inputs []Input
	length time.Duration
}

// Step is one input, or one piece that locks by itself.
type Step struct {
	Pressed bool // the step was a key press
	Action  engine.Action
	Locked  bool // a piece locked
	Drop    engine.Drop
}

// NewStepper returns a stepper at the start of a track.
func NewStepper(t Track) Stepper { return Stepper{newCursor(t.Setup), t.Inputs, t.Length} }

// Game returns the game as it stands. It is only to be read.
func (s *Stepper) Game() *engine.Game { return &s.cursor.game }

// Steps yields the steps that are left. A loop may stop early, and another may go on from there.
func (s *Stepper) Steps(yield func(Step) bool) {
	c := &s.cursor
	for next := c.played; c.step(s.inputs, s.length); next = c.played {
		var step Step
		if c.played > next && s.inputs[next].Penalty == 0 {
			step.Pressed, step.Action = true, s.inputs[next].Action
		}
		if c.locked {
			step.Locked, step.Drop = true, c.lastDrop
		}
		if !yield(step) {
			return
		}
	}
}

// cursor is a game part of the way through a list of inputs. A copy is a snapshot.
type cursor struct {
	game     engine.Game
	at       time.Duration // the track's time, which runs on after the game has ended
	played   int           // how many inputs the game has had
	steps    int
	locked   bool // a piece locked in the last step
	lastDrop engine.Drop
	lockedAt time.Duration // when that drop was
}

func newCursor(setup engine.Setup) cursor { return cursor{game: engine.New(setup)} }

// step plays one input, or up to one piece that locks by itself. It returns false,
// with the game advanced, when there is neither until the given time.
func (c *cursor) step(inputs []Input, until time.Duration) bool {
	due := c.played < len(inputs) && inputs[c.played].At <= until
	if due {
		until = inputs[c.played].At
	}
	drop, locked := c.game.Advance(until)
	switch {
	case locked:
		c.at = c.game.Now()
	case due:
		drop, locked = inputs[c.played].Apply(&c.game)
		c.at, c.played = until, c.played+1
	default:
		c.at, c.locked = until, false
		return false
	}
	if locked {
		c.lastDrop, c.lockedAt = drop, c.at
	}
	c.steps, c.locked = c.steps+1, locked
	return true
}
