package engine

import (
	"fmt"
	"testing"
)

func TestClearingRowsThatAreApart(t *testing.T) {
	g := gameWith(Classic, I, ".sssssssss", ".z.zzzzzzz", ".jjjjjjjjj", ".ll.llllll")
	d := g.play(TurnRight, WallLeft, HardDrop)
	want(t, "drop", d, Drop{Piece: d.Piece, Rows: 1<<16 | 1<<18, Cleared: 2, Combo: 1, Sent: 1})
	wantBoard(t, g, "iz.zzzzzzz", "ill.llllll")
}

func TestAttackOverACombo(t *testing.T) {
	for _, c := range []struct {
		mode        Mode
		lines, sent []int
	}{
		{Classic, []int{1, 1, 1, 1, 0, 1}, []int{0, 1, 1, 2, 0, 0}},
		{Classic, []int{2, 0, 3, 0, 4, 4}, []int{1, 0, 2, 0, 3, 4}},
		{Modern, []int{1, 0, 2, 0, 3, 0, 4}, []int{0, 0, 1, 0, 2, 0, 4}},
		{Modern, []int{4, 0, 4, 4, 0, 1, 0, 4}, []int{4, 0, 5, 6, 0, 0, 0, 4}},
	} {
		g := gameWith(c.mode, I)
		for i, lines := range c.lines {
			want(t, fmt.Sprint(c.mode, c.lines[:i+1]), g.clearLines(lines).Sent, c.sent[i])
		}
	}
}

func TestSpins(t *testing.T) {
	single := []string{"pppp......", "ppp...ppp.", "pppp.ppppp"}
	triple := []string{"pp........", "p.........", "p.pppppppp", "p..ppppppp", "p.pppppppp"}
	for name, c := range map[string]struct {
		mode Mode
		rows []string
		keys []Action
		spin bool
		sent int
	}{
		"single":             {Modern, single, spinDoubleKeys, true, 2},
		"double":             {Modern, spinDouble, spinDoubleKeys, true, 4},
		"triple":             {Modern, triple, []Action{SonicDrop, WallLeft, TurnRight, HardDrop}, true, 6},
		"under classic":      {Classic, spinDouble, spinDoubleKeys, false, 1},
		"two corners":        {Modern, spinDouble[1:], spinDoubleKeys, false, 10},
		"fell after turning": {Modern, spinDouble, []Action{TurnRight, HardDrop}, false, 0},
	} {
		d := gameWith(c.mode, T, c.rows...).play(c.keys...)
		want(t, name+": spin", d.Spin, c.spin)
		want(t, name+": sent", d.Sent, c.sent)
	}

	g := gameWith(Modern, I)
	g.clearLines(4)
	g.clearLines(0)
	g.arrange(T, spinDouble...)
	want(t, "a spin after a quad", g.play(spinDoubleKeys...).Sent, 5)
}

func TestPerfectClear(t *testing.T) {
	for mode, sent := range map[Mode]int{Classic: 0, Modern: 10} {
		d := gameWith(mode, I, "ppp....ppp").play(HardDrop)
		want(t, mode.String(), d, Drop{Piece: d.Piece, Rows: 1 << 19, Cleared: 1, Combo: 1, Sent: sent, Perfect: mode == Modern})
	}
}

func TestDefenceCancelsTheOldestFirst(t *testing.T) {
	g := gameWith(Classic, I)
	g.Receive(2)
	g.Receive(3)
	d := g.clearLines(4)
	want(t, "cancelled, sent, landed", [...]int{d.Cancelled, d.Sent, d.Landed}, [...]int{3, 0, 0})
	want(t, "penalties left", g.queue.size, 1)
	d = g.clearLines(4)
	want(t, "cancelled, sent, landed", [...]int{d.Cancelled, d.Sent, d.Landed}, [...]int{2, 2, 0})
}

