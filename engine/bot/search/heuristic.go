package search

import (
	"math/bits"
	"slices"

	"github.com/lolgrid/lolgrid/engine"
)

// What the rules of thumb charge, for each unit. These and the numbers
// below were tuned by playing level 5 against itself.
const (
	altitudeCost = 175 // a row between the floor and where a piece lands
	holeCost     = 780 // an empty cell under a filled one
	holedRowCost = 530 // a row with such a cell
	coverCost    = 95  // a cell above the highest hole of its column
	edgeCost     = 330 // a filled cell beside an empty one
	bumpCost     = 55  // a step in height between two columns
	pitCost      = 105 // the depth of a pit one column wide; deeper cells count more
	dangerCost   = 65  // a row of a column above dangerHeight, squared
	dangerHeight = 13
)

// What full ambition adds to that.
const (
	attackReward = 1000 // a line of attack
	clearCost    = 920  // a line cleared, which is then not there for a larger attack
	readyReward  = 35   // a row that lacks only the lowest column, up to four
)

// Ambition fades as the stack grows from safeHeight to cautiousHeight.
const safeHeight, cautiousHeight = 9, 11

// heuristic is the rules of thumb of the lower levels.
type heuristic struct{ ambition int }

func newHeuristic(ambition, height int) heuristic {
	room := max(cautiousHeight-max(height, safeHeight), 0)
	return heuristic{ambition * room / (cautiousHeight - safeHeight)}
}

func (h *heuristic) reward(o *outcome) int {
	return h.ambition*(o.attack*attackReward-o.cleared*clearCost)/100 - o.row*altitudeCost
}

func (*heuristic) upperBound(gaps int) int { return holedRowCost - gaps*holeCost }

func (h *heuristic) score(s *state) int {
	const side = 1<<engine.Height - 1
	var (
		heights                       [engine.Width]int
		holes, cover, edges, excess   int
		holedRows, lacksOne, lacksTwo uint32 // rows, by how many cells they lack at least
	)
	left, floor := uint32(side), engine.Height
	for x, column := range &s.stack {
		height := bits.Len32(column)
		covered, over := (1<<height-1)&^column, max(0, height-dangerHeight)
		holes += bits.OnesCount32(covered)
		cover += min(int(covered), 1) * (height - bits.Len32(covered))
		edges += bits.OnesCount32(column ^ left)
		excess += over * over
		holedRows, lacksOne, lacksTwo = holedRows|covered, lacksOne|^column, lacksTwo|lacksOne&^column
		heights[x], left, floor = height, column, min(floor, height)
	}
	edges += bits.OnesCount32(left ^ side)

	// An ambitious bot keeps its lowest column open on purpose, and does not count it as rough.
	readyRows := bits.TrailingZeros32(lacksTwo >> floor)
	if h.ambition > 0 && readyRows > 0 {
		heights[slices.Index(heights[:], floor)] += readyRows
	}
	cost := holes*holeCost + bits.OnesCount32(holedRows)*holedRowCost + cover*coverCost + edges*edgeCost + excess*dangerCost
	return h.ambition*min(readyRows, 4)*readyReward/100 - cost - roughness(&heights)
}

// roughness is the cost of a stack's pits and bumps.
func roughness(heights *[engine.Width]int) int {
	pit := func(left, here, right int) int {
		depth := max(0, min(left, right)-here)
		return depth * (depth + 1) / 2
	}
	pits, bumps, left, here := 0, 0, engine.Height, heights[0]
	for _, right := range heights[1:] {
		pits += pit(left, here, right)
		bumps += max(here-right, right-here)
		left, here = here, right
	}
	return (pits+pit(left, here, engine.Height))*pitCost + bumps*bumpCost
}
