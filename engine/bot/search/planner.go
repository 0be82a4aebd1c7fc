// Package search chooses moves by a beam search over the pieces in view.
//
// It sees only what a person would. Its size is fixed by a [Skill] and not by
// a clock, and it uses whole numbers only, so its moves are the same on every machine.
package search

import (
	"math/rand/v2"
	"slices"

	"github.com/lolgrid/lolgrid/engine"
)

// Skill is how well a planner plays.
type Skill struct {
	Width  int // bounds the positions whose moves are tried, for each move chosen
	Depth  int // the most moves in a plan
	NoHold bool
	Noise  int // the most by which it misjudges a move

	// An expert tucks, spins, and judges by learned weights. Others
	// only drop pieces from above, and judge by a few rules of thumb.
	Expert   bool
	Ambition int // for the rules of thumb, from 0 to 100: how far to build for large attacks
}

// Expert returns the skill that plans with all the pieces in view.
func Expert(width int) Skill { return Skill{Width: width, Depth: maxDepth, Expert: true} }

// minLayerWidth is the narrowest that a layer gets when the width is split among the layers.
const minLayerWidth = 4

// evaluator judges moves and states. Higher is better.
type evaluator interface {
	reward(*outcome) int
	score(*state) int
	// upperBound is about the most that a score gains by a move that leaves gaps below its piece.
	upperBound(gaps int) int
}

// Planner chooses the moves of one game. It keeps its plans while the game goes as
// foreseen, so most moves cost it only one layer of the search, at the full width.
type Planner struct {
	Skill Skill // may change between moves
	noise rand.PCG

	plans []plan // best first
	depth int    // of the plans
	root  state  // where they start
	queue queue

	position  Position // of the running search
	evaluator evaluator
	heuristic heuristic
	child     plan // these two are here so that no search allocates them
	outcome   outcome
}

// NewPlanner returns a planner whose noise follows from the seed.
func NewPlanner(skill Skill, seed uint64) *Planner {
	return &Planner{Skill: skill, noise: *rand.NewPCG(seed, 0)}
}

// Choose returns the move that starts the best plan. If every move loses at once, it is a plain drop.
func (p *Planner) Choose(position *Position) Move {
	p.start(position, true)
	p.deepen()
	if p.depth == 0 {
		return Move{Piece: position.Stack.Landing(position.Piece)}
	}
	move := p.plans[0].moves[0]
	p.follow(move)
	return move
}

// Plan is the best run of moves that a search found.
type Plan struct {
	Moves []Move
	Score int // a line is worth [Line]
}

// Lost is added to the score of a plan that tops out, once for each move that it is short of a full plan.
const Lost = -10 * Line

// Best searches afresh for the best plan.
func (p *Planner) Best(position *Position) Plan {
	p.start(position, false)
	return p.finish()
}

// BestAfter searches afresh for the best plan that starts with a move of a piece in play.
func (p *Planner) BestAfter(position *Position, first Move) Plan {
	p.start(position, false)
	only := &p.plans[0]
	p.child = *only
	alive := p.child.apply(&p.position.Rules, first, p.queue.pieces[0], &p.outcome)
	p.judge(only)
	*only, p.depth = p.child, 1
	only.moves[0] = first
	if !alive {
		return Plan{[]Move{first}, int(only.score) + p.maxDepth()*Lost}
	}
	return p.finish()
}

func (p *Planner) finish() Plan {
	p.deepen()
	best := &p.plans[0]
	return Plan{slices.Clone(best.moves[:p.depth]), int(best.score) + (p.maxDepth()-p.depth)*Lost}
}

// start sets up a search. With resume, it keeps the plans that lead on from the position.
func (p *Planner) start(position *Position, resume bool) {
	root, queue := position.split()
	asPlanned := root == p.root && slices.Equal(queue.pieces[:p.depth], p.queue.pieces[:p.depth]) &&
		position.CanHold && position.Piece == engine.Spawn(position.Piece.Kind) && position.Rules == p.position.Rules
	p.position, p.root, p.queue = *position, root, queue
	p.position.Next = nil
	p.evaluator = p.evaluatorFor(position)
	if !resume || !asPlanned || len(p.plans) == 0 {
		p.plans, p.depth = append(p.plans[:0], plan{state: root}), 0
		p.plans[0].score = int32(p.evaluator.score(&p.root))
	}
}

func (p *Planner) evaluatorFor(position *Position) evaluator {
	switch {
	case !p.Skill.Expert:
		p.heuristic = newHeuristic(p.Skill.Ambition, position.Stack.Height()+position.Incoming)
		return &p.heuristic
	case position.Rules.Cheese:
		return digging
	case position.Rules.Spin != [5]int{}:
		return spins
	default:
		return clears
	}
}

