package search

import (
	"math/bits"

	"github.com/lolgrid/lolgrid/engine"
)

// Line is the score of one line of attack or, when digging, of one penalty line cleared.
const Line = 256

// The weights are corrections to these rough values, so that a position unlike any in training
// still gets a sensible score.
const (
	roughHoleCost   = Line
	roughStepCost   = Line / 16
	roughDangerCost = Line / 8 // for the square of the rows above dangerHeight
	roughSlotReward = 2 * Line // twice, if the slot is complete
)

const (
	// backToBackReward keeps a wide search from giving up its chain for small combos.
	backToBackReward = Line * 3 / 8
	// dugOutReward is for each move that leaves no penalty line, so that the last ones are not put off.
	dugOutReward = 3 * Line
)

// The largest height differences that the Step and Contour weights tell apart.
const (
	maxStep        = 8
	maxContourStep = 3
	contourSteps   = 2*maxContourStep + 1
	contours       = contourSteps * contourSteps * contourSteps
)

// slotState says how near a position is to a T-spin double.
type slotState int

const (
	noSlot slotState = iota
	slotStarted
	slotComplete
	slotStates
)

// learned scores a position as the reward that it will bring, by weights from self-play.
type learned struct {
	weights
	findsSlots bool // the rules reward T-spins
	digs       bool // the reward is for penalty lines cleared, not for attack
}

func (l *learned) reward(o *outcome) int {
	if l.digs {
		return o.dug*Line + oneIf(o.dugOut)*dugOutReward
	}
	return o.attack*Line + oneIf(o.backToBack)*backToBackReward
}

func (*learned) upperBound(gaps int) int { return -gaps * 2 * Line }

func (l *learned) score(s *state) int {
	e := evaluation{weights: &l.weights}
	e.run(s, l.findsSlots)
	return e.sum
}

// evaluation adds up the weights of one position.
type evaluation struct {
	*weights
	stack   engine.Stack
	heights [engine.Width]int
	holed   uint // bit x: column x has a hole
	sum     int
	used    *[]*int16 // if not nil, collects the weights for training
}

func (e *evaluation) add(weight *int16) {
	e.sum += int(*weight)
	if e.used != nil {
		*e.used = append(*e.used, weight)
	}
}

func (e *evaluation) run(s *state, findsSlots bool) {
	e.stack = s.stack
	e.measure()
	e.addHeights(int(s.incoming) + int(s.landed))
	slot := noSlot
	if findsSlots {
		slot = e.addSlots()
	}
	ready := e.addSurface()
	e.addHoles(int(s.penaltyRows))

	e.add(&e.PenaltyLines[min(s.penaltyRows+s.landed, 20)])
	e.add(&e.Reserve[s.reserve][oneIf(s.backToBack)][slot])
	e.add(&e.Incoming[min(s.incoming, 12)][oneIf(ready >= 4)][slot])
	e.add(&e.Combo[min(s.combo, 7)][min(ready, 2)])
}

func (e *evaluation) measure() {
	holed := uint(0)
	for x := range e.stack {
		column := e.stack[x]
		e.heights[x] = bits.Len32(column)
		holed |= uint(oneIf(column&(column+1) != 0)) << x
	}
	e.holed = holed
}

func (e *evaluation) addHeights(coming int) {
	h := &e.heights
	middle := max(h[3], h[4], h[5], h[6]) + coming
	peak := max(middle, max(h[0], h[1], h[2], h[7], h[8], h[9])+coming)
	total := h[0] + h[1] + h[2] + h[3] + h[4] + h[5] + h[6] + h[7] + h[8] + h[9]
	e.add(&e.Peak[min(peak, 24)])
	e.add(&e.Middle[min(middle, 24)])
	e.add(&e.Mean[min(total/(engine.Width/2)+2*coming, 44)])
	danger := max(0, peak-dangerHeight)
	e.sum -= danger * danger * roughDangerCost
}

// addSlots scores the slots for a T-spin double, and takes them out of the stack so that their
// overhangs do not count as holes. A complete slot goes with its two rows, as if the T were played.
func (e *evaluation) addSlots() slotState {
	found := noSlot
	for {
		x, y, roofed, ok := findSlot(&e.stack, &e.heights, e.holed)
		if !ok {
			return found
		}
		lower, upper := engine.Width-1, engine.Width-3
		for _, column := range &e.stack {
			lower, upper = lower-int(column>>y&1), upper-int(column>>(y+1)&1)
		}
		complete := lower+upper == 0
		e.sum += (1 + oneIf(complete)) * roughSlotReward
		e.add(&e.Slot[x][oneIf(complete)])
		e.add(&e.SlotRows[min(lower, 4)][min(upper, 5)])
		if complete {
			below := uint32(1)<<y - 1
			for x, column := range &e.stack {
				e.stack[x] = column&below | column>>2&^below
			}
			e.measure()
			found = slotComplete
			continue
		}
		e.stack[roofed] |= 1 << (y + 1)
		return max(found, slotStarted)
	}
}

