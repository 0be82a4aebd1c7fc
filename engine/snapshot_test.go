package engine

import (
	"testing"
	"time"

	"pgregory.net/rapid"
)

// playAny makes some random inputs on whole milliseconds.
func playAny(t *rapid.T, g *Game) {
	for range rapid.IntRange(0, 60).Draw(t, "inputs") {
		g.wait(time.Duration(rapid.IntRange(0, 600).Draw(t, "wait")) * ms)
		g.Press(Action(rapid.IntRange(0, int(ToggleGravity)).Draw(t, "key")))
		g.Receive(rapid.IntRange(-20, 3).Draw(t, "penalty"))
	}
}

// damage changes a few bytes, and may cut the data short.
func damage(t *rapid.T, data []byte) []byte {
	for range rapid.IntRange(1, 3).Draw(t, "changes") {
		data[rapid.IntRange(0, len(data)-1).Draw(t, "index")] = rapid.Byte().Draw(t, "byte")
	}
	return data[:min(len(data), rapid.SampledFrom([]int{1000, 1000, 1000, 0, 20, 70, 150}).Draw(t, "size"))]
}

func TestASnapshotIsExact(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		g := anyGame(t)
		playAny(t, &g)
		data, err := g.AppendBinary(nil)
		if (err != nil) != g.rules.Zen {
			t.Fatalf("%v: error %v", g.mode, err)
		}
		if g.rules.Zen {
			return
		}
		var read Game
		if err := read.UnmarshalBinary(data); err != nil || read != g {
			t.Fatalf("error %v; got\n%+v\nwant\n%+v", err, read, g)
		}
	})
}

func TestTheLargestBinaryFormsKeepToTheirLimits(t *testing.T) {
	g := gameWith(Modern2, O, repeat(Height+HiddenRows, "p.........")...)
	for range 100 {
		g.Receive(1)
	}
	snapshot, _ := g.AppendBinary(nil)
	setup, _ := Setup{Mode: Zen, Start: g.Position()}.MarshalBinary()
	if len(snapshot) >= 700 || len(setup) > 255 || len(setup) == 0 {
		t.Errorf("a snapshot of %d bytes, and a setup of %d", len(snapshot), len(setup))
	}
}

func TestADamagedSnapshotIsRefusedOrPlaysSoundly(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		g := anyGame(t)
		playAny(t, &g)
		data, err := g.AppendBinary(nil)
		if err == nil && g.UnmarshalBinary(damage(t, data)) == nil {
			playAny(t, &g)
			checkSound(t, &g)
		}
	})
}

func TestADamagedSetupIsRefusedOrPlaysSoundly(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		g := anyGame(t)
		playAny(t, &g)
		setup := Setup{Mode: Zen, PieceSeed: -5, HoleSeed: 7, Handicap: 9, Start: g.Position()}
		data, _ := setup.MarshalBinary()
		var read Setup
		if err := read.UnmarshalBinary(data); err != nil || read != setup {
			t.Fatalf("error %v; got %+v, want %+v", err, read, setup)
		}
		if read.UnmarshalBinary(damage(t, data)) == nil {
			g = New(read)
			playAny(t, &g)
			checkSound(t, &g)
		}
	})
}

func TestImpossibleSetupsAreRefused(t *testing.T) {
	for name, setup := range map[string]Setup{
		"unknown mode":             {Mode: 200},
		"handicap":                 {Handicap: MaxHandicap + 1},
		"a sprint from a position": {Mode: Sprint, Start: gameWith(Zen, I).Position()},
		"a full row":               {Mode: Zen, Start: gameWith(Zen, I, "pppppppppp").Position()},
	} {
		data := appendFixed(nil, storedSetup{Mode: setup.Mode, Handicap: setup.Handicap})
		if new(Setup).UnmarshalBinary(append(data, setup.Start.data...)) == nil {
			t.Errorf("%s: accepted", name)
		}
	}
}
