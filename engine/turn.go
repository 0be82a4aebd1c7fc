package engine

// kicks are the shifts that a turn tries, in order, for each facing.
// As in the published tables of the Super Rotation System, Y points up.
type kicks [facings][5]Point

// These two tables are for clockwise turns, by the facing the turn starts from.
// The way back tries the same shifts, negated.
var (
	quarterKicks = kicks{
		{{0, 0}, {-1, 0}, {-1, 1}, {0, -2}, {-1, -2}},
		{{0, 0}, {1, 0}, {1, -1}, {0, 2}, {1, 2}},
		{{0, 0}, {1, 0}, {1, 1}, {0, -2}, {1, -2}},
		{{0, 0}, {-1, 0}, {-1, -1}, {0, 2}, {-1, 2}},
	}
	quarterKicksI = kicks{
		{{0, 0}, {-2, 0}, {1, 0}, {-2, -1}, {1, 2}},
		{{0, 0}, {-1, 0}, {2, 0}, {-1, 2}, {2, -1}},
		{{0, 0}, {2, 0}, {-1, 0}, {2, 1}, {-1, -2}},
		{{0, 0}, {1, 0}, {-2, 0}, {1, -2}, {-2, 1}},
	}
)

// The Super Rotation System has no half turns, so this table is our own. The first kick keeps the piece in the rows and
// columns it covers, so it flips on a floor or at a wall; the rest reach one cell further.
var halfKicks = kicks{
	{{0, 0}, {0, 1}, {1, 1}, {-1, 1}, {0, -1}},
	{{0, 0}, {1, 0}, {1, 1}, {0, 1}, {-1, 0}},
	{{0, 0}, {0, -1}, {-1, -1}, {1, -1}, {0, 1}},
	{{0, 0}, {-1, 0}, {-1, 1}, {0, 1}, {1, 0}},
}

// Kicks returns the facing that a turn leads to, and the shifts of the piece's
// box that it tries in order, with Y growing downwards. It does not apply to an O.
func Kicks(kind Cell, facing int, turn Action) (to int, shifts [5]Point) {
	table := &quarterKicks
	if kind == I {
		table = &quarterKicksI
	}
	sign := 1
	switch turn {
	case TurnLeft:
		to = (facing + 3) % facings
		shifts, sign = table[to], -1
	case TurnHalf:
		to, shifts = (facing+2)%facings, halfKicks[facing]
	default:
		to, shifts = (facing+1)%facings, table[facing]
	}
	for i, kick := range shifts {
		shifts[i] = Point{sign * kick.X, -sign * kick.Y}
	}
	return to, shifts
}

// turned returns p after the first kick that fits, or p itself if none does.
func (s *Stack) turned(p Piece, turn Action) (Piece, LastMove) {
	if p.Kind == O {
		return p, Turned
	}
	facing, shifts := Kicks(p.Kind, p.Facing(), turn)
	for i, shift := range shifts {
		to := PieceAt(p.Kind, facing, p.Box()).shifted(shift.X, shift.Y)
		if !s.Fits(to) {
			continue
		}
		if i == len(shifts)-1 && turn != TurnHalf {
			return to, TurnedByLastKick
		}
		return to, Turned
	}
	return p, Turned
}
