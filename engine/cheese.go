package engine

import "math/rand/v2"

// How many penalty lines a cheese game keeps on the board.
const (
	cheeseLines           = 9
	cheeseLinesAfterClear = 3
)

// cheese deals the penalty lines of a cheese game.
type cheese struct {
	dealt int
	hole  int // of the newest line
}

// refill adds lines until the board has the wanted number, or all the lines of the goal
// are dealt. It reports whether the rules allow the new height.
func (c *cheese) refill(r *Rules, l *layout, holes *rand.PCG, wanted int) bool {
	for c.dealt < min(r.Goal, l.stats.Dug+wanted) {
		if c.dealt == 0 {
			c.hole = pick(holes, Width)
		} else {
			c.hole = (c.hole + 1 + pick(holes, Width-1)) % Width
		}
		c.dealt++
		if !l.raise(r, 1, c.hole) {
			return false
		}
	}
	return true
}
