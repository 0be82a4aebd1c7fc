package search

import (
	"encoding/binary"
	"slices"
	"testing"

	"github.com/lolgrid/lolgrid/engine"
)

func play(t *testing.T, game *engine.Game, move Move) engine.Drop {
	t.Helper()
	position := PositionOf(game)
	keys, ok := position.AppendKeys(nil, move)
	for _, key := range keys {
		game.Press(key)
	}
	drop, _ := game.Press(engine.HardDrop)
	if !ok || !MoveOf(drop).Same(move) {
		t.Fatalf("keys %v made %+v, want %+v", keys, MoveOf(drop), move)
	}
	return drop
}

// A plan would end elsewhere if it were kept with the wrong previews, across a
// penalty, or for a piece that is not as it spawned.
func TestKeptPlansComeTrue(t *testing.T) {
	for _, mode := range []engine.Mode{engine.Classic, engine.Modern, engine.Modern2} {
		game, planner, checked := engine.New(engine.Setup{Mode: mode, PieceSeed: 3}), NewPlanner(Expert(12), 0), 0
		for piece := range 200 {
			switch piece % 20 {
			case 4:
				game.Receive(2)
			case 10:
				game.Press(engine.WallLeft)
			case 15:
				game.Press(engine.Hold)
			}
			position := PositionOf(&game)
			play(t, &game, planner.Choose(&position))
			if game.Incoming() > 0 || planner.root.landed > 0 {
				game.Advance(game.Now() + mode.Rules().PenaltyDelay)
				continue
			}
			for _, plan := range planner.plans {
				trial := game
				for _, move := range plan.moves[:planner.depth] {
					play(t, &trial, move)
				}
				after := PositionOf(&trial)
				if got, _ := after.split(); got != plan.state {
					t.Fatalf("%v, piece %d: the plan leads to %+v, want %+v", mode, piece, got, plan.state)
				}
				checked++
			}
		}
		if checked < 600 {
			t.Errorf("%v: only %d plans were kept", mode, checked)
		}
	}
}

func TestTheBeamKeepsTheBestPlansAndNoWorseTwin(t *testing.T) {
	var b beam
	b.reset(3)
	for _, offer := range [][2]int{{1, 10}, {2, 30}, {2, 30}, {3, 20}, {4, 40}, {4, 35}, {5, 15}, {6, 25}} {
		if offer[1] > b.threshold() {
			b.add(&plan{state: state{stack: engine.Stack{uint32(offer[0])}}, score: int32(offer[1])})
		}
	}
	var scores []int32
	for _, p := range b.appendSorted(nil) {
		scores = append(scores, p.score)
	}
	if want := []int32{40, 30, 25}; !slices.Equal(scores, want) {
		t.Errorf("kept %v, want %v", scores, want)
	}
}

func TestAnExpertCancelsAPenaltyThatWouldEndTheGame(t *testing.T) {
	position := Position{
		Rules: engine.Classic.Rules(), Piece: engine.Spawn(engine.L), Held: engine.I, CanHold: true,
		Next: []engine.Cell{engine.O, engine.S, engine.Z, engine.J, engine.T}, Incoming: 9,
	}
	for x := range engine.Width - 1 {
		position.Stack[x] = 1<<12 - 1
	}
	move := NewPlanner(Expert(12), 0).Choose(&position)
	if drop := move.Play(&position.Rules, &position.Stack, &position.Chain); drop.Cleared == 0 {
		t.Errorf("it plays %+v, and lets the penalty land", move)
	}
}

// A longer file would still load, with its weights in the wrong places.
func TestTheWeightsFilesFitTheStruct(t *testing.T) {
	for _, file := range [][]byte{spinsFile, clearsFile, diggingFile} {
		if want := binary.Size(weights{}); len(file) != want {
			t.Errorf("a file has %d bytes, want %d", len(file), want)
		}
	}
}
