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

// kinds is the number of different pieces.
const kinds = int(O)

func (c Cell) isPiece() bool { return c >= I && c <= O }

// Shaded returns the second shade of a piece's cell, which tells it from a piece of
// the same kind that it touches. Only [Game.ShadedBoard] has such cells.
func (c Cell) Shaded() Cell { return c + Penalty }

// Unshaded returns a cell without its shade.
func (c Cell) Unshaded() Cell {
	if c > Penalty {
		return c - Penalty
	}
	return c
}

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

func (f *field) visible() (b Board) {
	for y := range b {
		for x, cell := range &f[HiddenRows+y] {
			b[y][x] = cell.Unshaded()
		}
	}
	return b
}

// ShadedBoard is [Game.Board] for drawing: see [Cell.Shaded]. The rules ignore shades.
func (g *Game) ShadedBoard() Board { return Board(g.field[HiddenRows:]) }

// put locks a piece, in the shade that fewer of the cells around it have.
func (f *field) put(p Piece) {
	cell := p.Kind
	if f.touching(p, cell) > f.touching(p, cell.Shaded()) {
		cell = cell.Shaded()
	}
	for _, c := range p.Cells() {
		if y := HiddenRows + c.Y; y >= 0 {
			f[y][c.X] = cell
		}
	}
}

// touching counts the sides of a piece's cells that touch such a cell.
func (f *field) touching(p Piece, cell Cell) (sides int) {
	for _, c := range p.Cells() {
		for _, next := range [...]Point{{c.X - 1, c.Y}, {c.X + 1, c.Y}, {c.X, c.Y - 1}, {c.X, c.Y + 1}} {
			if y := HiddenRows + next.Y; y >= 0 && y < len(f) && next.X >= 0 && next.X < Width && f[y][next.X] == cell {
				sides++
			}
		}
	}
	return sides
}

// shades returns the shaded cells, with bit y of a column for row y.
func (f *field) shades() (columns [Width]uint32) {
	for y := range f {
		for x, cell := range f[y] {
			if cell > Penalty {
				columns[x] |= 1 << y
			}
		}
	}
	return columns
}

// shade puts back what shades returned.
func (f *field) shade(columns [Width]uint32) {
	for y := range f {
		for x, cell := range f[y] {
			if cell.isPiece() && columns[x]&(1<<y) != 0 {
				f[y][x] = cell.Shaded()
			}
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
