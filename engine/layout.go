package engine

// layout is the part of a game that does not depend on time: the cells, the
// pieces to come and the totals. Undo restores one, and a [Position] stores one.
type layout struct {
	field field
	stack Stack // the same cells without their colours

	dealer   dealer
	current  Cell // the kind of the falling piece
	held     Cell
	holdUsed bool

	backToBack bool
	stats      Stats
}

func (l *layout) chain() Chain { return Chain{Combo: l.stats.Combo, BackToBack: l.backToBack} }

// spawnPiece returns the current piece at the top, and whether it has room.
func (l *layout) spawnPiece(r *Rules) (Piece, bool) {
	p, fits := r.Spawn(&l.stack, l.current)
	if !fits && r.Zen {
		l.empty()
		return Spawn(l.current), true
	}
	return p, fits
}

func (l *layout) swapHeld() {
	l.current, l.held, l.holdUsed = l.held, l.current, true
	if l.current == Empty {
		l.current = l.dealer.deal()
	}
}

// lockPiece places the piece, counts the drop and deals the next piece.
func (l *layout) lockPiece(r *Rules, p Piece, last LastMove) Drop {
	chain := l.chain()
	d := r.Place(&l.stack, p, last, &chain)
	l.field.put(p)
	if d.Cleared > 0 {
		l.stats.Dug += l.field.clearFullRows()
	}
	if d.LockOut && r.Zen {
		l.empty()
		d.LockOut = false
	}

	l.stats.Combo, l.backToBack = chain.Combo, chain.BackToBack
	l.stats.Pieces++
	l.stats.Lines += d.Cleared
	if r.Scored {
		l.stats.Score += d.Score()
	}
	l.current, l.holdUsed = l.dealer.deal(), false
	return d
}

// raise adds penalty lines, and reports whether the rules allow the new height.
func (l *layout) raise(r *Rules, lines, hole int) bool {
	fits := lines <= r.MaxHeight()-l.stack.Height()
	l.field.raise(lines, hole)
	l.stack = stackOf(l.field[:])
	return fits
}

func (l *layout) empty() { l.field, l.stack = field{}, Stack{} }
