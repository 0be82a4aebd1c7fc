package engine

import "math/bits"

// Stack says which cells are filled: one word a column, with bit 0 on the floor.
// Pieces move against it, in a game and in a bot's search alike.
type Stack [Width]uint32

// altitude counts rows from the floor.
func altitude(y int) uint { return uint(Height - 1 - y) }

func rowBit(y int) uint32 { return 1 << altitude(y) }

// Height returns the number of rows up to the highest filled cell.
func (s *Stack) Height() int {
	var filled uint32
	for _, column := range s {
		filled |= column
	}
	return bits.Len32(filled)
}

// Fits reports whether p is clear of the walls, the floor and every filled cell.
// The space above the top is open.
func (s *Stack) Fits(p Piece) bool {
	for _, c := range p.shape() {
		if s.blocked(int(p.x)+c.X, int(p.y)+c.Y) {
			return false
		}
	}
	return true
}

func (s *Stack) blocked(x, y int) bool {
	return x < 0 || x >= Width || y >= Height || s[x]&rowBit(y) != 0
}

// Move returns where an action takes p, and whether that is anywhere new.
func (s *Stack) Move(p Piece, a Action) (Piece, bool) {
	to, _ := s.Step(p, a)
	return to, to != p
}

// Step returns where an action takes p, and what kind of move that is.
// A piece that cannot move stays where it is, and then the kind means nothing.
func (s *Stack) Step(p Piece, a Action) (Piece, LastMove) {
	switch a.Base() {
	case Left:
		return s.slid(p, -1, 1), Shifted
	case Right:
		return s.slid(p, 1, 1), Shifted
	case WallLeft:
		return s.slid(p, -1, Width), Shifted
	case WallRight:
		return s.slid(p, 1, Width), Shifted
	case SoftDrop:
		return p.shifted(0, min(1, s.gap(p))), Shifted
	case SonicDrop, HardDrop:
		return s.Landing(p), Shifted
	case TurnRight, TurnLeft, TurnHalf:
		return s.turned(p, a)
	default:
		return p, Shifted
	}
}

func (s *Stack) slid(p Piece, dx, limit int) Piece {
	for ; limit > 0 && s.Fits(p.shifted(dx, 0)); limit-- {
		p = p.shifted(dx, 0)
	}
	return p
}

// Landing returns where p comes to rest if it falls straight down.
func (s *Stack) Landing(p Piece) Piece { return p.shifted(0, s.gap(p)) }

// gap returns how many cells p can fall.
func (s *Stack) gap(p Piece) int {
	gap := 2 * Height
	for _, c := range p.shape() {
		y := int(p.y) + c.Y
		below := s[int(p.x)+c.X] & (rowBit(y) - 1)
		gap = min(gap, int(altitude(y))-bits.Len32(below))
	}
	return gap
}

// Place fills the cells of p, removes the rows it completes and returns
// the visible ones: bit y for row y. [Rules.Place] also says what the drop is worth.
func (s *Stack) Place(p Piece) (rows uint32) { return visibleRows(s.place(p)) }

// visibleRows turns a set of rows counted from the floor into one counted from the top.
func visibleRows(fromFloor uint32) uint32 { return bits.Reverse32(fromFloor) >> HiddenRows }

// place is Place, but returns all the rows, with bit 0 on the floor.
func (s *Stack) place(p Piece) (rows uint32) {
	for _, c := range p.shape() {
		s[int(p.x)+c.X] |= rowBit(int(p.y) + c.Y)
	}
	full := ^uint32(0)
	for _, column := range s {
		full &= column
	}
	rows = full
	for full != 0 {
		below := uint32(1)<<(bits.Len32(full)-1) - 1
		for x, column := range s {
			s[x] = column&below | column>>1&^below
		}
		full &= below
	}
	return rows
}
