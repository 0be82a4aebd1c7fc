package engine

import (
	"flag"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"pgregory.net/rapid"
)

// The properties have a fixed seed, unless -rapid.seed gives another.
func init() { _ = flag.Set("rapid.seed", "2011") }

// anyGame draws a game at any speed, on a ragged board.
func anyGame(t *rapid.T) Game {
	g := New(Setup{
		Mode:      rapid.SampledFrom(Modes()).Draw(t, "mode"),
		PieceSeed: rapid.Int().Draw(t, "pieces"),
		HoleSeed:  rapid.Uint64().Draw(t, "holes"),
	})
	g.stats.Lines = rapid.SampledFrom([]int{0, 30, 300, 700, 5000}).Draw(t, "lines")
	g.empty()
	for y := Height - rapid.IntRange(0, Height-2).Draw(t, "height"); y < Height; y++ {
		gaps := rapid.IntRange(1, 1<<Width-1).Draw(t, "gaps")
		for x := range Width {
			if gaps>>x&1 == 0 {
				g.field[HiddenRows+y][(x+4)%Width] = Penalty
			}
		}
	}
	g.stack = stackOf(g.field[:])
	g.spawn()
	if g.rules.Zen {
		g.history.base = g.layout
	}
	return g
}

func TestAnyInputKeepsAGameSound(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		g := anyGame(t)
		for range 200 {
			g.wait(time.Duration(rapid.IntRange(0, 600).Draw(t, "wait")) * ms)
			g.Press(Action(rapid.IntRange(0, int(ToggleGravity)).Draw(t, "key")))
			if rapid.IntRange(0, 40).Draw(t, "attack") == 40 {
				g.Receive(rapid.IntRange(1, 25).Draw(t, "penalty"))
			}
			if s := g.Stats(); s.Received != s.Cancelled+s.Landed+g.Incoming() {
				t.Fatalf("lines lost: %+v with %d incoming", s, g.Incoming())
			}
			if g.Deadline() != Never && g.Deadline()%ms != 0 {
				t.Fatalf("deadline %v", g.Deadline())
			}
			checkSound(t, &g)
		}
	})
}

func checkSound(t *rapid.T, g *Game) {
	switch {
	case g.State() != Playing:
	case g.stack != stackOf(g.field[:]):
		t.Fatalf("stack %v differs from the board%s", g.stack, draw(g.Board()))
	case !g.stack.Fits(g.Piece()) || !g.stack.Fits(g.Ghost()) || g.stack.Fits(g.Ghost().shifted(0, 1)):
		t.Fatalf("piece %+v or its ghost is misplaced on%s", g.piece, draw(g.Board()))
	case g.Deadline() <= g.Now():
		t.Fatalf("deadline %v at %v", g.Deadline(), g.Now())
	}
}

func TestSlicingTimeChangesNothing(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		whole := anyGame(t)
		sliced := whole
		for range 30 {
			var total time.Duration
			var drops []Drop
			for _, span := range rapid.SliceOfN(rapid.Int64Range(0, 1e9), 0, 5).Draw(t, "slices") {
				total += time.Duration(span)
				drops = append(drops, sliced.wait(time.Duration(span))...)
			}
			if !slices.Equal(whole.wait(total), drops) || whole != sliced {
				t.Fatalf("the games differ at %v", whole.Now())
			}
			key := Action(rapid.IntRange(0, int(ToggleGravity)).Draw(t, "key"))
			whole.Press(key)
			sliced.Press(key)
		}
	})
}

func TestNoPatternOfKeysKeepsAPieceAliveForEver(t *testing.T) {
	// Each row can cost a full set of resets, and each reset a kick two cells up.
	const bound = 2 * Height * (maxResets + 1) * (lockDelay + 2*time.Second)
	keys := rapid.SampledFrom([]Action{Left, Right, WallLeft, WallRight, SoftDrop, TurnRight, TurnLeft, TurnHalf, Hold})
	rapid.Check(t, func(t *rapid.T) {
		g := anyGame(t)
		first := g.spawns
		pattern := rapid.SliceOfN(keys, 1, 6).Draw(t, "pattern")
		pause := time.Duration(rapid.IntRange(20, 999).Draw(t, "pause")) * ms
		for g.gravity && g.State() == Playing && g.spawns <= first+1 { // a hold makes one spawn
			if g.Now() > bound {
				t.Fatalf("no lock after %v", g.Now())
			}
			g.play(pattern...)
			g.wait(pause)
		}
	})
}

// step is one random moment of play, in a game that starts again when it ends.
func step(g *Game, chance *rand.PCG) {
	if g.State() != Playing {
		*g = New(Setup{Mode: Modern, PieceSeed: pick(chance, modulus)})
	}
	g.Advance(g.Now() + 200*ms)
	g.Press(Action(pick(chance, int(Hold)+1)))
	if pick(chance, 50) == 0 {
		g.Receive(2)
	}
}

func TestAStepAllocatesNothing(t *testing.T) {
	g, chance := New(Setup{}), rand.NewPCG(1, 2)
	r := Repeater{Handling: DefaultHandling}
	r.Hold(0, Left)
	want(t, "allocations", testing.AllocsPerRun(10, func() { // over ten runs, so that the runtime's own rounds away
		for range 5000 {
			step(&g, chance)
			r.Due(g.Now(), &g)
		}
	}), 0)
}

func BenchmarkStep(b *testing.B) {
	g, chance := New(Setup{}), rand.NewPCG(1, 2)
	b.ReportAllocs()
	for b.Loop() {
		step(&g, chance)
	}
}
