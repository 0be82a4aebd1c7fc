package bot

import (
	"math/bits"
	"math/rand/v2"

	"github.com/lolgrid/lolgrid/engine"
)

const maxBreadth = 6

// turns lists the ways to turn a new piece, starting with not at all.
var turns = [...][]engine.Action{{}, {engine.TurnRight}, {engine.TurnLeft}, {engine.TurnHalf}}

// move is the keys that aim one piece.
type move struct {
	hold  bool
	turn  uint8 // an index into turns
	side  engine.Action
	steps uint8
}

func (m move) appendKeys(keys []engine.Action) []engine.Action {
	if m.hold {
		keys = append(keys, engine.Hold)
	}
	keys = append(keys, turns[m.turn]...)
	for range m.steps {
		keys = append(keys, m.side)
	}
	return keys
}

// plan is a run of moves, of which only the first is kept, and where it leads.
type plan struct {
	first  move
	placed int // pieces
	dealt  int // previews used up
	stack  engine.Stack
	held   engine.Cell
	combo  int
	earned int // the worth of its drops
	score  int // that, and the worth of the stack they leave
}

// beam holds the best plans seen, best first.
type beam struct {
	plans [maxBreadth]plan
	size  int
}

func (b *beam) offer(p *plan, breadth int) {
	at := b.size
	for at > 0 && b.plans[at-1].score < p.score {
		at--
	}
	if at < breadth {
		b.size = min(b.size+1, breadth)
		copy(b.plans[at+1:b.size], b.plans[at:])
		b.plans[at] = *p
	}
}

// planner runs a beam search over the pieces in view.
type planner struct {
	skill  skill
	chance rand.PCG

	rules engine.Rules
	next  [engine.Previews]engine.Cell
	taste taste
	found beam
}

// choose returns the move that starts the best plan.
func (p *planner) choose(g *engine.Game) move {
	start := plan{stack: g.Stack(), held: g.Held(), combo: g.Stats().Combo}
	p.rules, p.next = g.Mode().Rules(), g.Next()
	p.taste = tasteFor(p.skill.ambition, start.stack.Height()+g.Incoming())
	p.found = beam{}
	p.extend(start, g.Piece(), g.CanHold())

	best := p.found.plans[0].first
	for range p.skill.lookahead {
		before := p.found
		p.found.size = 0
		for _, from := range before.plans[:before.size] {
			piece := engine.Spawn(p.deal(&from))
			p.extend(from, piece, true)
		}
		if p.found.size > 0 {
			best = p.found.plans[0].first
		}
	}
	return best
}

func (p *planner) deal(to *plan) engine.Cell {
	to.dealt++
	return p.next[to.dealt-1]
}

// extend tries every place for the piece, and for the one that hold would bring.
func (p *planner) extend(from plan, piece engine.Piece, canHold bool) {
	if !from.stack.Fits(piece) {
		return
	}
	p.sweep(&from, piece, move{})
	if !p.skill.holds || !canHold || from.held == piece.Kind {
		return
	}
	other := from.held
	if other == engine.Empty {
		other = p.deal(&from)
	}
	from.held = piece.Kind
	if piece = engine.Spawn(other); from.stack.Fits(piece) {
		p.sweep(&from, piece, move{hold: true})
	}
}

// sweep tries each place that a turn, steps to one side and a hard drop can reach.
func (p *planner) sweep(from *plan, piece engine.Piece, m move) {
	for turn, keys := range turns[:outlines(piece.Kind)] {
		turned := piece
		for _, key := range keys {
			turned, _ = from.stack.Move(turned, key)
		}
		m.turn, m.steps = uint8(turn), 0
		p.try(from, turned, m)
		for _, m.side = range [...]engine.Action{engine.Left, engine.Right} {
			at, moved := from.stack.Move(turned, m.side)
			for m.steps = 1; moved; m.steps++ {
				p.try(from, at, m)
				at, moved = from.stack.Move(at, m.side)
			}
		}
	}
}

// outlines returns how many different shapes the turns of a piece have.
func outlines(kind engine.Cell) int {
	switch kind {
	case engine.O:
		return 1
	case engine.I, engine.S, engine.Z:
		return 2
	default:
		return len(turns)
	}
}

// try drops the piece and offers the outcome to the beam, unless it loses the game.
func (p *planner) try(from *plan, piece engine.Piece, m move) {
	to := *from
	piece = to.stack.Landing(piece)
	drop := engine.Drop{Cleared: bits.OnesCount32(to.stack.Place(piece))}
	if to.stack.Height() > engine.Height {
		return
	}
	if drop.Cleared > 0 {
		drop.Combo = from.combo + 1
	}
	if from.placed == 0 {
		to.first = m
		to.earned = int(p.chance.Uint64() % uint64(p.skill.blur))
	}
	to.placed++
	to.combo = drop.Combo
	to.earned += p.taste.judgeDrop(engine.Height-1-piece.Bottom(), drop.Cleared, p.rules.Attack(drop))
	to.score = to.earned + p.taste.judgeStack(&to.stack)
	p.found.offer(&to, p.skill.breadth)
}
