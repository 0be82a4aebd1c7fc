package engine

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"pgregory.net/rapid"
)

// cheeseHoles returns the hole of each penalty line, from the top down.
func cheeseHoles(g *Game) (holes []int) {
	for _, row := range g.Board() {
		if slices.Contains(row[:], Penalty) {
			holes = append(holes, slices.Index(row[:], Empty))
		}
	}
	return holes
}

// dig clears the top penalty line with an upright I, and removes whatever else is above the rest.
func (g *Game) dig() {
	for y := range g.field {
		if !slices.Contains(g.field[y][:], Penalty) {
			g.field[y] = [Width]Cell{}
		}
	}
	g.stack = stackOf(g.field[:])
	g.piece = PieceAt(I, 1, Point{X: cheeseHoles(g)[0] - 2})
	g.Press(HardDrop)
}

func TestCheeseRefills(t *testing.T) {
	g := New(Setup{Mode: Cheese18, PieceSeed: 1, HoleSeed: 2})
	want(t, "at the start", len(cheeseHoles(&g)), 9)
	for _, left := range []int{8, 7, 6, 5, 4, 3, 3, 3} {
		g.dig()
		want(t, "after a clear", len(cheeseHoles(&g)), left)
	}
	g.Press(HardDrop)
	want(t, "after a drop that clears nothing", len(cheeseHoles(&g)), 9)
	g.dig()
	g.dig()
	g.Press(HardDrop)
	want(t, "with 10 of 18 dug", len(cheeseHoles(&g)), 8)
}

func TestCheeseEndsWithItsLastLineAndNeverRepeatsAHole(t *testing.T) {
	for mode, goal := range map[Mode]int{Cheese10: 10, Cheese18: 18, Cheese100: 100} {
		g := New(Setup{Mode: mode, HoleSeed: 3})
		g.Receive(5)         // ignored
		g.stats.Lines = goal // other lines do not count
		for range goal {
			want(t, "state", g.State(), Playing)
			holes := cheeseHoles(&g)
			want(t, "lines with a new hole", len(slices.Compact(slices.Clone(holes))), len(holes))
			g.dig()
		}
		want(t, "state, lines left, incoming", [...]any{g.State(), len(cheeseHoles(&g)), g.Incoming()}, [...]any{Finished, 0, 0})
	}
}

func TestTheScoreOfADrop(t *testing.T) {
	for d, score := range map[Drop]int{
		{}:                                   0,
		{Cleared: 1, Combo: 1}:               100,
		{Cleared: 2, Combo: 2}:               350,
		{Cleared: 3, Combo: 5}:               700,
		{Cleared: 4, Combo: 1}:               800,
		{Spin: true}:                         400,
		{Spin: true, Cleared: 1}:             800,
		{Spin: true, Cleared: 2}:             1200,
		{Spin: true, Cleared: 3}:             1600,
		{Spin: true, Mini: true}:             100,
		{Spin: true, Mini: true, Cleared: 1}: 200,
		{Cleared: 4, Combo: 2, BackToBack: true, Perfect: true}: 1200 + 50 + 3000,
	} {
		want(t, fmt.Sprintf("%+v", d), d.Score(), score)
	}
}

func TestAnUltraWorkedOutByHand(t *testing.T) {
	g := gameWith(Ultra, I, append([]string{"...p......"}, repeat(4, ".ppppppppp")...)...)
	g.wait(2 * time.Second) // gravity's two rows earn nothing
	g.play(TurnRight, WallLeft, SoftDrop, SoftDrop|Repeated, HardDrop)
	const quad = 2*1 + 12*2 + 800
	want(t, "after a quad", g.Stats().Score, quad)

	g.arrange(T, spinDouble...)
	g.play(spinDoubleKeys...)
	want(t, "after a back-to-back T-spin double", g.Stats().Score, quad+17*1+1800+50)
}

