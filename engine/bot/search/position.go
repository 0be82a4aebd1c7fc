package search

import (
	"math/bits"
	"slices"

	"github.com/lolgrid/lolgrid/engine"
)

// Position is what a player sees when they choose a move.
type Position struct {
	Rules   engine.Rules
	Stack   engine.Stack
	Piece   engine.Piece // the falling piece
	Held    engine.Cell
	CanHold bool
	Next    []engine.Cell // soonest first
	Dealt   int           // pieces so far, the last of Next included
	Chain   engine.Chain

	NoHalfTurns bool // other programs' games may lack that key

	PenaltyRows int // how many rows at the bottom of the stack are penalty lines
	Incoming    int // penalty lines in the queue
	Grace       int // drops before any of those can land
}

// PositionOf returns the position of a game that goes on.
func PositionOf(g *engine.Game) Position {
	next, board := g.Next(), g.Board()
	return Position{
		Rules: g.Mode().Rules(), Stack: g.Stack(), Piece: g.Piece(), Held: g.Held(), CanHold: g.CanHold(),
		Next: next[:], Chain: g.Chain(), PenaltyRows: penaltyRows(&board), Incoming: g.Incoming(),
		Dealt: g.Stats().Pieces + oneIf(g.Held() != engine.Empty) + 1 + len(next),
	}
}

// Dug returns how many of the penalty lines at the bottom of a stack a drop cleared.
func Dug(d engine.Drop, penaltyRows int) int {
	return bits.OnesCount32(d.Rows >> (engine.Height - penaltyRows))
}

func penaltyRows(board *engine.Board) (rows int) {
	for rows < engine.Height && slices.Contains(board[engine.Height-1-rows][:], engine.Penalty) {
		rows++
	}
	return rows
}

// maxDepth is the most moves in a plan: the falling piece and the previews.
const maxDepth = 1 + engine.Previews

// queue is the pieces that come, one for each move.
type queue struct {
	pieces [maxDepth]engine.Cell
	length int
}

// state is a position without what all plans of one search share.
//
// A move plays either the next piece of the queue or the reserve, and the other becomes the reserve.
// The reserve is the held piece. While nothing is held it is the falling piece, which gives the same choices.
type state struct {
	stack      engine.Stack
	reserve    engine.Cell
	combo      uint8
	backToBack bool

	penaltyRows, incoming, grace uint8
	landed                       uint8 // penalty lines that are not in the stack, as their holes are unknown
}

// maxIncoming is enough lines to end any game. It keeps the sums of a state within their bytes.
const maxIncoming = 64

func (p *Position) split() (state, queue) {
	s := state{
		stack: p.Stack, reserve: p.Held, combo: uint8(min(p.Chain.Combo, 100)), backToBack: p.Chain.BackToBack,
		penaltyRows: uint8(p.PenaltyRows), incoming: uint8(min(p.Incoming, maxIncoming)),
	}
	if s.incoming > 0 {
		s.grace = uint8(min(p.Grace, maxDepth))
	}
	var q queue
	if p.Held == engine.Empty {
		s.reserve = p.Piece.Kind
	} else {
		q.pieces[0], q.length = p.Piece.Kind, 1
	}
	q.length += copy(q.pieces[q.length:], p.Next)
	return s, q
}

// outcome is what one move did.
type outcome struct {
	row, cleared, attack int
	dug                  int  // penalty lines among those cleared
	dugOut               bool // none is left
	backToBack           bool
}

// play locks a resting piece, and reports whether the game goes on.
func (s *state) play(rules *engine.Rules, p place, last engine.LastMove, o *outcome) bool {
	before := s.stack
	for i, cells := range p.columns[:p.width] {
		s.stack[p.x+i] |= cells << (p.y & 31)
	}
	c := &s.stack
	full := c[0] & c[1] & c[2] & c[3] & c[4] & c[5] & c[6] & c[7] & c[8] & c[9]
	*o = outcome{row: p.y}
	if full == 0 {
		s.combo = 0
		if s.grace == 0 {
			s.landed, s.incoming = s.landed+s.incoming, 0
		}
	} else {
		s.stack = before
		s.clear(rules, p.piece(), last, full, o)
	}
	o.dugOut = s.penaltyRows == 0
	if s.grace > 0 {
		s.grace--
	}
	return p.y+int(s.landed) < engine.Height && s.survives(rules)
}

// clear has the engine lock and score a piece that completes some rows.
func (s *state) clear(rules *engine.Rules, piece engine.Piece, last engine.LastMove, full uint32, o *outcome) {
	chain := engine.Chain{Combo: int(s.combo), BackToBack: s.backToBack}
	drop := rules.Place(&s.stack, piece, last, &chain)
	drop.Perfect = drop.Perfect && s.landed == 0
	o.cleared, o.attack, o.dug = drop.Cleared, rules.Attack(drop), bits.OnesCount32(full&(1<<s.penaltyRows-1))
	o.backToBack = drop.BackToBack && !drop.Mini
	s.combo, s.backToBack = uint8(chain.Combo), chain.BackToBack
	s.penaltyRows -= uint8(o.dug)
	s.incoming -= min(s.incoming, uint8(o.attack))
	if s.incoming == 0 {
		s.grace = 0
	}
}

// survives reports whether the stack is within its bounds, with room for any new piece.
func (s *state) survives(rules *engine.Rules) bool {
	c := &s.stack
	middle := c[3] | c[4] | c[5] | c[6]
	peak := bits.Len32(middle|c[0]|c[1]|c[2]|c[7]|c[8]|c[9]) + int(s.landed)
	if peak <= engine.Height-2 {
		return true
	}
	room := engine.Height - 2
	if rules.HiddenRows {
		room = engine.Height
	}
	return peak <= min(rules.MaxHeight(), maxRow) && bits.Len32(middle)+int(s.landed) <= room
}

// apply plays a move, with next as the piece that the queue gives for it.
func (s *state) apply(rules *engine.Rules, move Move, next engine.Cell, o *outcome) bool {
	if move.Piece.Kind == s.reserve {
		s.reserve = next
	}
	return s.play(rules, placeOf(move.Piece), move.lastMove(), o)
}
