package engine

import (
	"strconv"
	"time"
)

// Mode names a set of rules. Replays store these numbers.
type Mode uint8

// The modes.
const (
	Classic Mode = iota
	Modern
	Sprint
	Marathon
)

// Rules is everything that differs between modes.
type Rules struct {
	Bag          bool          // deal shuffled sets of seven, not the 2011 order
	Goal         int           // lines that finish the game; 0 for no end
	Clear        [5]int        // attack, by lines cleared
	Spin         [5]int        // the same for a T-spin; all 0 if spins do not count
	BackToBack   int           // added to a quad or spin when the last clear was one too
	Perfect      int           // attack for emptying the board, in place of Clear or Spin
	PenaltyDelay time.Duration // how long a penalty waits before it can land
}

var attack2011 = [5]int{0, 0, 1, 2, 3}

var modes = [...]struct {
	name  string
	rules Rules
}{
	Classic: {"classic", Rules{Clear: attack2011}},
	Modern: {"modern", Rules{
		Bag:          true,
		Clear:        [5]int{0, 0, 1, 2, 4},
		Spin:         [5]int{0, 2, 4, 6},
		BackToBack:   1,
		Perfect:      10,
		PenaltyDelay: 500 * time.Millisecond,
	}},
	Sprint:   {"sprint", Rules{Bag: true, Goal: 40, Clear: attack2011}},
	Marathon: {"marathon", Rules{Clear: attack2011}},
}

// Valid reports whether m is one of the modes.
func (m Mode) Valid() bool { return int(m) < len(modes) }

func (m Mode) String() string {
	if !m.Valid() {
		return "mode " + strconv.Itoa(int(m))
	}
	return modes[m].name
}

// Rules returns the rules of a valid mode.
func (m Mode) Rules() Rules { return modes[m].rules }

// Attack returns the lines that a drop is worth, before any go to defence.
func (r *Rules) Attack(d Drop) int {
	lines := r.Clear[d.Cleared]
	switch {
	case d.Perfect:
		lines = r.Perfect
	case d.Spin:
		lines = r.Spin[d.Cleared]
	}
	if d.BackToBack {
		lines += r.BackToBack
	}
	return lines + d.Combo/2
}
