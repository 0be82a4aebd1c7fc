package search

import (
	"cmp"
	"encoding/binary"
	"flag"
	"math"
	"math/rand/v2"
	"os"
	"slices"
	"testing"

	"github.com/lolgrid/lolgrid/engine"
)

var (
	trainFile = flag.String("train", "", "the weights to learn: spins, clears or digging")
	trainOut  = flag.String("out", "", "the file to write (default: the one that is built in)")
)

// course is how one file of weights is learned.
type course struct {
	mode     engine.Mode
	pressure float64 // the most penalty lines a piece in a game
	discount float64 // what a reward is worth one search later
	loss     float64 // the cost of topping out, in lines
	rate     float64 // the first learning rate; it falls to nothing
	damping  float64 // the error, in lines, that a weight is taken to have seen before its first step
}

var courses = map[string]course{
	"spins":   {engine.Modern2, 0.9, 0.92, 20, 0.2, 30},
	"clears":  {engine.Classic, 0.9, 0.92, 20, 0.2, 30},
	"digging": {engine.Cheese100, 0, 0.84, 15, 0.08, 10},
}

const (
	trainWidth   = 72
	siblings     = 4   // states that share one step's pieces
	luckShare    = 0.8 // of the error that those states have in common
	stepsPerGame = 60  // on average, if the game is not lost first
)

// BenchmarkTrain learns weights from zero by self-play, and writes their file. It takes one
// step for each iteration, so -benchtime=250000x sets its length. The same length gives the same file.
//
// It is fitted value iteration. A step takes a few states from the last layer of a search, where
// nothing is known of the next pieces, and searches on from each with the same new pieces. Each
// state's score then moves towards what its search found.
func BenchmarkTrain(b *testing.B) {
	course, ok := courses[*trainFile]
	if !ok {
		b.Skip("name the weights with -train")
	}
	if b.N == 1 {
		return // the benchmark's trial run
	}
	t := newTrainer(course)
	for i := range b.N {
		t.step(course.rate * (1 - float64(i)/float64(b.N)))
	}
	file, err := binary.Append(nil, binary.LittleEndian, &t.learner.weights)
	if err == nil {
		err = os.WriteFile(cmp.Or(*trainOut, "weights/"+*trainFile+".bin"), file, 0o644)
	}
	if err != nil {
		b.Fatal(err)
	}
	b.ReportMetric(math.Sqrt(t.squaredError/float64(t.updates))/Line, "error")
	b.ReportMetric(float64(b.N)/float64(t.games), "steps/game")
}

// param is what training knows of one weight.
type param struct {
	exact    float64 // before it is rounded
	gradient float64 // in this step
	squares  float64 // of its earlier gradients, slowly forgotten
}

type trainer struct {
	course  course
	rules   engine.Rules
	random  *rand.Rand
	planner *Planner
	learner *learned
	params  map[*int16]*param

	states   []state // to learn from in the next step
	bag      []engine.Cell
	pressure float64 // penalty lines a piece in this game

	games, updates int
	squaredError   float64
}

func newTrainer(c course) *trainer {
	t := &trainer{
		course: c, rules: c.mode.Rules(), random: rand.New(rand.NewPCG(1, 1)),
		planner: NewPlanner(Expert(trainWidth), 0), params: map[*int16]*param{},
	}
	t.learner = t.planner.evaluatorFor(&Position{Rules: t.rules}).(*learned)
	t.learner.weights = weights{}
	return t
}

func (t *trainer) step(rate float64) {
	if len(t.states) == 0 || t.random.IntN(stepsPerGame) == 0 {
		t.games++
		t.states, t.bag = []state{{reserve: t.deal()}}, nil
		t.pressure = max(0, t.course.pressure*(1.5*t.random.Float64()-0.5)) // a third of the games have none
	}
	pieces := make([]engine.Cell, maxDepth)
	for i := range pieces {
		pieces[i] = t.deal()
	}
	luck, states := t.random.Uint64(), t.states
	errors, mean := make([]float64, len(states)), 0.0
	t.states = nil
	for i := range states {
		position := t.reveal(states[i], pieces, rand.New(rand.NewPCG(luck, 0)))
		target := -t.course.loss * Line
		if position.Stack.Fits(position.Piece) {
			if best := t.planner.Best(&position); len(best.Moves) == len(pieces) {
				target = max(target, t.course.discount*float64(best.Score))
				if t.states == nil {
					t.states = t.pickStates()
				}
			}
		}
		errors[i] = target - float64(t.learner.score(&states[i]))
		mean += errors[i] / float64(len(states))
	}
	// Most of what the errors share is the luck of the pieces, which no weight should learn.
	var used []*int16
	for i := range states {
		miss := errors[i] - luckShare*mean
		t.squaredError, t.updates = t.squaredError+miss*miss, t.updates+1
		miss = min(max(miss, -12*Line), 12*Line)
		used = t.blame(used, states[i], miss)
		used = t.blame(used, mirror(states[i]), miss)
	}
	// As in RMSProp, a weight that is seldom used takes larger steps.
	for _, weight := range used {
		if p := t.params[weight]; p.gradient != 0 {
			p.squares = p.squares*0.999 + p.gradient*p.gradient
			p.exact += rate * Line * p.gradient / math.Sqrt(p.squares+t.course.damping*t.course.damping*Line*Line)
			*weight, p.gradient = int16(math.Round(p.exact)), 0
		}
	}
}

