package figures_test

import (
	"math"
	"math/bits"
	"reflect"
	"slices"
	"testing"
	"time"

	"github.com/lolgrid/lolgrid/engine"
	"github.com/lolgrid/lolgrid/engine/figures"
)

// recorded is a game with its recorder.
type recorded struct {
	game     engine.Game
	recorder figures.Recorder
}

// play waits for less than the lock delay, and then presses the keys.
func (r *recorded) play(wait time.Duration, keys ...engine.Action) {
	r.game.Advance(r.game.Now() + wait)
	for _, key := range keys {
		r.recorder.Key(key)
		if drop, locked := r.game.Press(key); locked {
			r.recorder.Drop(&r.game, drop)
		}
	}
}

// bestKeys returns the keys for a place that lies low and covers few empty cells.
func bestKeys(g *engine.Game) []engine.Action {
	best, bestValue := []engine.Action{engine.HardDrop}, math.MinInt
	for facing := range 4 {
		for x := -2; x < engine.Width; x++ {
			stack, piece := g.Stack(), engine.PieceAt(g.Piece().Kind, facing, engine.Point{X: x})
			if !stack.Fits(piece) {
				continue
			}
			piece = stack.Landing(piece)
			value := 0
			for _, c := range piece.Cells() {
				value += c.Y
			}
			stack.Place(piece)
			for _, column := range stack {
				value -= 8 * (bits.Len32(column) - bits.OnesCount32(column))
			}
			if value > bestValue {
				best, bestValue = append(engine.ShortestKeys(piece), engine.HardDrop), value
			}
		}
	}
	return best
}

// The 2011 order for seed 42 starts O, S, J, Z, I.
func TestKeysAndFaultsOfAGameWorkedOutByHand(t *testing.T) {
	const heldLeft = engine.Left | engine.Repeated
	r := recorded{game: engine.New(engine.Setup{Mode: engine.Marathon, PieceSeed: 42})}
	step := 400 * time.Millisecond
	r.play(step, engine.Left, heldLeft, heldLeft, heldLeft, engine.HardDrop)              // 2 keys
	r.play(step, engine.Right, engine.Right, engine.Right, engine.Right, engine.HardDrop) // 5 keys; holding would save 3
	r.play(step, engine.TurnLeft, engine.TurnLeft, engine.TurnLeft, engine.HardDrop)      // 4 keys; one turn would save 2
	r.play(step, engine.Left, engine.Hold, engine.HardDrop)                               // 3 keys; a hold starts afresh
	r.play(step)

	want := figures.Figures{Milliseconds: 2000, Pieces: 4, Keys: 14, Faults: 5, PPS: 2, KPP: 3.5, Splits: []int64{}}
	if got := r.recorder.Figures(&r.game); !reflect.DeepEqual(got, want) {
		t.Errorf("got  %+v\nwant %+v", got, want)
	}
}

func TestAttackRatesOfAGameWorkedOutByHand(t *testing.T) {
	// Three penalty lines land with their hole under the spawn, and an upright I clears them.
	r := recorded{game: engine.New(engine.Setup{Mode: engine.Classic, PieceSeed: 12345, HoleSeed: 4})}
	r.game.Receive(3)
	r.play(250*time.Millisecond, engine.Hold, engine.WallLeft, engine.HardDrop)
	r.game.Receive(1)
	r.play(250*time.Millisecond, engine.Hold, engine.TurnRight, engine.HardDrop)

	// The triple is worth 2: one line cancels and one is sent. It took half a second.
	want := figures.Figures{
		Milliseconds: 500, Pieces: 2, Lines: 3, Dug: 3, Sent: 1, Attack: 2, Keys: 6,
		PPS: 4, KPP: 3, APM: 240, VS: 1000, Splits: []int64{},
	}
	if got := r.recorder.Figures(&r.game); !reflect.DeepEqual(got, want) {
		t.Errorf("got  %+v\nwant %+v", got, want)
	}
}

func TestAGameThatHasJustStartedHasNoRates(t *testing.T) {
	r := recorded{game: engine.New(engine.Setup{})}
	r.play(0, engine.Left)
	if got := r.recorder.Figures(&r.game); got.PPS != 0 || got.KPP != 0 || got.APM != 0 || got.VS != 0 {
		t.Errorf("got %+v", got)
	}
}

func TestSplitsAndSeriesOfALongGame(t *testing.T) {
	const pieces, step = 1500, 100 * time.Millisecond
	r := recorded{game: engine.New(engine.Setup{Mode: engine.Zen, PieceSeed: 1})}
	var splits []int64
	for range pieces {
		before := r.game.Stats().Lines
		r.play(step, bestKeys(&r.game)...)
		if r.game.Stats().Lines/10 > before/10 {
			splits = append(splits, r.game.Now().Milliseconds())
		}
	}
	if got := r.recorder.Figures(&r.game); len(splits) < 10 || !slices.Equal(got.Splits, splits) {
		t.Errorf("got %+v, want splits %v", got, splits)
	}

	// Three halvings leave every eighth drop, and then comes the end.
	series := r.recorder.Series(&r.game)
	if len(series) != pieces/8+1 {
		t.Fatalf("%d samples", len(series))
	}
	for i, sample := range series {
		if want := min(8*(i+1), pieces); sample.Pieces != want || sample.At != time.Duration(want)*step {
			t.Errorf("sample %d: %+v, want it after %d pieces", i, sample, want)
		}
	}
}

func TestAhead(t *testing.T) {
	best := figures.Figures{Splits: []int64{10_000, 21_000}}
	for _, c := range []struct {
		splits []int64
		lead   time.Duration
	}{
		{nil, 0},
		{[]int64{9500}, 500 * time.Millisecond},
		{[]int64{9500, 23_000, 30_000}, -2 * time.Second},
	} {
		if lead, known := (figures.Figures{Splits: c.splits}).Ahead(best); lead != c.lead || known != (c.splits != nil) {
			t.Errorf("%v: got %v, %v", c.splits, lead, known)
		}
	}
}