func TestAnUltraEndsAfterTwoMinutes(t *testing.T) {
	g := gameWith(Ultra, I)
	g.wait(time.Minute)
	g.clearLines(1) // also takes away the pile that would top out
	g.wait(time.Minute - ms)
	want(t, "state just before", g.State(), Playing)
	want(t, "deadline", g.Deadline(), 2*time.Minute)
	g.wait(time.Hour)
	want(t, "state", g.State(), Finished)
	want(t, "time", g.Now(), 2*time.Minute)

	higher := g.Result()
	higher.Stats.Score++
	want(t, "a higher score is better", higher.Beats(g.Result()) && !g.Result().Beats(higher), true)
}

func TestZenHasGravityOnlyIfWanted(t *testing.T) {
	g := gameWith(Zen, O)
	g.wait(time.Hour)
	want(t, "piece after an hour", g.Piece(), Spawn(O))
	g.Press(SonicDrop)
	g.wait(time.Hour)
	g.Press(Left)
	want(t, "pieces locked by resting", g.Stats().Pieces, 0)

	g.Press(ToggleGravity)
	want(t, "drops in the lock delay", len(g.wait(lockDelay)), 1)
	g.wait(time.Hour)
	want(t, "state after an hour of gravity", g.State(), Playing)
	want(t, "speed", g.Speed(), 1)
}

func TestUndoAndTheGravitySwitchWorkOnlyInZen(t *testing.T) {
	g := gameWith(Sprint, O)
	g.Press(HardDrop)
	before := *g
	g.play(Undo, ToggleGravity)
	want(t, "unchanged", *g == before, true)
}

func TestUndoRetracesAZenGame(t *testing.T) {
	keys := rapid.SampledFrom([]Action{Left, WallLeft, WallRight, SonicDrop, TurnRight, TurnHalf, Hold})
	rapid.Check(t, func(t *rapid.T) {
		source := anyGame(t)
		playAny(t, &source)
		g := New(Setup{Mode: Zen, Start: source.Position()})
		var before []layout
		for range rapid.IntRange(1, 2*MaxUndo).Draw(t, "drops") {
			before = append(before, g.layout)
			g.play(rapid.SliceOfN(keys, 0, 4).Draw(t, "keys")...)
			g.Press(HardDrop)
		}
		before = before[max(len(before)-MaxUndo, 0):]
		for i := len(before) - 1; i >= -1; i-- { // one undo more than there is history for
			g.Press(Undo)
			if g.layout != before[max(i, 0)] || g.State() != Playing {
				t.Fatalf("undo to drop %d gave%s", i, draw(g.Board()))
			}
			checkSound(t, &g)
		}
	})
}

func TestZenPlaysOnFromAnotherGame(t *testing.T) {
	for _, mode := range []Mode{Classic, Modern2} {
		source := gameWith(mode, I)
		source.clearLines(4)
		source.Press(Hold)
		zen := New(Setup{Mode: Zen, Start: source.Position()})
		want(t, "chain", zen.Chain(), Chain{Combo: 1, BackToBack: true})
		for _, key := range []Action{Hold, WallLeft, HardDrop, Hold, WallRight, HardDrop, HardDrop, Left, HardDrop} {
			source.Press(key)
			zen.Press(key)
			want(t, "board", zen.Board(), source.Board())
			want(t, "pieces", [...]any{zen.Piece(), zen.Held(), zen.Next()}, [...]any{source.Piece(), source.Held(), source.Next()})
		}
	}
}

func TestZenKeepsItsLinesAndGravityFromOneSittingToTheNext(t *testing.T) {
	g := New(Setup{Mode: Zen})
	g.Press(ToggleGravity)
	for range 3 {
		g.clearLines(2)
		g = New(Setup{Mode: Zen, Start: g.Position()})
	}
	want(t, "lines in all", g.Position().Lines(), 6)
	want(t, "lines in this sitting", g.Stats().Lines, 0)
	want(t, "speed", g.Speed(), 1)
}

func TestTheDailyUsesTheWholeSeed(t *testing.T) {
	for mode, same := range map[Mode]bool{Sprint: true, Daily: false} {
		a, b := New(Setup{Mode: mode, PieceSeed: 5}), New(Setup{Mode: mode, PieceSeed: 5 + modulus<<10})
		want(t, mode.String()+" deals the same", a.Next() == b.Next(), same)
	}
}
