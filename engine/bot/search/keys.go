package search

import (
	"slices"

	"github.com/lolgrid/lolgrid/engine"
)

// moveKeys are the keys that move a piece, in the order that they are preferred.
var moveKeys = [...]engine.Action{
	engine.TurnRight, engine.TurnLeft, engine.TurnHalf, engine.WallLeft, engine.WallRight,
	engine.Left, engine.Right, engine.SonicDrop, engine.SoftDrop,
}

// step is a place that a breadth-first search came to, and how.
type step struct {
	piece engine.Piece
	key   engine.Action
	from  int16 // the index of the step before
}

// AppendKeys appends the fewest keys after which a hard drop
// makes the move. It reports false, and appends nothing, if no keys can.
func (p *Position) AppendKeys(keys []engine.Action, move Move) ([]engine.Action, bool) {
	start, ok := p.startFor(move.Piece.Kind)
	if !ok {
		return keys, false
	}
	steps, ok := p.findSteps(make([]step, 0, 256), start, move)
	if !ok {
		return keys, false
	}
	if move.Piece.Kind != p.Piece.Kind {
		keys = append(keys, engine.Hold)
	}
	first := len(keys)
	for at := len(steps) - 1; at > 0; at = int(steps[at].from) {
		keys = append(keys, steps[at].key)
	}
	slices.Reverse(keys[first:])
	return keys, true
}

// startFor returns the falling piece, or the one that hold brings, if it is of that kind.
func (p *Position) startFor(kind engine.Cell) (engine.Piece, bool) {
	byHold := p.Held
	if byHold == engine.Empty && len(p.Next) > 0 {
		byHold = p.Next[0]
	}
	switch {
	case kind == p.Piece.Kind:
		return p.Piece, true
	case kind == byHold && p.CanHold:
		return p.Rules.Spawn(&p.Stack, kind)
	default:
		return engine.Piece{}, false
	}
}

// findSteps searches by the engine's own moves. The last step that it returns makes the move.
func (p *Position) findSteps(steps []step, start engine.Piece, move Move) ([]step, bool) {
	makesMove := func(piece engine.Piece, last engine.LastMove) bool {
		landed := p.Stack.Landing(piece)
		if landed != piece {
			last = engine.Shifted
		}
		return sameCells(landed, move.Piece) && p.Rules.SpinOf(&p.Stack, landed, last) == move.Spin
	}
	var seen places
	visit := func(piece engine.Piece) (first bool) {
		at := placeOf(piece)
		first = at.y <= maxRow && seen[at.facing][at.x]>>at.y&1 == 0
		seen[at.facing][at.x] |= 1 << at.y
		return first
	}

	visit(start)
	steps = append(steps, step{piece: start})
	if makesMove(start, engine.Shifted) {
		return steps, true
	}
	for from := 0; from < len(steps); from++ {
		for _, key := range moveKeys {
			to, last := p.Stack.Step(steps[from].piece, key)
			if to == steps[from].piece || key == engine.TurnHalf && p.NoHalfTurns {
				continue
			}
			first := visit(to)
			// Only for a T does it matter how it comes to a place.
			if (first || to.Kind == engine.T) && makesMove(to, last) {
				return append(steps, step{to, key, int16(from)}), true
			}
			if first {
				steps = append(steps, step{to, key, int16(from)})
			}
		}
	}
	return steps, false
}

// Moves lists every place that keys can bring the falling piece to, each with its best spin.
func (p *Position) Moves() (moves []Move) {
	r := reach{spins: true, noHalfTurns: p.NoHalfTurns}
	r.find(&p.Stack, p.Piece)
	for place := range r.resting {
		piece := place.piece()
		moves = append(moves, Move{piece, p.Rules.SpinOf(&p.Stack, piece, r.lastMove(place))})
	}
	return moves
}
