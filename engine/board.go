// Package engine holds the rules of the game: board, pieces, gravity and attack.
//
// A game is a pure function of its [Setup] and its timed inputs. The rules use
// whole numbers only, so a game plays out the same on every machine.
package engine

import "math/bits"

// The size of the board in cells, and how many coming pieces a player sees.
const (
	Width    = 10
	Height   = 20
	Previews = 5
)

// Cell is what fills one square of the board, and so also the kind of a piece.
type Cell uint8

// The seven pieces are in the order that the 2011 generator numbers them.
const (
	Empty Cell = iota
	I
	S
	Z
	J
	L
	T
	O
	Penalty
)

const kinds = int(O)

// Board holds the locked cells, top row first.
type Board [Height][Width]Cell

// Stack returns the board without its colours.
func (b *Board) Stack() Stack {
	var s Stack
	for y := range b {
		for x, cell := range b[y] {
			if cell != Empty {
				s[x] |= rowBit(y)
			}
		}
	}
	return s
}

// place adds a piece and removes the rows it completes (bit y for row y).
// The rows go first, as that may bring cells from above the top into view.
func (b *Board) place(p Piece, rows uint32) {
	for y := range b {
		if rows&(1<<y) != 0 {
			copy(b[1:], b[:y])
			b[0] = [Width]Cell{}
		}
	}
	for _, c := range p.Cells() {
		if c.Y >= 0 && rows&(1<<c.Y) != 0 {
			continue
		}
		if y := c.Y + bits.OnesCount32(rows>>max(c.Y, 0)); y >= 0 {
			b[y][c.X] = p.Kind
		}
	}
}

// raise pushes penalty lines in from below. Whatever passes the top is gone.
func (b *Board) raise(lines, hole int) {
	kept := copy(b[:], b[min(lines, Height):])
	for y := kept; y < Height; y++ {
		for x := range Width {
			b[y][x] = Penalty
		}
		b[y][hole] = Empty
	}
}
