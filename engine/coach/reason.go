package coach

import (
	"fmt"
	"math/bits"

	"github.com/lolgrid/lolgrid/engine"
	"github.com/lolgrid/lolgrid/engine/bot/search"
)

// dangerHeight is where one large attack can end a game.
const dangerHeight = 14

// effect is what the first move of a plan does, and the best clear that the plan comes to.
type effect struct {
	drop       engine.Drop
	attack     int
	backToBack bool
	shape

	peakDrop   engine.Drop
	peakAttack int
}

// shape is what a player would notice about a stack.
type shape struct {
	holes        int // above the penalty lines
	cover        int // cells on top of those holes
	penaltyRows  int
	penaltyCover int // cells on top of the hole of the highest penalty line
	height       int
	roughness    int
}

// reason names the plainest way in which the played plan is worse than the better one.
func reason(position *search.Position, playedPlan, betterPlan search.Plan) string {
	before := shapeOf(&position.Stack, position.PenaltyRows)
	played, better := effectOf(position, playedPlan), effectOf(position, betterPlan)
	attacks := !position.Rules.Cheese
	newHoles := played.holes - before.holes
	switch {
	case len(playedPlan.Moves) < len(betterPlan.Moves) || played.drop.LockOut:
		return "leads to topping out"
	case attacks && better.attack >= played.attack+2 && played.peakAttack < better.attack:
		return "misses " + clearName(better.drop)
	case newHoles == 1 && played.holes > better.holes:
		return "leaves a hole"
	case newHoles > 1 && played.holes > better.holes:
		return fmt.Sprintf("leaves %d holes", newHoles)
	case played.penaltyRows > better.penaltyRows:
		return "misses a chance to clear a penalty line"
	case played.penaltyCover > max(before.penaltyCover, better.penaltyCover):
		return "covers the hole in the penalty lines"
	case attacks && position.Rules.BackToBack > 0 && position.Chain.BackToBack && better.backToBack && !played.backToBack:
		return "breaks back-to-back"
	case played.holes > better.holes && better.holes < before.holes:
		return "misses a chance to get rid of a hole"
	case played.cover > max(before.cover, better.cover):
		return "buries a hole deeper"
	case attacks && better.peakAttack >= played.peakAttack+2:
		return "gives up " + clearName(better.peakDrop) + " that the next pieces allow"
	case played.height > better.height && played.height+position.Incoming >= dangerHeight:
		return "stacks too high"
	case played.roughness > better.roughness+1:
		return "leaves the surface uneven"
	default:
		return "leaves worse places for the next pieces"
	}
}

func effectOf(position *search.Position, plan search.Plan) (e effect) {
	stack, chain := position.Stack, position.Chain
	for i, move := range plan.Moves {
		drop := move.Play(&position.Rules, &stack, &chain)
		attack := position.Rules.Attack(drop)
		if i == 0 {
			dug := search.Dug(drop, position.PenaltyRows)
			e = effect{drop: drop, attack: attack, backToBack: chain.BackToBack, shape: shapeOf(&stack, position.PenaltyRows-dug)}
		}
		if attack > e.peakAttack {
			e.peakDrop, e.peakAttack = drop, attack
		}
	}
	return e
}

func shapeOf(stack *engine.Stack, penaltyRows int) shape {
	s := shape{penaltyRows: penaltyRows, height: stack.Height()}
	for x, column := range stack {
		above := column >> penaltyRows
		holes := (1<<bits.Len32(above) - 1) &^ above
		s.holes += bits.OnesCount32(holes)
		if holes != 0 {
			s.cover += bits.Len32(above) - bits.Len32(holes)
		}
		if penaltyRows > 0 && column>>(penaltyRows-1)&1 == 0 {
			s.penaltyCover += bits.OnesCount32(above)
		}
		if x > 0 {
			step := bits.Len32(column) - bits.Len32(stack[x-1])
			s.roughness += max(step, -step)
		}
	}
	return s
}

// clearName names a drop that clears lines, with its article.
func clearName(d engine.Drop) string {
	size := [...]string{1: "single", "double", "triple", "quad"}[d.Cleared]
	switch {
	case d.Perfect:
		return "a perfect clear"
	case d.Mini:
		return "a mini T-spin " + size
	case d.Spin:
		return "a T-spin " + size
	case d.Combo > 2:
		return "a " + size + " in a combo"
	default:
		return "a " + size
	}
}