// maxDepth is at least 1: with no queue, the reserve can still be played.
func (p *Planner) maxDepth() int { return max(min(p.Skill.Depth, p.queue.length), 1) }

// deepen adds layers until the plans use the whole queue, or all of them would lose.
func (p *Planner) deepen() {
	layers := p.maxDepth() - p.depth
	width := max(p.Skill.Width/max(layers, 1), min(p.Skill.Width, minLayerWidth))
	for ; layers > 0; layers-- {
		keep := width
		if layers == 1 {
			keep = p.Skill.Width // for the next move
		}
		if !p.addLayer(width, keep) {
			return
		}
	}
}

// addLayer tries every move after the best few plans, and keeps the
// best of the longer plans. If there is none, it changes nothing.
func (p *Planner) addLayer(expand, keep int) bool {
	found := beams.Get().(*beam)
	defer beams.Put(found)
	found.reset(keep)
	next := p.queue.pieces[p.depth]
	for i := range min(expand, len(p.plans)) {
		from := &p.plans[i]
		p.tryPiece(found, from, next, from.reserve)
		if from.reserve != next {
			p.tryPiece(found, from, from.reserve, next)
		}
	}
	if len(found.plans) == 0 {
		return false
	}
	p.plans = found.appendSorted(slices.Grow(p.plans[:0], len(found.plans)))
	p.depth++
	return true
}

// tryPiece offers the beam every place for one piece, with the other kept in reserve.
func (p *Planner) tryPiece(found *beam, from *plan, kind, reserve engine.Cell) {
	rules := &p.position.Rules
	start, ok := p.startOf(kind, &from.stack)
	if !ok {
		return
	}
	r := reach{dropsOnly: !p.Skill.Expert, noHalfTurns: p.position.NoHalfTurns}
	findsSlots := p.evaluator == spins
	r.spins = kind == engine.T && rules.Spin != [5]int{}
	r.find(&from.stack, start)

	to := &p.child
	to.moves = from.moves
	heights := heightsOf(&from.stack)
	for place := range r.resting {
		// Most places leave gaps, and are not worth scoring once the beam holds better plans.
		if gaps, roofsSlot := place.gaps(&heights); gaps > 0 && (!roofsSlot || !findsSlots) {
			bound := int(from.score) + p.Skill.Noise + p.evaluator.upperBound(gaps)
			if bound <= found.threshold() && !place.clears(&from.stack) {
				continue
			}
		}
		last := engine.Shifted
		if r.spins {
			last = r.lastMove(place)
		}
		to.state = from.state
		to.reserve = reserve
		if to.play(rules, place, last, &p.outcome) && p.judge(from) > found.threshold() {
			to.moves[p.depth] = Move{place.piece(), rules.SpinOf(&from.stack, place.piece(), last)}
			found.add(to)
		}
	}
}

// startOf returns where a piece of the current layer starts, if it can be played.
func (p *Planner) startOf(kind engine.Cell, stack *engine.Stack) (engine.Piece, bool) {
	switch {
	case p.depth == 0 && kind == p.position.Piece.Kind:
		return p.position.Piece, true
	case kind == engine.Empty || p.depth == 0 && (!p.position.CanHold || p.Skill.NoHold):
		return engine.Piece{}, false
	default:
		return p.position.Rules.Spawn(stack, kind)
	}
}

// judge scores p.child, which is parent with one more move.
func (p *Planner) judge(parent *plan) int {
	earned := int(parent.earned) + p.evaluator.reward(&p.outcome)
	if p.Skill.Noise > 0 {
		earned += int(p.noise.Uint64() % uint64(p.Skill.Noise))
	}
	score := earned + p.evaluator.score(&p.child.state)
	p.child.earned, p.child.score = int32(earned), int32(score)
	return score
}

// follow plays a move. It keeps only the plans that begin with it, less that first move.
func (p *Planner) follow(move Move) {
	p.root.apply(&p.position.Rules, move, p.queue.pieces[0], &p.outcome)
	copy(p.queue.pieces[:], p.queue.pieces[1:])
	p.depth--

	// Only the differences between scores matter, and they must not grow for ever.
	base := p.plans[0].earned
	p.plans = slices.DeleteFunc(p.plans, func(other plan) bool { return other.moves[0] != move || p.depth == 0 })
	for i := range p.plans {
		kept := &p.plans[i]
		copy(kept.moves[:], kept.moves[1:])
		kept.earned, kept.score = kept.earned-base, kept.score-base
	}
}
