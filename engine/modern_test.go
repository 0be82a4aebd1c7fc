package engine

import (
	"fmt"
	"slices"
	"testing"
)

// A T that lies flat against the left wall and turns right kicks into the corner: a mini single.
var (
	miniSingle     = []string{".ppppppppp"}
	miniSingleKeys = []Action{WallLeft, SonicDrop, TurnRight, HardDrop}

	spinDouble     = []string{"pppp......", "ppp...pppp", "pppp.ppppp"}
	spinDoubleKeys = []Action{TurnRight, SonicDrop, TurnRight, HardDrop}
)

func TestAMiniSingleSendsNothingAndKeepsBackToBack(t *testing.T) {
	old := gameWith(Modern, T, miniSingle...).play(miniSingleKeys...)
	want(t, "sent under the first modern rules", old.Sent, 2)

	g := gameWith(Modern2, T, miniSingle...)
	d := g.play(miniSingleKeys...)
	want(t, "drop", d, Drop{Piece: d.Piece, Rows: 1 << 19, Cleared: 1, Combo: 1, Spin: true, Mini: true})
	g.clearLines(0)
	want(t, "the quad after it", g.clearLines(4).Sent, 5)
}

func TestWhichSpinsAreMinis(t *testing.T) {
	rules := Modern2.Rules()
	board := boardOf("p.........", "..........", "p.p.......") // the top right corner is open
	stack := board.Stack()
	for facing, spin := range []Spin{MiniSpin, MiniSpin, FullSpin, FullSpin} {
		p := PieceAt(T, facing, Point{0, Height - 3})
		want(t, fmt.Sprint("facing ", facing), rules.SpinOf(&stack, p, Turned), spin)
		want(t, "by the last kick", rules.SpinOf(&stack, p, TurnedByLastKick), FullSpin)
		want(t, "with no turn", rules.SpinOf(&stack, p, Shifted), NoSpin)
	}
}

func TestTheLastKickMakesAFullSpin(t *testing.T) {
	g := gameWith(Modern2, T, "pp........", "p.........", "p.pppppppp", "p..ppppppp", "p..ppppppp")
	d := g.play(SonicDrop, WallLeft, TurnRight, HardDrop)
	want(t, "cleared, mini, sent", [...]any{d.Cleared, d.Mini, d.Sent}, [...]any{2, false, 4})
}

func TestTheComboTable(t *testing.T) {
	g := gameWith(Modern2, I)
	for i, sent := range []int{0, 0, 1, 1, 2, 2, 3, 3, 4, 4, 4, 5, 5, 5, 5} {
		want(t, fmt.Sprint("single ", i+1), g.clearLines(1).Sent, sent)
	}
}

func TestAPerfectClearSendsTenInAll(t *testing.T) {
	for mode, sent := range map[Mode]int{Modern: 12, Modern2: 10} {
		g := gameWith(mode, I)
		g.clearLines(4)
		g.clearLines(4)
		g.arrange(I, repeat(4, ".ppppppppp")...)
		want(t, mode.Info().Wire, g.play(TurnRight, WallLeft, HardDrop).Sent, sent)
	}
}

func TestTurningAnORestartsTheLockDelayALimitedNumberOfTimes(t *testing.T) {
	g := gameWith(Modern2, O)
	g.Press(SonicDrop)
	for range maxResets + 1 {
		g.wait(400 * ms)
		g.Press(TurnLeft)
	}
	want(t, "deadline", g.Deadline(), maxResets*400*ms+lockDelay)
}

func TestLosingWithHiddenRows(t *testing.T) {
	for name, c := range map[string]struct {
		rows    []string
		penalty int
		keys    []Action
		state   State
	}{
		"a column of 17 and 4 lines":    {repeat(17, "p........."), 4, []Action{WallRight}, Playing},
		"pushed to the last hidden row": {repeat(28, "p........."), 4, []Action{WallRight}, Playing},
		"pushed out of the hidden rows": {repeat(29, "p........."), 4, []Action{WallRight}, ToppedOut},
		"locked partly above the top":   {repeat(19, "....ppp..."), 0, []Action{Right, Right}, Playing},
		"locked wholly above the top":   {repeat(20, "....ppp..."), 0, []Action{Right, Right}, ToppedOut},
		"a spawn two rows up":           {repeat(18, "....pp...."), 2, []Action{WallRight}, Playing},
		"a blocked spawn":               {repeat(18, "....pp...."), 3, []Action{WallRight}, ToppedOut},
	} {
		g := gameWith(Modern2, O, c.rows...)
		g.Receive(c.penalty)
		g.wait(499 * ms)
		g.play(c.keys...)
		g.wait(ms)
		g.Press(HardDrop)
		want(t, name+": pieces", g.Stats().Pieces, 1)
		want(t, name, g.State(), c.state)
	}
}

func TestHiddenCellsComeBackIntoView(t *testing.T) {
	column := repeat(Height-4, "s.........")
	g := gameWith(Modern2, I, slices.Concat(repeat(4, "z........."), column, repeat(4, "ppppppppp."))...)
	want(t, "cleared", g.play(TurnRight, WallRight, HardDrop).Cleared, 4)
	wantBoard(t, g, append(repeat(4, "z........."), column...)...)
}

func TestPlaceCountsAClearInTheHiddenRows(t *testing.T) {
	rules, f := Modern2.Rules(), fieldOf(append([]string{"pppp..pppp"}, repeat(Height, "pppp..ppp.")...)...)
	stack, chain := stackOf(f[:]), Chain{Combo: 2, BackToBack: true}
	d := rules.Place(&stack, PieceAt(O, 0, Point{3, -1}), Shifted, &chain)
	want(t, "drop", d, Drop{Piece: d.Piece, Cleared: 1, Combo: 3})
	want(t, "chain", chain, Chain{Combo: 3})
	want(t, "height", stack.Height(), Height)
}

func TestIncomingByCountsOnlyPenaltiesThatHaveWaited(t *testing.T) {
	g := gameWith(Modern2, O)
	g.Receive(1)
	g.wait(100 * ms)
	g.Receive(2)
	want(t, "lines", [...]int{g.IncomingBy(499 * ms), g.IncomingBy(500 * ms), g.IncomingBy(600 * ms)}, [...]int{0, 1, 3})
}
