package search

import (
	"math"
	"slices"
	"sync"
)

// plan is a run of moves, and where it leads.
type plan struct {
	state
	moves  [maxDepth]Move
	earned int32 // the reward of its moves
	score  int32 // that, and the score of its state
}

// beam keeps the best plans that it is offered.
type beam struct {
	width  int
	plans  []plan
	heap   []rank          // the worst plan first
	byHash [1 << 12]uint16 // the index of a plan that may have a state with this hash
}

// rank is a plan's score in the high half and its index in the low half, so that ranks sort by score.
type rank int64

func rankOf(score int32, index int) rank { return rank(score)<<32 | rank(index) }
func (r rank) index() int                { return int(uint32(r)) }

// beams lets all bots share the memory that only a running search needs.
var beams = sync.Pool{New: func() any { return new(beam) }}

func (b *beam) reset(width int) {
	b.width, b.plans, b.heap = width, b.plans[:0], b.heap[:0]
	clear(b.byHash[:])
}

// threshold returns the score that a plan must beat.
func (b *beam) threshold() int {
	if len(b.heap) < b.width {
		return math.MinInt32
	}
	return int(b.heap[0] >> 32)
}

// add takes a plan that beats the threshold, unless the beam has one with the same state and as good a score.
func (b *beam) add(p *plan) {
	slot := &b.byHash[p.hash()%uint64(len(b.byHash))]
	if i := int(*slot); i < len(b.plans) && b.plans[i].score >= p.score && b.plans[i].state == p.state {
		return
	}
	if index := len(b.plans); index < b.width {
		*slot, b.plans, b.heap = uint16(index), append(b.plans, *p), append(b.heap, rankOf(p.score, index))
		if len(b.heap) == b.width {
			slices.Sort(b.heap) // a sorted slice is a heap
		}
		return
	}
	index := b.heap[0].index()
	*slot, b.plans[index] = uint16(index), *p
	b.replaceWorst(rankOf(p.score, index))
}

func (b *beam) replaceWorst(r rank) {
	at := 0
	for child := 1; child < len(b.heap); child = 2*at + 1 {
		if child+1 < len(b.heap) && b.heap[child+1] < b.heap[child] {
			child++
		}
		if r <= b.heap[child] {
			break
		}
		b.heap[at], at = b.heap[child], child
	}
	b.heap[at] = r
}

// appendSorted appends the plans, best first.
func (b *beam) appendSorted(plans []plan) []plan {
	slices.Sort(b.heap)
	for _, r := range slices.Backward(b.heap) {
		plans = append(plans, b.plans[r.index()])
	}
	return plans
}

func (s *state) hash() uint64 {
	const odd = 0x9e3779b97f4a7c15
	h := uint64(s.reserve)
	for x := 0; x < len(s.stack); x += 2 {
		h = (h ^ (uint64(s.stack[x]) | uint64(s.stack[x+1])<<24)) * odd
	}
	return h >> 48
}
