package engine

import "testing"

func TestTouchingPiecesOfOneKindDifferInShadeOnly(t *testing.T) {
	var f field
	var stack Stack
	for range 3 {
		piece := stack.Landing(Spawn(O))
		stack.place(piece)
		f.put(piece)
	}
	g := Game{layout: layout{field: f}}
	shaded, plain := g.ShadedBoard(), g.Board()
	x := Spawn(O).Cells()[0].X
	for up, want := range []Cell{O, O, O.Shaded(), O.Shaded(), O, O} {
		if y := Height - 1 - up; shaded[y][x] != want || plain[y][x] != O {
			t.Errorf("row %d is drawn as %d and played as %d, want %d and %d", y, shaded[y][x], plain[y][x], want, O)
		}
	}
}
