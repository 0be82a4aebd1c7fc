package search

import "github.com/lolgrid/lolgrid/engine"

// Move is where a piece locks. A kind other than the falling piece's is reached by hold.
type Move struct {
	Piece engine.Piece
	Spin  engine.Spin
}

// MoveOf returns the move that made a drop.
func MoveOf(d engine.Drop) Move {
	switch {
	case d.Mini:
		return Move{d.Piece, engine.MiniSpin}
	case d.Spin:
		return Move{d.Piece, engine.FullSpin}
	default:
		return Move{d.Piece, engine.NoSpin}
	}
}

// Same reports whether two moves have the same effect, whatever their pieces face.
func (m Move) Same(other Move) bool { return m.Spin == other.Spin && sameCells(m.Piece, other.Piece) }

// Play locks the move's piece into a stack.
func (m Move) Play(rules *engine.Rules, stack *engine.Stack, chain *engine.Chain) engine.Drop {
	return rules.Place(stack, m.Piece, m.lastMove(), chain)
}

// lastMove returns a way to arrive that makes the move's spin.
func (m Move) lastMove() engine.LastMove {
	return [...]engine.LastMove{engine.NoSpin: engine.Shifted, engine.MiniSpin: engine.Turned, engine.FullSpin: engine.TurnedByLastKick}[m.Spin]
}