func TestPenaltiesLandOldestFirstWithOneHoleEach(t *testing.T) {
	g := gameWith(Classic, O)
	holes := g.holes
	row := func() string {
		hole := pick(&holes, Width)
		return "ppppppppp"[:hole] + "." + "ppppppppp"[hole:]
	}
	first, second := row(), row()
	g.Receive(3)
	g.Receive(0)
	g.Receive(-1)
	g.Receive(2)
	want(t, "landed", g.play(HardDrop).Landed, 5)
	wantBoard(t, g, "....oo....", "....oo....", first, first, first, second, second)
}

func TestModernPenaltiesWait(t *testing.T) {
	g := gameWith(Modern, O)
	g.Receive(1)
	g.wait(499 * ms)
	g.Receive(2)
	want(t, "landed at 499 ms", g.play(HardDrop).Landed, 0)
	g.wait(ms)
	want(t, "landed at 500 ms", g.play(HardDrop).Landed, 1)
	want(t, "cancelled while waiting", g.clearLines(3).Cancelled, 2)
}

func TestAFullQueueLosesNoLine(t *testing.T) {
	g := gameWith(Classic, O)
	for range 1000 {
		g.Receive(999)
	}
	want(t, "incoming", g.Incoming(), 999_000)
	g.Press(HardDrop)
	want(t, "state", g.State(), ToppedOut)
	want(t, "landed and incoming", g.Stats().Landed+g.Incoming(), 999_000)
}

func TestLosing(t *testing.T) {
	for name, c := range map[string]struct {
		kind    Cell
		rows    []string
		penalty int
		keys    []Action
		state   State
	}{
		"no room to spawn":          {O, repeat(18, "....pp...."), 0, nil, ToppedOut},
		"a drop up to the top":      {O, repeat(18, "pp........"), 0, []Action{WallLeft}, Playing},
		"a drop above the top":      {I, repeat(18, ".ppppppp.p"), 0, []Action{TurnRight}, ToppedOut},
		"a penalty up to the top":   {O, nil, 18, []Action{WallLeft}, Playing},
		"a penalty above the top":   {O, nil, 19, []Action{WallLeft}, ToppedOut},
		"a penalty under the spawn": {O, nil, 17, nil, ToppedOut},
	} {
		g := gameWith(Classic, c.kind, c.rows...)
		g.Receive(c.penalty)
		g.play(append(c.keys, HardDrop)...)
		want(t, name, g.State(), c.state)
	}
}

func TestAClearBringsCellsDownFromAboveTheTop(t *testing.T) {
	base := repeat(17, "p.........")
	g := gameWith(Classic, I)
	g.field = fieldOf(append([]string{".ppppppppp", ".ppppppppp", ".ppppppppp"}, base...)...)
	g.stack = stackOf(g.field[:])
	g.piece = Piece{Kind: I, x: -2, y: -1, facing: 1}
	want(t, "rows", g.play(HardDrop).Rows, 0b111)
	want(t, "state", g.State(), Playing)
	wantBoard(t, g, append([]string{"i........."}, base...)...)
}

func TestASprintEndsAtFortyLines(t *testing.T) {
	for mode, state := range map[Mode]State{Sprint: Finished, Marathon: Playing} {
		g := gameWith(mode, I)
		for range 13 {
			g.clearLines(3)
		}
		want(t, "state at 39 lines", g.State(), Playing)
		g.clearLines(1)
		want(t, "state at 40 lines", g.State(), state)
	}
}

func TestAnEndedGameStandsStill(t *testing.T) {
	g := New(Setup{})
	for g.State() == Playing {
		g.Advance(Never)
	}
	ended := g
	g.play(Hold, Left, TurnRight, HardDrop)
	g.Advance(Never)
	want(t, "unchanged", g == ended, true)
	want(t, "deadline", g.Deadline(), Never)
}

func TestAHandicapSparesItsShareOfSmallAttacksToo(t *testing.T) {
	g := New(Setup{Mode: Modern, Handicap: 30})
	for range 10 {
		g.Receive(1)
	}
	want(t, "of ten single lines", g.Incoming(), 7)
	g.Receive(10)
	want(t, "and of ten at once", g.Incoming(), 14)
}
