package coach

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/lolgrid/lolgrid/engine"
	"github.com/lolgrid/lolgrid/engine/bot/search"
	"github.com/lolgrid/lolgrid/engine/replay"
)

// recorder plays a game at three pieces a second, and keeps its track.
type recorder struct {
	game  engine.Game
	track replay.Track
}

func newRecorder(mode engine.Mode, seed uint64) *recorder {
	setup := engine.Setup{Mode: mode, PieceSeed: int(seed), HoleSeed: seed}
	return &recorder{engine.New(setup), replay.Track{Setup: setup}}
}

func (r *recorder) press(keys ...engine.Action) {
	for _, key := range keys {
		r.track.Inputs = append(r.track.Inputs, replay.Input{At: r.track.Length, Action: key})
		r.game.Press(key)
	}
}

func (r *recorder) play(move search.Move) {
	position := search.PositionOf(&r.game)
	keys, _ := position.AppendKeys(nil, move)
	r.press(append(keys, engine.HardDrop)...)
	r.track.Length += 333 * time.Millisecond
	r.game.Advance(r.track.Length)
}

// goodGame is a game of the bot's with one blunder: a random place that leaves two new holes or more.
// It returns the blunder's index.
func goodGame(mode engine.Mode, pieces int, seed uint64) (replay.Track, int) {
	r, random := newRecorder(mode, seed), rand.New(rand.NewPCG(seed, 1))
	planner, blunder := search.NewPlanner(search.Expert(60), 0), random.IntN(pieces-10)
	for piece := 0; piece < pieces && r.game.State() == engine.Playing; piece++ {
		position := search.PositionOf(&r.game)
		move := planner.Choose(&position)
		if piece == blunder {
			holes := shapeOf(&position.Stack, 0).holes
			bad := slices.DeleteFunc(position.Moves(), func(m search.Move) bool {
				return effectOf(&position, search.Plan{Moves: []search.Move{m}}).holes < holes+2
			})
			if len(bad) == 0 {
				blunder++
			} else {
				move = bad[random.IntN(len(bad))]
			}
		}
		r.play(move)
	}
	return r.track, blunder
}

func review(tb testing.TB, track replay.Track) Review {
	tb.Helper()
	r := NewReviewer(track)
	for more, progress := true, 0.0; more; progress = r.Progress() {
		if more = r.Step(); r.Progress() < progress || !more && r.Progress() != 1 {
			tb.Fatalf("progress went from %v to %v, with more to do: %v", progress, r.Progress(), more)
		}
	}
	return r.Review()
}

func TestAPlantedBlunderComesFirst(t *testing.T) {
	for _, mode := range []engine.Mode{engine.Modern2, engine.Classic} {
		track, blunder := goodGame(mode, 40, 1)
		got := review(t, track)
		if len(got.Chart) != 40 || len(got.Mistakes) == 0 {
			t.Fatalf("%v: %d drops, %d mistakes", mode, len(got.Chart), len(got.Mistakes))
		}
		first := got.Mistakes[0]
		if first.Point != blunder || first.Before.Stats().Pieces != blunder || !strings.Contains(first.Reason, "holes") {
			t.Errorf("%v: drop %d comes first, which %s; want %d", mode, first.Point, first.Reason, blunder)
		}
		position := search.PositionOf(&first.Before)
		if _, ok := position.AppendKeys(nil, first.Better); !ok || first.Better.Same(first.Played) {
			t.Errorf("%v: the better move is %+v, and the played one %+v", mode, first.Better, first.Played)
		}
	}
}

func TestTracksWithFewKeys(t *testing.T) {
	empty := newRecorder(engine.Modern2, 1).track
	if got := review(t, empty); len(got.Chart)+len(got.Mistakes) > 0 {
		t.Errorf("an empty track gives %+v", got)
	}
	idle := empty
	idle.Length = time.Hour
	if got := review(t, idle); len(got.Chart) < 9 || len(got.Mistakes) != MaxMistakes {
		t.Errorf("a game left to gravity gives %d drops and %d mistakes", len(got.Chart), len(got.Mistakes))
	}
}

