package engine

// MaxUndo is how many drops in a row can be undone.
const MaxUndo = 50

// history holds an earlier layout and the drops since then. Undo plays all but
// the last of them again, which takes far less room than a layout for each.
type history struct {
	base  layout
	drops [MaxUndo]placement
	size  int
}

type placement struct {
	piece    Piece
	last     LastMove
	holdUsed bool
}

func (h *history) record(r *Rules, p placement) {
	if h.size == MaxUndo {
		h.drops[0].redo(r, &h.base)
		h.size = copy(h.drops[:], h.drops[1:])
	}
	h.drops[h.size] = p
	h.size++
}

// undo forgets the last drop, if there is one, and returns the layout before it.
func (h *history) undo(r *Rules) layout {
	h.size = max(h.size-1, 0)
	l := h.base
	for _, p := range h.drops[:h.size] {
		p.redo(r, &l)
	}
	return l
}

// redo changes the layout as the game did. It spawns each piece, because a blocked spawn empties the board.
func (p placement) redo(r *Rules, l *layout) {
	if p.holdUsed && !l.holdUsed {
		l.swapHeld()
		l.spawnPiece(r)
	}
	l.stats.Sent += r.Attack(l.lockPiece(r, p.piece, p.last))
	l.spawnPiece(r)
}
