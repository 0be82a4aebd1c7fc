package engine

// LastMove says how a piece came to its place, as far as spins depend on it.
type LastMove uint8

// The ways for a piece to have moved.
const (
	Shifted          LastMove = iota // it spawned, fell or moved sideways
	Turned                           // it turned, with or without a kick
	TurnedByLastKick                 // it made a quarter turn by the last of the five kicks
)

// Spin is the kind of T-spin that a drop is.
type Spin uint8

// The kinds of spin.
const (
	NoSpin Spin = iota
	MiniSpin
	FullSpin
)

// corners are those of a T's box, clockwise. A T with facing f points between corners f and f+1.
var corners = [facings]Point{{0, 0}, {2, 0}, {2, 2}, {0, 2}}

// SpinOf classifies a piece that is about to lock. A T that turned last spins if
// three corners of its box are blocked. The spin is a mini if the open corner is
// beside the T's point, unless the turn took the last kick.
func (r *Rules) SpinOf(s *Stack, p Piece, last LastMove) Spin {
	if p.Kind != T || last == Shifted || r.Spin == [5]int{} {
		return NoSpin
	}
	open, openInFront := 0, false
	for i := range uint8(facings) {
		c := corners[(p.facing+i)%facings]
		if !s.blocked(int(p.x)+c.X, int(p.y)+c.Y) {
			open++
			openInFront = openInFront || i < 2
		}
	}
	switch {
	case open > 1:
		return NoSpin
	case openInFront && last != TurnedByLastKick && r.Mini != [5]int{}:
		return MiniSpin
	default:
		return FullSpin
	}
}
