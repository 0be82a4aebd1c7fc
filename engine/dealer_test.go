package engine

import (
	"fmt"
	"slices"
	"testing"
)

func order(seed int, bag bool, count int) (pieces string) {
	d := newDealer(seed, &Rules{Bag: bag})
	for range count {
		pieces += string(letters[d.deal()])
	}
	return pieces
}

func TestThe2011PieceOrders(t *testing.T) {
	for seed, pieces := range map[int]string{
		1:          "zslzoztzjtisjl",
		42:         "osjzitjtzlotti",
		12345:      "ijzzsllzlzisio",
		32002:      "ltzlilsljsotjz",
		0:          "zslzoztzjtisjl",
		32003:      "zslzoztzjtisjl",
		32003 + 42: "osjzitjtzlotti",
		-1:         "ltzlilsljsotjz",
	} {
		want(t, fmt.Sprint("seed ", seed), order(seed, false, len(pieces)), pieces)
	}
}

func TestEveryBagHoldsEachPieceOnce(t *testing.T) {
	bags := map[string]bool{}
	for bag := range slices.Chunk([]byte(order(42, true, 100*kinds)), kinds) {
		bags[string(bag)] = true
		slices.Sort(bag)
		want(t, "sorted bag", string(bag), "ijlostz")
	}
	if len(bags) < 90 {
		t.Errorf("only %d different orders in 100 bags", len(bags))
	}
}

func TestPenaltiesNeverShiftTheOrder(t *testing.T) {
	for _, mode := range []Mode{Classic, Modern} {
		calm, attacked := New(Setup{Mode: mode, PieceSeed: 42, HoleSeed: 1}), New(Setup{Mode: mode, PieceSeed: 42, HoleSeed: 2})
		for range 4 {
			attacked.Receive(1)
			attacked.wait(500 * ms)
			calm.Press(HardDrop)
			attacked.Press(HardDrop)
		}
		want(t, "landed", attacked.Stats().Landed, 4)
		want(t, "previews", attacked.Next(), calm.Next())
	}
}

func TestHold(t *testing.T) {
	g := New(Setup{PieceSeed: 1})
	want(t, "previews", g.Next(), [...]Cell{S, L, Z, O, Z})
	g.play(Left, TurnRight, Hold, Hold)
	want(t, "piece after the first hold", g.Piece(), Spawn(S))
	want(t, "held", g.Held(), Z)
	want(t, "can hold again", g.CanHold(), false)
	g.play(HardDrop, Hold)
	want(t, "piece after a swap", g.Piece(), Spawn(Z))
	want(t, "held", g.Held(), L)
	want(t, "previews", g.Next(), [...]Cell{Z, O, Z, T, Z})
}