// findSlot looks for room for a T that points down at column x of row y, with one arm under an
// overhang in the roofed column and the other open to the sky.
func findSlot(stack *engine.Stack, heights *[engine.Width]int, holed uint) (x, y, roofed int, ok bool) {
	const overhang = 0b101
	for ; holed != 0; holed &= holed - 1 {
		roofed = bits.TrailingZeros(holed)
		for _, side := range [...]int{-1, 1} {
			open := roofed + 2*side
			if open < 0 || open >= engine.Width {
				continue
			}
			x, y = roofed+side, heights[open]-1
			if heights[x] <= y && stack[roofed]>>y&0b111 == overhang {
				return x, y, roofed, true
			}
		}
	}
	return 0, 0, 0, false
}

// addSurface returns how many rows lack only the lowest column.
func (e *evaluation) addSurface() (ready int) {
	h := &e.heights
	var lacksOne, lacksTwo uint32 // rows, by how many cells they lack at least
	lowest := h[0] << 4           // the height, then the column
	for x, column := range &e.stack {
		lacksOne, lacksTwo = lacksOne|^column, lacksTwo|lacksOne&^column
		lowest = min(lowest, h[x]<<4|x)
	}
	floor, well := lowest>>4, lowest&15
	ready = bits.TrailingZeros32(lacksTwo >> floor)
	e.add(&e.Well[well][min(ready, 8)])
	e.add(&e.Rise[0][min(h[0]-floor, 12)])

	steps, before, last := 0, 0, 0
	for x := range engine.Width - 1 {
		step := h[x+1] - h[x]
		steps += max(step, -step)
		e.add(&e.Step[x][min(max(step, -maxStep), maxStep)+maxStep])
		e.add(&e.Rise[x+1][min(h[x+1]-floor, 12)])
		this := min(max(step, -maxContourStep), maxContourStep) + maxContourStep
		if x >= 2 {
			e.add(&e.Contour[x-2][(before*contourSteps+last)*contourSteps+this])
		}
		before, last = last, this
	}
	e.sum -= steps * roughStepCost
	return ready
}

func (e *evaluation) addHoles(penaltyRows int) {
	inPenalties := uint32(1)<<penaltyRows - 1
	var holedRows, covering uint32
	holes := 0
	for holed := e.holed; holed != 0; holed &= holed - 1 {
		x := bits.TrailingZeros(holed)
		column := e.stack[x]
		gaps := (1<<e.heights[x] - 1) &^ column &^ inPenalties
		if gaps == 0 {
			continue
		}
		top := bits.Len32(gaps) // the row above the highest hole
		e.add(&e.Hole[min(e.heights[x]-top-1, 5)][e.openBeside(x, top-1)][min(top-bits.Len32(^gaps&(1<<top-1))-1, 2)])
		if top >= bits.Len32(holedRows) {
			covering = column >> top << top
		}
		holes, holedRows = holes+bits.OnesCount32(gaps), holedRows|gaps
	}
	e.sum -= holes * roughHoleCost
	e.add(&e.Holes[min(holes, 12)])
	e.add(&e.HoledRows[min(bits.OnesCount32(holedRows), 8)])
	e.add(&e.Uncovering[min(e.emptyIn(covering), 24)])

	left, transitions := ^uint32(0), 0
	for _, column := range &e.stack {
		transitions += bits.OnesCount32(column &^ left &^ inPenalties)
		left = column
	}
	e.add(&e.Transitions[min(transitions, 31)])

	if penaltyRows > 0 {
		e.addPenaltyHoles(penaltyRows)
	}
}

func (e *evaluation) addPenaltyHoles(rows int) {
	for x, column := range &e.stack {
		top := bits.Len32(^column & (1<<rows - 1))
		if top == 0 {
			continue
		}
		depth, covering := rows-top, column>>rows<<rows
		shared := top - bits.Len32(column&(1<<top-1))
		e.add(&e.PenaltyHole[min(depth, 6)][min(bits.OnesCount32(covering), 6)][min(shared-1, 3)])
		if depth < len(e.PenaltyUncovering) {
			e.add(&e.PenaltyUncovering[depth][min(e.emptyIn(covering), 24)])
		}
		if depth < len(e.PenaltyWalls) {
			level := max(e.heights[x], rows)
			e.add(&e.PenaltyWalls[depth][oneIf(covering != 0)][e.stepUp(x-1, level)][e.stepUp(x+1, level)])
		}
	}
}

// wall is what stepUp returns for the side of the board.
const wall = 6

// stepUp tells how far column x is above a level, from two rows below it to three above.
func (e *evaluation) stepUp(x, level int) int {
	if x < 0 || x >= engine.Width {
		return wall
	}
	return min(max(e.heights[x]-level+2, 0), wall-1)
}

// openBeside counts the columns next to x, up to two on one side, that end below row y.
func (e *evaluation) openBeside(x, y int) int {
	open := func(x int) int { return oneIf(x >= 0 && x < engine.Width && e.heights[x] <= y) }
	return max(open(x-1)*(1+open(x-2)), open(x+1)*(1+open(x+2)))
}

// emptyIn counts the empty cells in some rows.
func (e *evaluation) emptyIn(rows uint32) (empty int) {
	if rows == 0 {
		return 0
	}
	for _, column := range &e.stack {
		empty += bits.OnesCount32(rows &^ column)
	}
	return empty
}

// oneIf is 1 for true and 0 for false.
func oneIf(b bool) int {
	if b {
		return 1
	}
	return 0
}
