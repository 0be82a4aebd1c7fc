package replay

import (
	"fmt"
	"sort"
	"time"

	"github.com/lolgrid/lolgrid/engine"
)

// A seat is a board's index in the order of the ring.
const (
	MaxSeats = 32
	Nobody   = -1 // stands for a seat where there is none, or it is not known
)

// Input is one key pressed, or one penalty received.
type Input struct {
	At      time.Duration // game time, in whole milliseconds
	Action  engine.Action
	Penalty int // above 0: the lines received, and Action means nothing
	From    int // the seat that sent the penalty, or Nobody
}

// Apply carries out the input on a game that has been advanced to its time.
// If that locks the piece, it returns the drop and true.
func (in Input) Apply(game *engine.Game) (engine.Drop, bool) {
	if in.Penalty > 0 {
		game.Receive(in.Penalty)
		return engine.Drop{}, false
	}
	return game.Press(in.Action)
}

// Track is all it takes to play one board again.
type Track struct {
	Setup  engine.Setup
	Name   string // the player's own text: clean it before it is drawn
	Won    bool
	Length time.Duration // game time at the end
	Inputs []Input       // oldest first
	Standing
}

// Standing is what is known of a board that its inputs cannot tell.
type Standing struct {
	Bot          bool
	Untracked    bool          // the player sent no inputs, so there is no board to show
	Team         int           // 0 for none
	Place        int           // from 1; 0 if the game gave none
	KnockedOutBy int           // a seat, or Nobody
	Added        time.Duration // what a referee added to a timed result that arrived late
}

// Between returns the inputs from one moment up to and including another.
func (t Track) Between(from, to time.Duration) []Input {
	first := sort.Search(len(t.Inputs), func(i int) bool { return t.Inputs[i].At >= from })
	rest := t.Inputs[first:]
	return rest[:sort.Search(len(rest), func(i int) bool { return rest[i].At > to })]
}

// check says why a track cannot be stored or played, if it cannot.
func (t Track) check() error {
	if err := t.Setup.Check(); err != nil {
		return fmt.Errorf("%w: %w", errInvalid, err)
	}
	switch {
	case t.Length > maxLength || t.Added > maxLength:
		return errTooLong
	case t.Length < 0 || t.Added < 0:
		return fmt.Errorf("%w: it ends before it starts", errInvalid)
	case t.Team < 0 || t.Team > MaxSeats || t.Place < 0 || t.Place > MaxSeats || !isSeatOrNobody(t.KnockedOutBy):
		return fmt.Errorf("%w: a player has an impossible team, place or attacker", errInvalid)
	}
	return checkInputs(t.Inputs)
}

func checkInputs(inputs []Input) error {
	var last time.Duration
	for i, in := range inputs {
		switch {
		case in.At > maxLength:
			return errTooLong
		case in.At < last || in.At%time.Millisecond != 0:
			return fmt.Errorf("%w: input %d has an impossible time", errInvalid, i+1)
		case !in.Action.Valid() || in.Penalty < 0 || in.Penalty > maxPenalty || !isSeatOrNobody(in.From):
			return fmt.Errorf("%w: input %d is neither a key nor a penalty", errInvalid, i+1)
		}
		last = in.At
	}
	return nil
}

func isSeatOrNobody(seat int) bool { return seat >= Nobody && seat < MaxSeats }
