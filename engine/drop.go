package engine

import "math/bits"

// Drop tells what came of locking one piece.
type Drop struct {
	Piece   Piece  // where it locked
	Rows    uint32 // bit y: visible row y was cleared
	Cleared int    // how many rows were cleared, hidden ones included
	Combo   int    // drops in a row that cleared lines, this one included
	LockOut bool   // the piece locked too high, which ends the game

	// These are set only under rules that reward them. A mini is a spin too.
	Spin, Mini, BackToBack, Perfect bool

	// The rest is set by a Game, and not by [Rules.Place].
	Sent      int  // penalty lines for starboard
	Cancelled int  // queued penalty lines that the attack removed first
	Landed    int  // queued penalty lines added to the board
	Faults    int  // keys beyond the fewest that reach the place
	Returned  bool // the piece came back for its faults; only Piece and Faults are set
}

// Chain is what one drop passes on to the next.
type Chain struct {
	Combo      int  // drops in a row that cleared lines
	BackToBack bool // the last clear was a quad or a spin
}

// Place locks a resting piece into the stack, moves the chain on, and describes
// the drop. It allocates nothing: a game and a bot's search both call it.
func (r *Rules) Place(s *Stack, p Piece, last LastMove, chain *Chain) Drop {
	spin := r.SpinOf(s, p, last)
	full := s.place(p)
	d := r.Classify(bits.OnesCount32(full), spin, full != 0 && *s == Stack{}, chain)
	d.Piece, d.Rows = p, visibleRows(full)
	if r.HiddenRows {
		d.LockOut = p.Bottom() < 0
	} else {
		d.LockOut = s.Height() > Height
	}
	return d
}

// Classify is the part of [Rules.Place] that needs no stack.
// Emptied says that the clear left no cell on the board.
func (r *Rules) Classify(cleared int, spin Spin, emptied bool, chain *Chain) Drop {
	d := Drop{Cleared: cleared, Spin: spin != NoSpin, Mini: spin == MiniSpin}
	if cleared == 0 {
		chain.Combo = 0
		return d
	}
	difficult := cleared == 4 || d.Spin
	d.Combo = chain.Combo + 1
	d.Perfect = r.Perfect > 0 && emptied
	d.BackToBack = r.BackToBack > 0 && difficult && chain.BackToBack
	*chain = Chain{Combo: d.Combo, BackToBack: difficult}
	return d
}

// comboAttack is what the 1st, 2nd, 3rd… clear in a row adds. The last entry holds from there on.
var comboAttack = [...]int{1: 0, 0, 1, 1, 2, 2, 3, 3, 4, 4, 4, 5}

// Attack returns the lines that a drop is worth, before any go to defence.
func (r *Rules) Attack(d Drop) int {
	lines := r.Clear[d.Cleared]
	switch {
	case d.Perfect && r.FlatPerfect:
		return r.Perfect
	case d.Perfect:
		lines = r.Perfect
	case d.Mini:
		lines = r.Mini[d.Cleared]
	case d.Spin:
		lines = r.Spin[d.Cleared]
	}
	if d.BackToBack {
		lines += r.BackToBack
	}
	if r.ComboTable {
		return lines + comboAttack[min(d.Combo, len(comboAttack)-1)]
	}
	return lines + d.Combo/2
}
