package bot

import (
	"math/bits"

	"github.com/lolgrid/lolgrid/engine"
)

// What a bot dislikes in any position, for each unit of it.
const (
	altitudeCost = 70  // a row between the floor and where a piece lands
	holeCost     = 650 // an empty cell under a filled one
	holedRowCost = 650 // a row with such a cell
	edgeCost     = 150 // a filled cell beside an empty one
	bumpCost     = 40  // a step in height between two columns
	pitCost      = 60  // the depth of a pit one column wide; deeper cells count more
	dangerCost   = 60  // a row of a column above dangerHeight, squared
)

// What a bot of full ambition adds to that.
const (
	attackWorth = 600 // a line of attack
	clearCost   = 350 // a line cleared, which is then not there for a larger attack
	readyWorth  = 150 // a row that lacks only the lowest column, up to four
)

// Ambition fades as the stack grows from safeHeight to dangerHeight.
const (
	safeHeight   = 7
	dangerHeight = 13
)

// taste judges drops and stacks. Higher is better.
type taste struct{ ambition int }

func tasteFor(ambition, height int) taste {
	room := max(0, dangerHeight-max(height, safeHeight))
	return taste{ambition * room / (dangerHeight - safeHeight)}
}

func (t taste) judgeDrop(altitude, cleared, attack int) int {
	return t.ambition*(attack*attackWorth-cleared*clearCost)/100 - altitude*altitudeCost
}

func (t taste) judgeStack(s *engine.Stack) int {
	const wall = 1<<engine.Height - 1
	var heights [engine.Width + 2]int // with a wall at each end
	heights[0], heights[engine.Width+1] = engine.Height, engine.Height

	var holedRows uint32
	cost, lowest, left := 0, 1, uint32(wall)
	for x, column := range s {
		height := bits.Len32(column)
		holes := (1<<height - 1) &^ column
		holedRows |= holes
		excess := max(0, height-dangerHeight)
		cost += bits.OnesCount32(holes)*holeCost + bits.OnesCount32(column^left)*edgeCost + excess*excess*dangerCost
		heights[x+1], left = height, column
		if height < heights[lowest] {
			lowest = x + 1
		}
	}
	cost += bits.OnesCount32(left^wall)*edgeCost + bits.OnesCount32(holedRows)*holedRowCost

	// An ambitious bot keeps its lowest column open on purpose, and does not count it as rough.
	floor, ready := heights[lowest], uint32(wall)
	for x, column := range s {
		if x+1 != lowest {
			ready &= column
		}
	}
	readyRows := bits.TrailingZeros32(^(ready >> floor))
	if t.ambition > 0 {
		heights[lowest] += readyRows
	}
	for x := 1; x <= engine.Width; x++ {
		pit := max(0, min(heights[x-1], heights[x+1])-heights[x])
		cost += pit * (pit + 1) / 2 * pitCost
		if x > 1 {
			cost += max(heights[x]-heights[x-1], heights[x-1]-heights[x]) * bumpCost
		}
	}
	return t.ambition*min(readyRows, 4)*readyWorth/100 - cost
}
