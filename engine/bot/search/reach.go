package search

import (
	"math/bits"

	"github.com/lolgrid/lolgrid/engine"
)

// OpenHeight is the highest stack above which a new piece can take every facing in every column.
const OpenHeight = engine.Height - 4

// maxRow is the highest row that the search puts a piece on. It leaves room for the piece's own height.
const maxRow = 27

// places is a set of places for one piece: for each facing and column, a bit for each row.
type places [facings][engine.Width]uint32

// reach finds every place that keys can bring a piece to. It moves a whole column of places at
// a time, which is many times faster than a search that moves one piece.
type reach struct {
	dropsOnly   bool // the piece may only fall straight down
	spins       bool // it matters whether the piece turns into its place
	noHalfTurns bool

	shapes  *[facings]shape
	free    places // the piece fits
	reached places
	turned  places // reached by a turn
	kicked  places // reached by the last kick of a quarter turn
	pending uint64 // bit 16×facing + x: that column has reached places still to move on from
}

// find fills a new reach for a piece that starts at the given place.
func (r *reach) find(stack *engine.Stack, start engine.Piece) {
	r.shapes = &shapes[start.Kind]
	var open places // the piece can fall there from above
	covered := r.fit(stack, &open)

	if start == engine.Spawn(start.Kind) && stack.Height() <= OpenHeight {
		r.reached = open
		if r.dropsOnly || !covered && !r.spins {
			return
		}
		for facing := range r.usedFacings() {
			r.pending |= (1<<(engine.Width+1-r.shapes[facing].width) - 1) << (16 * facing)
		}
	} else {
		p := placeOf(start)
		r.add(p.facing, p.x, 1<<p.y)
	}
	r.flood()
	if r.dropsOnly {
		for facing := range open {
			for x := range open[facing] {
				r.reached[facing][x] &= open[facing][x]
			}
		}
	}
}

func (r *reach) usedFacings() int {
	if r.shapes[0].kind == engine.O {
		return 1
	}
	return facings
}

// fit fills r.free and open, and reports whether the piece fits anywhere under cover.
func (r *reach) fit(stack *engine.Stack, open *places) (covered bool) {
	const rows = 1<<(maxRow+1) - 1
	var underCover uint32
	for facing := range r.usedFacings() {
		s := &r.shapes[facing]
		if s.first != facing {
			r.free[facing], open[facing] = r.free[s.first], open[s.first]
			continue
		}
		c := &s.cells
		for x := range engine.Width + 1 - s.width {
			from := stack[x:]
			blocked := from[c[0].x]>>(c[0].y&3) | from[c[1].x]>>(c[1].y&3) | from[c[2].x]>>(c[2].y&3) | from[c[3].x]>>(c[3].y&3)
			free, above := rows&^blocked, uint32(uint64(rows)&(rows<<bits.Len32(blocked)))
			r.free[facing][x], open[facing][x] = free, above
			underCover |= free &^ above
		}
	}
	return underCover != 0
}

// add marks places as reached, with all that lie below them in the same free run.
func (r *reach) add(facing, x int, rows uint32) {
	free, reached := r.free[facing][x], r.reached[facing][x]
	rows &= free &^ reached
	if rows == 0 {
		return
	}
	for ; rows != 0; rows = rows >> 1 & free &^ reached {
		reached |= rows
	}
	r.reached[facing][x] = reached
	r.pending |= 1 << (16*facing + x)
}

func (r *reach) flood() {
	for r.pending != 0 {
		next := bits.TrailingZeros64(r.pending)
		r.pending &= r.pending - 1
		facing, x := next/16, next%16
		from := r.reached[facing][x]
		if x > 0 {
			r.add(facing, x-1, from)
		}
		if x+1 < engine.Width {
			r.add(facing, x+1, from)
		}
		if r.usedFacings() > 1 {
			for i := range turns[:len(turns)-oneIf(r.noHalfTurns)] {
				r.turn(&r.shapes[facing].turns[i], turns[i] != engine.TurnHalf, x, from)
			}
		}
	}
}

// turn gives each of the places the first kick that fits.
func (r *reach) turn(t *turn, quarter bool, x int, from uint32) {
	for i := 0; i < len(t.kicks) && from != 0; i++ {
		kick := &t.kicks[i]
		toX := x + kick.x
		if toX < 0 || toX >= engine.Width {
			continue
		}
		// A rotation shifts either way. What wraps around falls above maxRow, where nothing fits.
		to := bits.RotateLeft32(from, kick.y) & r.free[t.facing][toX]
		from &^= bits.RotateLeft32(to, -kick.y)
		r.turned[t.facing][toX] |= to
		if quarter && i == len(t.kicks)-1 {
			r.kicked[t.facing][toX] |= to
		}
		if to&^r.reached[t.facing][toX] != 0 {
			r.add(t.facing, toX, to)
		}
	}
}

// resting yields the places where the piece can lock. Facings with the same cells count as the first of them.
func (r *reach) resting(yield func(place) bool) {
	for facing := range r.shapes {
		s := &r.shapes[facing]
		if s.first != facing {
			return
		}
		for x := range engine.Width + 1 - s.width {
			rows := r.reached[facing][x]
			if opposite := facing ^ 2; r.shapes[opposite].first == facing {
				rows |= r.reached[opposite][x]
			}
			for rows &^= r.free[facing][x] << 1; rows != 0; rows &= rows - 1 {
				if !yield(place{s, x, bits.TrailingZeros32(rows)}) {
					return
				}
			}
		}
	}
}

// lastMove returns the way to arrive at a place that makes the best spin.
func (r *reach) lastMove(p place) engine.LastMove {
	switch {
	case r.kicked[p.facing][p.x]>>p.y&1 != 0:
		return engine.TurnedByLastKick
	case r.turned[p.facing][p.x]>>p.y&1 != 0:
		return engine.Turned
	default:
		return engine.Shifted
	}
}
