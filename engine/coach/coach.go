// Package coach reviews a game with the bot's search, and suggests moves.
package coach

import (
	"cmp"
	"slices"
	"time"

	"github.com/lolgrid/lolgrid/engine"
	"github.com/lolgrid/lolgrid/engine/bot/search"
	"github.com/lolgrid/lolgrid/engine/replay"
)

const (
	// MaxDrops bounds the work of one review. Of a longer game, it covers the last drops.
	MaxDrops = 3000
	// MaxMistakes is how many drops a review marks at most.
	MaxMistakes = 5

	minLoss       = 1.0 // in lines; any less is a matter of style
	maxCandidates = 16

	// Every drop gets a quick search, and those that seem to cost most a thorough one.
	quickWidth, thoroughWidth = 48, 900
	// A drop that is not the best also gets shallow searches, of each depth up to this one.
	shallowDepths = 3
)

// Point is one drop on a review's chart.
type Point struct {
	At time.Duration // game time of the drop
	// Score is what the bot expects of the position with that drop, in lines of
	// attack or, in cheese, lines dug out. Only the differences between scores mean anything.
	Score float64
}

// Mistake is a drop that cost much.
type Mistake struct {
	Point          int         // its index in the review's chart
	Before         engine.Game // as the piece spawned; Before.Position() plays on from there
	Played, Better search.Move // a kind other than Before.Piece()'s comes by hold
	Loss           float64     // in lines
	Reason         string      // completes "This drop …", as in "leaves a hole"
}

// Review is what the coach has to say about one track.
type Review struct {
	Skipped  int // the drops before the chart's first; 0 unless there are over MaxDrops
	Chart    []Point
	Mistakes []Mistake // the costliest first
}

// Reviewer works on a review in steps of a few milliseconds, so that
// its caller can show progress, share the CPU, or give up between them.
type Reviewer struct {
	track      replay.Stepper
	drops      int // to chart; -1 until they are counted
	review     Review
	candidates []Mistake // the costliest by the quick search, first
	checked    int       // of the candidates
	planner    *search.Planner
}

// NewReviewer does no work yet.
func NewReviewer(track replay.Track) *Reviewer {
	return &Reviewer{track: replay.NewStepper(track), drops: -1, planner: search.NewPlanner(search.Skill{}, 0)}
}

// Step does a little of the work, and reports whether there is more.
func (r *Reviewer) Step() (more bool) {
	switch {
	case r.drops < 0:
		r.count()
	case len(r.review.Chart) < r.drops:
		r.chartNext()
	case r.checked < len(r.candidates):
		r.checkNext()
	}
	return len(r.review.Chart) < r.drops || r.checked < len(r.candidates)
}

// Progress returns the share of the work that is done, from 0 to 1. It never falls.
func (r *Reviewer) Progress() float64 {
	const checkCost = thoroughWidth / quickWidth // in drops charted
	if r.drops < 0 {
		return 0
	}
	left := r.drops - len(r.review.Chart) + checkCost*maxCandidates
	if len(r.review.Chart) == r.drops {
		left = checkCost * (len(r.candidates) - r.checked)
	}
	return 1 - float64(left)/float64(r.drops+checkCost*maxCandidates)
}

// Review returns the result, once Step has returned false.
func (r *Reviewer) Review() Review { return r.review }

func (r *Reviewer) count() {
	whole, drops := r.track, 0
	for step := range whole.Steps {
		if step.Locked && !step.Drop.Returned {
			drops++
		}
	}
	r.drops = min(drops, MaxDrops)
	for ; r.review.Skipped < drops-r.drops; r.review.Skipped++ {
		nextPiece(&r.track)
	}
}

func (r *Reviewer) chartNext() {
	piece, _ := nextPiece(&r.track)
	candidate := Mistake{Point: len(r.review.Chart), Before: piece.before, Played: search.MoveOf(piece.drop)}
	played, _ := r.judge(&candidate, quickWidth)
	r.review.Chart = append(r.review.Chart, Point{piece.at, inLines(played.Score)})
	r.candidates = keepCostliest(r.candidates, &candidate, maxCandidates)
}

func (r *Reviewer) checkNext() {
	mistake := r.candidates[r.checked]
	r.checked++
	played, better := r.judge(&mistake, thoroughWidth)
	if mistake.Loss >= minLoss && better.Score > played.Score {
		position := search.PositionOf(&mistake.Before)
		mistake.Reason = reason(&position, played, better)
		r.review.Mistakes = keepCostliest(r.review.Mistakes, &mistake, MaxMistakes)
	}
}

// judge sets a drop's better move and its loss, and returns the best plans with the drop and without it.
//
// The loss is a mean over the deep search and the shallow ones. The deep one alone would excuse
// a mistake that only a bot can repair, and blame a drop for what only a bot can foresee.
func (r *Reviewer) judge(m *Mistake, width int) (played, better search.Plan) {
	position := search.PositionOf(&m.Before)
	played, better = r.compare(&position, m.Played, search.Expert(width))
	m.Loss = 0
	if len(better.Moves) == 0 || better.Moves[0].Same(m.Played) {
		return played, better
	}
	loss := better.Score - played.Score
	for depth := 1; depth <= shallowDepths; depth++ {
		shallowPlayed, shallowBetter := r.compare(&position, m.Played, search.Skill{Width: 8 * depth, Depth: depth, Expert: true})
		loss += shallowBetter.Score - shallowPlayed.Score
	}
	m.Better, m.Loss = better.Moves[0], inLines(loss)/(1+shallowDepths)
	return played, better
}

// compare returns the best plan after a move, and the best of all. The second gets
// nothing for a perfect clear, so that missing one is no mistake.
func (r *Reviewer) compare(position *search.Position, move search.Move, skill search.Skill) (played, best search.Plan) {
	plain := *position
	plain.Rules.Perfect = 0
	r.planner.Skill = skill
	best = r.planner.Best(&plain)
	if len(best.Moves) > 0 && best.Moves[0].Same(move) {
		return best, best
	}
	return r.planner.BestAfter(position, move), best
}

// keepCostliest adds a drop to a sorted list of at most limit, if it lost anything.
func keepCostliest(list []Mistake, m *Mistake, limit int) []Mistake {
	if m.Loss <= 0 || len(list) == limit && m.Loss <= list[limit-1].Loss {
		return list
	}
	list = append(list[:min(len(list), limit-1)], *m)
	slices.SortStableFunc(list, func(a, b Mistake) int { return cmp.Compare(b.Loss, a.Loss) })
	return list
}

func inLines(score int) float64 { return float64(score) / search.Line }

// Hint returns the bot's move for the falling piece of a game that goes on, from where it is.
// Effort, from 0 to 1, is the share of the full search to spend; that takes a few milliseconds.
func Hint(g *engine.Game, effort float64) search.Move {
	position := search.PositionOf(g)
	width := max(int(effort*thoroughWidth), quickWidth)
	return search.NewPlanner(search.Expert(width), 0).Choose(&position)
}
