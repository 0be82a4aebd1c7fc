package bot

import (
	"math/bits"

	"github.com/lolgrid/lolgrid/engine"
)

// turns lists the ways to turn a new piece, starting with not at all.
var turns = [...][]engine.Action{{}, {engine.TurnRight}, {engine.TurnLeft}, {engine.TurnHalf}}

// move is the keys that aim one piece, and where they leave it.
type move struct {
	hold  bool
	turn  uint8 // an index into turns
	side  engine.Action
	steps uint8
	piece engine.Piece
}

func (m move) appendKeys(keys []engine.Action) []engine.Action {
	if m.hold {
		keys = append(keys, engine.Hold)
	}
	keys = append(keys, turns[m.turn]...)
	for range m.steps {
		keys = append(keys, m.side)
	}
	return keys
}

// aim is a move, with the underside of its piece.
type aim struct {
	move
	left, width uint8
	underside   [4]int8 // from the left, how far each column ends above the piece's bottom
	hollow      int8    // the sum of those
}

func aimOf(m move) aim {
	const absent = 2 * engine.Height // no column reaches it
	cells := m.piece.Cells()
	left := min(cells[0].X, cells[1].X, cells[2].X, cells[3].X)
	a := aim{move: m, left: uint8(left), underside: [4]int8{absent, absent, absent, absent}}
	for _, cell := range cells {
		x := cell.X - left
		a.width, a.underside[x] = max(a.width, uint8(x+1)), min(a.underside[x], int8(m.piece.Bottom()-cell.Y))
	}
	for _, rows := range a.underside[:a.width] {
		a.hollow += rows
	}
	return a
}

// skyline is a stack seen from above.
type skyline struct {
	heights [engine.Width + 3]int // with room for a piece's absent columns
	sums    [engine.Width + 1]int // of the heights left of each column
}

func skylineOf(stack *engine.Stack) (s skyline) {
	for x, column := range stack {
		s.heights[x] = bits.Len32(column)
		s.sums[x+1] = s.sums[x] + s.heights[x]
	}
	return s
}

// rest tells how high a piece would lie, and how many cells it would leave empty below it.
func (s *skyline) rest(a *aim) (altitude, gaps int) {
	h, u := (*[4]int)(s.heights[a.left:]), &a.underside
	altitude = max(h[0]-int(u[0]), h[1]-int(u[1]), h[2]-int(u[2]), h[3]-int(u[3]))
	return altitude, altitude*int(a.width) + int(a.hollow) - (s.sums[a.left+a.width] - s.sums[a.left])
}

// topRows are those in which a new piece turns and steps.
const topRows = 4

// openAims are the aims of each new piece while the top rows are empty.
var openAims = func() (all [engine.Penalty][]aim) {
	for kind := engine.I; kind < engine.Penalty; kind++ {
		all[kind] = appendAims(nil, &engine.Stack{}, engine.Spawn(kind))
	}
	return all
}()

// aimsFor lists the places that a turn and steps to one side can reach. It may use spare.
func aimsFor(stack *engine.Stack, piece engine.Piece, spare []aim) []aim {
	if piece == engine.Spawn(piece.Kind) && stack.Height() <= engine.Height-topRows {
		return openAims[piece.Kind]
	}
	return appendAims(spare, stack, piece)
}

func appendAims(aims []aim, stack *engine.Stack, piece engine.Piece) []aim {
	for turn, keys := range turns[:outlines(piece.Kind)] {
		for _, side := range [...]engine.Action{engine.Left, engine.Right} {
			m, moved := move{turn: uint8(turn), side: side, piece: piece}, true
			for _, key := range keys {
				m.piece, _ = stack.Move(m.piece, key)
			}
			for ; moved; m.steps++ {
				if m.steps > 0 || side == engine.Left {
					aims = append(aims, aimOf(m))
				}
				m.piece, moved = stack.Move(m.piece, side)
			}
		}
	}
	return aims
}

// outlines returns how many different shapes the turns of a piece have.
func outlines(kind engine.Cell) int {
	switch kind {
	case engine.O:
		return 1
	case engine.I, engine.S, engine.Z:
		return 2
	default:
		return len(turns)
	}
}
