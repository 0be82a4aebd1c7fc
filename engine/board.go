// Package engine holds the rules of the game: modes, board, pieces, gravity and attack.
//
// A game is a pure function of its [Setup] and its timed inputs. The rules use
// whole numbers only, so a game plays out the same on every machine.
package engine

import "slices"

// The size of the board in cells, and how many coming pieces a player sees.
const (
	Width      = 10
	Height     = 20
	HiddenRows = 12 // above the top, under rules that have them; with Height they fill a column of a Stack
	Previews   = 5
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

func (c Cell) isPiece() bool { return c >= I && c <= O }

// Board holds the visible locked cells, top row first.
type Board [Height][Width]Cell

// Stack returns the board without its colours.
func (b *Board) Stack() Stack { return stackOf(b[:]) }

// stackOf returns the stack of rows that end at the floor.
func stackOf(rows [][Width]Cell) (s Stack) {
	for _, row := range rows {
		for x, cell := range row {
			s[x] <<= 1
			if cell != Empty {
				s[x] |= 1
			}
		}
	}
	return s
}

// field holds all the locked cells, top row first: the hidden rows and then the board.
type field [HiddenRows + Height][Width]Cell

func (f *field) visible() Board { return Board(f[HiddenRows:]) }

func (f *field) put(p Piece) {
	for _, c := range p.Cells() {
		if y := HiddenRows + c.Y; y >= 0 {
			f[y][c.X] = p.Kind
		}
	}
}

// clearFullRows removes the full rows and returns how many of them were penalty lines.
func (f *field) clearFullRows() (penaltyLines int) {
	for y := range f {
		if slices.Contains(f[y][:], Empty) {
			continue
		}
		if slices.Contains(f[y][:], Penalty) {
			penaltyLines++
		}
		copy(f[1:], f[:y])
		f[0] = [Width]Cell{}
	}
	return penaltyLines
}

// raise pushes penalty lines in from below. Whatever passes the hidden rows is gone.
func (f *field) raise(lines, hole int) {
	kept := copy(f[:], f[min(lines, len(f)):])
	for y := kept; y < len(f); y++ {
		for x := range Width {
			f[y][x] = Penalty
		}
		f[y][hole] = Empty
	}
}
