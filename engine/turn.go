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

// The system has no half turns. Their first kick keeps the piece in the rows and
// columns it covers, so it flips on a floor or at a wall; the rest reach one cell further.
var halfKicks = kicks{
	{{0, 0}, {0, 1}, {1, 1}, {-1, 1}, {0, -1}},
	{{0, 0}, {1, 0}, {1, 1}, {0, 1}, {-1, 0}},
	{{0, 0}, {0, -1}, {-1, -1}, {1, -1}, {0, 1}},
	{{0, 0}, {-1, 0}, {-1, 1}, {0, 1}, {1, 0}},
}

// turned returns p after the first kick that fits, or p itself if none does.
func (s *Stack) turned(p Piece, turn Action) Piece {
	if p.Kind == O {
		return p
	}
	table := &quarterKicks
	if p.Kind == I {
		table = &quarterKicksI
	}
	to := p
	tries, sign := &table[p.facing], 1
	switch turn {
	case TurnLeft:
		to.facing = (p.facing + 3) % facings
		tries, sign = &table[to.facing], -1
	case TurnHalf:
		to.facing = (p.facing + 2) % facings
		tries = &halfKicks[p.facing]
	default:
		to.facing = (p.facing + 1) % facings
	}
	for _, kick := range tries {
		if kicked := to.shifted(sign*kick.X, -sign*kick.Y); s.Fits(kicked) {
			return kicked
		}
	}
	return p
}

// wedged reports whether p is a T with three of the four corners of its box filled.
func (s *Stack) wedged(p Piece) bool {
	corners := 0
	for _, c := range [...]Point{{0, 0}, {2, 0}, {0, 2}, {2, 2}} {
		if s.blocked(int(p.x)+c.X, int(p.y)+c.Y) {
			corners++
		}
	}
	return p.Kind == T && corners >= 3
}
