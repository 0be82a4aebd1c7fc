package engine

import (
	"fmt"
	"slices"
	"testing"
)

func TestTheFewestKeysWorkedOutByHand(t *testing.T) {
	for _, c := range []struct {
		kind   Cell
		facing int
		left   int // the box at the left wall
		keys   []int
	}{
		{O, 0, -1, []int{1, 2, 2, 1, 0, 1, 2, 2, 1}},
		{T, 0, 0, []int{1, 2, 1, 0, 1, 2, 2, 1}},
		{T, 2, 0, []int{2, 3, 2, 1, 2, 3, 3, 2}},
		{I, 0, 0, []int{1, 2, 1, 0, 1, 2, 1}},
		{I, 1, -2, []int{2, 2, 2, 2, 1, 1, 2, 2, 2, 2}},
		{S, 1, -1, []int{2, 2, 2, 1, 1, 2, 3, 2, 2}},
	} {
		for column, keys := range c.keys {
			p := PieceAt(c.kind, c.facing, Point{c.left + column, 10})
			want(t, fmt.Sprintf("%c facing %d in column %d", letters[c.kind], c.facing, column), len(ShortestKeys(p)), keys)
		}
	}
}

func TestTheShortestKeysReachEveryPlaceWithNoFault(t *testing.T) {
	var empty Stack
	for kind := I; kind <= O; kind++ {
		for i := range facings * (Width + 2) {
			p := PieceAt(kind, i%facings, Point{X: i/facings - 2})
			if !empty.Fits(p) {
				continue
			}
			var placed field
			placed.put(empty.Landing(p))
			g := gameWith(Finesse, kind)
			g.play(append(ShortestKeys(p), HardDrop)...)
			want(t, "board", draw(g.Board()), draw(placed.visible()))
		}
	}
}

func TestFaults(t *testing.T) {
	const heldLeft = Left | Repeated
	for name, c := range map[string]struct {
		kind   Cell
		rows   []string
		keys   []Action
		faults int
	}{
		"taps to the wall":   {O, nil, []Action{Left, Left, Left, Left}, 3},
		"a held key":         {O, nil, []Action{Left, heldLeft, heldLeft, heldLeft}, 0},
		"an instant repeat":  {O, nil, []Action{Left, WallLeft | Repeated, Right}, 0},
		"there and back":     {T, nil, []Action{Left, Right}, 2},
		"blocked keys":       {O, nil, slices.Repeat([]Action{WallLeft}, 100), maxCountedKeys - 1},
		"turning an O":       {O, nil, []Action{TurnLeft}, 1},
		"soft drops":         {T, nil, []Action{SoftDrop, SoftDrop}, 0},
		"keys before a hold": {T, nil, []Action{Left, Right, Hold}, 0},
		"a tuck":             {O, []string{"pp........", "..........", ".........."}, []Action{SonicDrop, Left, Left, Left, Left}, 0},
		"a spin":             {T, miniSingle, []Action{Left, Left, Left, SonicDrop, TurnRight}, 0},
	} {
		d := gameWith(Modern2, c.kind, c.rows...).play(append(c.keys, HardDrop)...)
		want(t, name, d.Faults, c.faults)
	}
}

func TestInFinesseAPieceWithFaultsComesBack(t *testing.T) {
	g := gameWith(Finesse, O)
	before := g.layout
	d := g.play(Left, Left, Left, Left, HardDrop)
	want(t, "drop", d, Drop{Piece: PieceAt(O, 0, Point{-1, Height - 2}), Faults: 3, Returned: true})
	want(t, "unchanged", g.layout == before && g.Piece() == Spawn(O), true)
	g.play(WallLeft, HardDrop)
	wantBoard(t, g, "oo........", "oo........")
}
