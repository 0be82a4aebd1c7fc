package search

import (
	"math/bits"

	"github.com/lolgrid/lolgrid/engine"
)

const facings = 4

var turns = [...]engine.Action{engine.TurnRight, engine.TurnLeft, engine.TurnHalf}

// shape is a piece in one facing. The search places it by its leftmost column x
// and its lowest row y, counted from the floor like the bits of an [engine.Stack].
type shape struct {
	kind      engine.Cell
	facing    int
	width     int
	columns   [4]uint32 // from the left
	underside [4]int    // the lowest row of each of those
	cells     [4]struct{ x, y uint8 }
	corner    engine.Point // of the piece at x = 0, y = 0, in the engine's terms
	first     int          // the first facing with the same cells
	turns     [len(turns)]turn
}

// turn is the engine's kicks for one turn, in the search's terms.
type turn struct {
	facing int
	kicks  [5]struct{ x, y int }
}

var shapes = func() (all [engine.Penalty][facings]shape) {
	for kind := engine.I; kind <= engine.O; kind++ {
		s := &all[kind]
		for facing := range s {
			s[facing] = newShape(kind, facing)
			for s[s[facing].first].columns != s[facing].columns {
				s[facing].first++
			}
		}
		for facing := range s {
			for i, key := range turns {
				to, shifts := engine.Kicks(kind, facing, key)
				t := &s[facing].turns[i]
				t.facing = to
				for k, shift := range shifts {
					t.kicks[k].x = s[facing].corner.X + shift.X - s[to].corner.X
					t.kicks[k].y = s[to].corner.Y - s[facing].corner.Y - shift.Y
				}
			}
		}
	}
	return all
}()

func newShape(kind engine.Cell, facing int) shape {
	piece := engine.PieceAt(kind, facing, engine.Point{})
	cells := piece.Cells()
	left, bottom := min(cells[0].X, cells[1].X, cells[2].X, cells[3].X), piece.Bottom()
	s := shape{kind: kind, facing: facing, corner: engine.Point{X: -left, Y: engine.Height - 1 - bottom}}
	for i, cell := range cells {
		x, y := cell.X-left, bottom-cell.Y
		s.columns[x] |= 1 << y
		s.cells[i].x, s.cells[i].y = uint8(x), uint8(y)
		s.width = max(s.width, x+1)
	}
	for x, cells := range s.columns[:s.width] {
		s.underside[x] = bits.TrailingZeros32(cells)
	}
	return s
}

// place is a piece in the search's terms.
type place struct {
	*shape
	x, y int
}

func placeOf(p engine.Piece) place {
	s := &shapes[p.Kind][p.Facing()]
	return place{s, p.Box().X - s.corner.X, s.corner.Y - p.Box().Y}
}

func (p place) piece() engine.Piece {
	return engine.PieceAt(p.kind, p.facing, engine.Point{X: p.corner.X + p.x, Y: p.corner.Y - p.y})
}

// heights holds the height of each column, with two columns of wall on either side.
type heights [2 + engine.Width + 2]int

func heightsOf(stack *engine.Stack) heights {
	h := heights{0: maxRow, 1: maxRow, 2 + engine.Width: maxRow, 3 + engine.Width: maxRow}
	for x, column := range stack {
		h[2+x] = bits.Len32(column)
	}
	return h
}

// gaps counts the empty cells that the piece newly covers, and reports
// whether one of them could be the corner of a slot for a T.
func (p place) gaps(h *heights) (gaps int, roof bool) {
	for i, underside := range p.underside[:p.width] {
		x := 2 + p.x + i
		gap := max(p.y+underside-h[x], 0)
		gaps += gap
		if gap == 1 {
			roof = roof || i == 0 && h[x-1] < h[x] && h[x-2] == h[x] || i == p.width-1 && h[x+1] < h[x] && h[x+2] == h[x]
		}
	}
	return gaps, roof
}

// clears reports whether the piece completes a row.
func (p place) clears(stack *engine.Stack) bool {
	full := ^uint32(0)
	for x, column := range stack {
		if i := uint(x - p.x); i < uint(len(p.columns)) {
			column |= p.columns[i] << (p.y & 31)
		}
		full &= column
	}
	return full != 0
}

// sameCells reports whether two pieces are of one kind and cover the same cells, whatever they face.
func sameCells(a, b engine.Piece) bool {
	p, q := placeOf(a), placeOf(b)
	return p.kind == q.kind && p.first == q.first && p.x == q.x && p.y == q.y
}
