package bot

import "github.com/lolgrid/lolgrid/engine"

const maxBreadth, maxLookahead = 4, 2

// plan is a run of moves, and where it leads.
type plan struct {
	moves  [1 + maxLookahead]move
	held   engine.Cell
	stack  engine.Stack
	placed int // how many moves it has
	dealt  int // previews used up
	combo  int
	earned int // the worth of its drops
	score  int // that, and the worth of the stack they leave
}

// beam holds the best plans seen, best first.
type beam struct {
	all           [maxBreadth]plan
	size, breadth int
}

func (b *beam) wants(score int) bool { return b.size < b.breadth || score > b.all[b.size-1].score }

// offer takes a plan in place of the worst, or of one that ends alike: with hold,
// several orders lead to the same stack.
func (b *beam) offer(p *plan) {
	if !b.wants(p.score) {
		return
	}
	at := min(b.size, b.breadth-1)
	for i := range b.size {
		if twin := &b.all[i]; twin.held == p.held && twin.stack == p.stack {
			at = i
		}
	}
	if at < b.size && b.all[at].score >= p.score {
		return
	}
	b.size = max(b.size, at+1)
	for ; at > 0 && b.all[at-1].score < p.score; at-- {
		b.all[at] = b.all[at-1]
	}
	b.all[at] = *p
}

// follow keeps the rest of the plans that begin with a move, which used up so many previews.
func (b *beam) follow(made move, dealt int) {
	kept := 0
	for _, p := range b.all[:b.size] {
		if p.moves[0] == made && p.placed > 1 {
			copy(p.moves[:], p.moves[1:])
			p.placed, p.dealt = p.placed-1, p.dealt-dealt
			b.all[kept] = p
			kept++
		}
	}
	b.size = kept
}
