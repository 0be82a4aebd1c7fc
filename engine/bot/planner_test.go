package bot

import (
	"math/bits"
	"slices"
	"testing"

	"github.com/lolgrid/lolgrid/engine"
)

// messyStacks yields what a weak bot builds on its way to the top.
func messyStacks(yield func(*engine.Stack) bool) {
	for seed := range 10 {
		for p := newPlayer(1, 0, engine.Classic, seed+1, uint64(seed)); p.playing(); p.press() {
			if stack := p.game.Stack(); !yield(&stack) {
				return
			}
		}
	}
}

func holes(stack *engine.Stack) (count int) {
	for _, column := range stack {
		count += bits.Len32(column) - bits.OnesCount32(column)
	}
	return count
}

func TestTheShortcutsAgreeWithTheRules(t *testing.T) {
	for stack := range messyStacks {
		skyline := skylineOf(stack)
		for kind := engine.I; kind <= engine.O && stack.Fits(engine.Spawn(kind)); kind++ {
			aims := aimsFor(stack, engine.Spawn(kind), nil)
			if !slices.Equal(aims, appendAims(nil, stack, engine.Spawn(kind))) {
				t.Fatalf("piece %d on %v has other aims than the rules allow", kind, *stack)
			}
			for _, a := range aims {
				after, landed := *stack, stack.Landing(a.piece)
				if after.Place(landed) != 0 || stack.Height() > engine.Height-topRows {
					continue // a clear, or a place under an overhang, is more than a glance sees
				}
				altitude, gaps := skyline.rest(&a)
				if altitude != engine.Height-1-landed.Bottom() || gaps != holes(&after)-holes(stack) {
					t.Fatalf("%+v on %v rests at %d with %d gaps", a, *stack, altitude, gaps)
				}
			}
		}
	}
}

// A plan would end elsewhere if it were kept with the wrong previews, across a
// penalty, or for a piece that is not as it spawned.
func TestKeptPlansComeTrue(t *testing.T) {
	checked := 0
	for seed := range 30 {
		p := newPlayer(MaxLevel, 0, engine.Classic, seed+1, uint64(seed))
		for piece := range 50 {
			if p.bot.aimed > 0 {
				p.game.Press(engine.HardDrop)
			}
			switch piece % 10 {
			case 4:
				p.game.Receive(1)
			case 6:
				p.game.Press(engine.WallLeft)
			case 8:
				p.game.Press(engine.Hold)
			}
			p.press()
			plans := p.bot.planner.plans
			for _, plan := range plans.all[:plans.size] {
				game := afterPlan(p.game, plan)
				if game.Stats().Landed > p.game.Stats().Landed {
					continue
				}
				checked++
				if game.Stack() != plan.stack || game.Held() != plan.held {
					t.Fatalf("seed %d, piece %d: %+v leads to %v", seed, piece, plan, game.Stack())
				}
			}
		}
	}
	if checked < 1500 {
		t.Errorf("only %d plans were kept", checked)
	}
}

// afterPlan drops the aimed piece, and plays a plan from there.
func afterPlan(game engine.Game, p plan) engine.Game {
	game.Press(engine.HardDrop)
	for _, m := range p.moves[:p.placed] {
		for _, key := range append(m.appendKeys(nil), engine.HardDrop) {
			game.Press(key)
		}
	}
	return game
}

func TestTheBeamKeepsTheBestOfEachPosition(t *testing.T) {
	b := beam{breadth: 3}
	for _, offer := range [][2]int{{1, 10}, {2, 30}, {1, 5}, {3, 20}, {1, 40}, {4, 15}, {5, 25}} {
		b.offer(&plan{stack: engine.Stack{uint32(offer[0])}, score: offer[1]})
	}
	var scores []int
	for _, p := range b.all[:b.size] {
		scores = append(scores, p.score)
	}
	if want := []int{40, 30, 25}; !slices.Equal(scores, want) {
		t.Errorf("kept %v, want %v", scores, want)
	}
}