func TestADropAfterAnUndoIsJudgedFromTheRestoredPosition(t *testing.T) {
	r := newRecorder(engine.Zen, 1)
	r.press(engine.HardDrop, engine.Undo, engine.HardDrop)
	track := replay.NewStepper(r.track)
	nextPiece(&track)
	if second, ok := nextPiece(&track); !ok || second.before.Stack() != (engine.Stack{}) {
		t.Errorf("the second drop starts from %v", second.before.Stack())
	}
}

func TestALongGameIsReviewedFromItsEnd(t *testing.T) {
	r := newRecorder(engine.Zen, 1)
	r.press(slices.Repeat([]engine.Action{engine.HardDrop}, MaxDrops+7)...)
	reviewer := NewReviewer(r.track)
	reviewer.Step()
	if skipped := reviewer.Review().Skipped; skipped != 7 || reviewer.drops != MaxDrops {
		t.Errorf("it skips %d drops and charts %d", skipped, reviewer.drops)
	}
}

// positionOf reads rows from the top down; a row with a G is a penalty line.
func positionOf(kind engine.Cell, rows ...string) search.Position {
	p := search.Position{Rules: engine.Modern2.Rules(), Piece: engine.Spawn(kind), Next: []engine.Cell{engine.O, engine.O, engine.L}}
	for i, row := range rows {
		for x, cell := range row {
			if cell != '.' {
				p.Stack[x] |= 1 << (len(rows) - 1 - i)
			}
		}
		if strings.Contains(row, "G") {
			p.PenaltyRows++
		}
	}
	return p
}

func TestReasons(t *testing.T) {
	quad := slices.Repeat([]string{"#########."}, 4)
	for want, c := range map[string]struct {
		position search.Position
		keys     []engine.Action
	}{
		"misses a T-spin double":               {positionOf(engine.T, "##........", "#...######", "##.#######"), []engine.Action{engine.WallRight}},
		"misses a quad":                        {positionOf(engine.I, append([]string{"##........"}, quad...)...), []engine.Action{engine.WallRight}},
		"leaves a hole":                        {positionOf(engine.O, "#.##......"), []engine.Action{engine.WallLeft}},
		"leaves 2 holes":                       {positionOf(engine.O, "#.........", "#........."), []engine.Action{engine.WallLeft}},
		"covers the hole in the penalty lines": {positionOf(engine.O, ".GGGGGGGGG"), []engine.Action{engine.WallLeft}},
		"leads to topping out":                 {positionOf(engine.O, slices.Repeat([]string{"...####..."}, 19)...), nil},
	} {
		p := &c.position
		p.Piece, _ = p.Rules.Spawn(&p.Stack, p.Piece.Kind)
		piece := p.Piece
		for _, key := range append(c.keys, engine.HardDrop) {
			piece, _ = p.Stack.Move(piece, key)
		}
		planner := search.NewPlanner(search.Expert(thoroughWidth), 0)
		if got := reason(p, planner.BestAfter(p, search.Move{Piece: piece}), planner.Best(p)); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestHintsCanBeFollowed(t *testing.T) {
	r := newRecorder(engine.Zen, 1)
	for range 60 {
		r.press(engine.WallLeft, engine.TurnRight)
		r.play(Hint(&r.game, 0))
	}
	if lines := r.game.Stats().Lines; lines < 14 {
		t.Errorf("60 hints cleared %d lines", lines)
	}
}

// BenchmarkReview reviews three-minute games on fresh seeds, each with a planted blunder.
func BenchmarkReview(b *testing.B) {
	seed, found := rand.Uint64N(1<<31), 0
	b.Logf("seed %d", seed)
	for b.Loop() {
		b.StopTimer()
		seed++
		track, blunder := goodGame(engine.Modern2, 540, seed)
		b.StartTimer()
		if mistakes := review(b, track).Mistakes; len(mistakes) > 0 && mistakes[0].Point == blunder {
			found++
		}
	}
	b.ReportMetric(100*float64(found)/float64(b.N), "first/100")
}
