package engine

import "time"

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

var firstModernRules = Rules{
	Bag:          true,
	Clear:        [5]int{0, 0, 1, 2, 4},
	Spin:         [5]int{0, 2, 4, 6},
	BackToBack:   1,
	Perfect:      10,
	PenaltyDelay: 500 * time.Millisecond,
}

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