func (t *trainer) deal() engine.Cell {
	if len(t.bag) == 0 || !t.rules.Bag {
		t.bag = []engine.Cell{engine.I, engine.S, engine.Z, engine.J, engine.L, engine.T, engine.O}
		t.random.Shuffle(len(t.bag), func(i, j int) { t.bag[i], t.bag[j] = t.bag[j], t.bag[i] })
	}
	kind := t.bag[0]
	t.bag = t.bag[1:]
	return kind
}

// reveal decides what the search could not know of a state: the holes of its penalty lines, and new attacks.
func (t *trainer) reveal(s state, pieces []engine.Cell, luck *rand.Rand) Position {
	p := Position{
		Rules: t.rules, Stack: s.stack, Held: s.reserve, CanHold: true, Next: pieces[1:],
		Chain:       engine.Chain{Combo: int(s.combo), BackToBack: s.backToBack},
		PenaltyRows: int(s.penaltyRows), Incoming: int(s.incoming),
	}
	sizes := []int{1, 1, 2, 2, 3, 3}
	if t.rules.BackToBack > 0 {
		sizes = []int{1, 1, 2, 2, 3, 4, 4, 5, 5, 5, 5, 5}
	}
	meanSize := 0.0
	for _, size := range sizes {
		meanSize += float64(size) / float64(len(sizes))
	}
	for range pieces {
		if !t.rules.Cheese && luck.Float64() < t.pressure/meanSize {
			p.Incoming += sizes[luck.IntN(len(sizes))]
		}
	}
	if t.rules.PenaltyDelay > 0 && s.incoming == 0 {
		p.Grace = luck.IntN(3)
	}
	for left := int(s.landed); left > 0; {
		lines := min(left, sizes[luck.IntN(len(sizes))])
		raise(&p, lines, luck.IntN(engine.Width))
		left -= lines
	}
	for t.rules.Cheese && p.PenaltyRows < 9 {
		if hole := luck.IntN(engine.Width); p.PenaltyRows == 0 || p.Stack[hole]&1 != 0 {
			raise(&p, 1, hole)
		}
	}
	p.Piece, _ = t.rules.Spawn(&p.Stack, pieces[0])
	return p
}

func raise(p *Position, lines, hole int) {
	for x := range p.Stack {
		p.Stack[x] <<= lines
		if x != hole {
			p.Stack[x] |= 1<<lines - 1
		}
	}
	p.PenaltyRows += lines
}

// pickStates chooses from the search that just ended. The first, which the game goes on from, is
// mostly the best. The last is often a poor move's, so that the weights learn what to avoid.
func (t *trainer) pickStates() []state {
	plans := t.planner.plans
	states := []state{plans[0].state}
	for len(states) < siblings {
		states = append(states, plans[t.random.IntN(len(plans))].state)
	}
	if t.random.IntN(2) == 0 {
		position := t.planner.position
		before, moves := t.planner.root, plans[0].moves[:t.planner.depth-1]
		for i, move := range moves {
			before.apply(&position.Rules, move, t.planner.queue.pieces[i], new(outcome))
		}
		t.planner.plans, t.planner.depth = []plan{{state: before}}, len(moves)
		t.planner.addLayer(1, 30)
		states[siblings-1] = t.planner.plans[t.random.IntN(len(t.planner.plans))].state
	}
	if t.random.IntN(8) == 0 {
		slices.Reverse(states)
	}
	return states
}

// blame adds a miss to the gradient of each weight of a state, and appends those weights.
func (t *trainer) blame(used []*int16, s state, miss float64) []*int16 {
	before := len(used)
	e := evaluation{weights: &t.learner.weights, used: &used}
	e.run(&s, t.learner.findsSlots)
	for _, weight := range used[before:] {
		if t.params[weight] == nil {
			t.params[weight] = &param{exact: float64(*weight)}
		}
		t.params[weight].gradient += miss
	}
	return used
}

func mirror(s state) state {
	slices.Reverse(s.stack[:])
	s.reserve = [...]engine.Cell{
		engine.I: engine.I, engine.S: engine.Z, engine.Z: engine.S, engine.J: engine.L,
		engine.L: engine.J, engine.T: engine.T, engine.O: engine.O,
	}[s.reserve]
	return s
}
