package engine

import "testing"

func TestPiecesSpawnInTheTopTwoRows(t *testing.T) {
	for kind, rows := range map[Cell][2]string{
		I: {"..........", "...iiii..."},
		S: {"....ss....", "...ss....."},
		Z: {"...zz.....", "....zz...."},
		J: {"...j......", "...jjj...."},
		L: {".....l....", "...lll...."},
		T: {"....t.....", "...ttt...."},
		O: {"....oo....", "....oo...."},
	} {
		var f field
		f.put(Spawn(kind))
		want(t, "spawn", draw(f.visible()), draw(boardOf(append(rows[:], repeat(Height-2, "..........")...)...)))
	}
}

func TestKicks(t *testing.T) {
	for name, c := range map[string]struct {
		kind          Cell
		before, after []string
		keys          []Action
	}{
		"T off the left wall": {
			kind: T, keys: []Action{TurnRight, WallLeft, TurnLeft},
			after: []string{".t........", "ttt......."},
		},
		"I off the right wall": {
			kind: I, keys: []Action{TurnRight, WallRight, TurnRight},
			after: []string{"......iiii"},
		},
		"I up from the floor": {
			kind: I, keys: []Action{SonicDrop, TurnRight},
			after: repeat(4, "......i..."),
		},
		"half turn on the floor": {
			kind: L, keys: []Action{SonicDrop, TurnHalf},
			after: []string{"...lll....", "...l......"},
		},
		"half turn at the wall": {
			kind: T, keys: []Action{TurnRight, WallLeft, TurnHalf},
			after: []string{".t........", "tt........", ".t........"},
		},
		"no room to turn": {
			kind: I, keys: []Action{TurnRight, SonicDrop, TurnRight, TurnLeft},
			before: repeat(8, ".pppp.pppp"),
			after:  append(repeat(4, ".pppp.pppp"), repeat(4, ".ppppipppp")...),
		},
	} {
		t.Run(name, func(t *testing.T) {
			g := gameWith(Classic, c.kind, c.before...)
			g.play(c.keys...)
			g.Press(HardDrop)
			wantBoard(t, g, c.after...)
		})
	}
}

// The system is also published as offsets: a kick is the offset of the old
// facing less that of the new, relative to the first such difference.
func TestKickTablesMatchThePublishedOffsets(t *testing.T) {
	for table, offsets := range map[*kicks]kicks{
		&quarterKicks: {
			{},
			{{0, 0}, {1, 0}, {1, -1}, {0, 2}, {1, 2}},
			{},
			{{0, 0}, {-1, 0}, {-1, -1}, {0, 2}, {-1, 2}},
		},
		&quarterKicksI: {
			{{0, 0}, {-1, 0}, {2, 0}, {-1, 0}, {2, 0}},
			{{-1, 0}, {0, 0}, {0, 0}, {0, 1}, {0, -2}},
			{{-1, 1}, {1, 1}, {-2, 1}, {1, 0}, {-2, 0}},
			{{0, 1}, {0, 1}, {0, 1}, {0, -1}, {0, 2}},
		},
	} {
		for facing, tries := range table {
			from, to := offsets[facing], offsets[(facing+1)%facings]
			for i, kick := range tries {
				want(t, "kick", kick, Point{from[i].X - to[i].X - from[0].X + to[0].X, from[i].Y - to[i].Y - from[0].Y + to[0].Y})
			}
		}
	}
}

func TestTurningAtTheSpawnNeverEndsTheGame(t *testing.T) {
	for kind := I; kind < O; kind++ {
		for _, turn := range []Action{TurnRight, TurnLeft, TurnHalf} {
			g := gameWith(Classic, kind, repeat(Height-2, ".ppppppppp")...)
			g.Press(turn)
			if g.State() != Playing || g.Piece() == Spawn(kind) || !g.stack.Fits(g.Piece()) {
				t.Errorf("%c, turn %d: state %d, piece %+v", letters[kind], turn, g.State(), g.Piece())
			}
		}
	}
}
