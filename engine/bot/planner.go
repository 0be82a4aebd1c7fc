package bot

import (
	"math/bits"
	"math/rand/v2"

	"github.com/lolgrid/lolgrid/engine"
)

// planner runs a beam search over the pieces in view. It keeps its plans while the
// game goes as foreseen, so most pieces cost it only one step of the search.
type planner struct {
	skill  skill
	chance rand.PCG

	rules    engine.Rules
	canHold  bool // the falling piece
	next     [engine.Previews]engine.Cell
	taste    taste
	plans    beam
	foreseen engine.Stack // after the last move
}

// choose returns the move that starts the best plan.
func (p *planner) choose(g *engine.Game) move {
	stack, piece := g.Stack(), g.Piece()
	p.rules, p.next, p.canHold = g.Mode().Rules(), g.Next(), g.CanHold()
	p.taste = tasteFor(p.skill.ambition, stack.Height()+g.Incoming())
	if p.plans.size == 0 || stack != p.foreseen || piece != engine.Spawn(piece.Kind) || !p.canHold {
		p.plans.size = 1
		p.plans.all[0] = plan{stack: stack, held: g.Held(), combo: g.Stats().Combo, score: p.taste.judgeStack(&stack)}
	}
	for p.plans.all[0].placed <= p.skill.lookahead {
		deeper := p.deepen(piece)
		if deeper.size == 0 {
			break
		}
		p.plans = deeper
	}
	if p.plans.all[0].placed == 0 { // every move loses
		p.plans.size = 0
		return move{}
	}

	best, dealt := p.plans.all[0].moves[0], 1
	if best.hold && g.Held() == engine.Empty {
		dealt++
	}
	p.plans.follow(best, dealt)
	p.foreseen = stack
	p.foreseen.Place(stack.Landing(best.piece))
	return best
}

// deepen finds the best ways to add one move to the plans. Places that leave no
// gap go first, and set a bar that few of the others need to be tried against.
func (p *planner) deepen(falling engine.Piece) beam {
	found := beam{breadth: p.skill.breadth}
	for _, flush := range [...]bool{true, false} {
		for i := range p.plans.size {
			if from := &p.plans.all[i]; flush || found.wants(p.hope(from, 0, 1)) {
				p.extend(&found, *from, falling, flush)
			}
		}
	}
	return found
}

// hope is about the best score that a plan can have after such a drop.
func (p *planner) hope(from *plan, altitude, gaps int) int {
	return from.score + p.skill.blur + p.taste.glance(altitude, gaps)
}

// extend tries the places for the plan's next piece, and for the one that hold would bring.
func (p *planner) extend(found *beam, from plan, piece engine.Piece, flush bool) {
	if from.placed > 0 {
		piece = p.deal(&from)
	}
	if !from.stack.Fits(piece) {
		return
	}
	var spare [len(turns) * engine.Width]aim
	skyline := skylineOf(&from.stack)
	sweep := func(piece engine.Piece, hold bool) {
		aims := aimsFor(&from.stack, piece, spare[:0])
		for i := range aims {
			a := &aims[i]
			if altitude, gaps := skyline.rest(a); flush == (gaps == 0) && found.wants(p.hope(&from, altitude, gaps)) {
				m := a.move
				m.hold = hold
				p.try(found, &from, m)
			}
		}
	}
	sweep(piece, false)
	if !p.skill.holds || from.placed == 0 && !p.canHold || from.held == piece.Kind {
		return
	}
	other := engine.Spawn(from.held)
	if from.held == engine.Empty {
		other = p.deal(&from)
	}
	from.held = piece.Kind
	if from.stack.Fits(other) {
		sweep(other, true)
	}
}

func (p *planner) deal(to *plan) engine.Piece {
	to.dealt++
	return engine.Spawn(p.next[to.dealt-1])
}

// try drops the piece and offers the outcome to the beam, unless it loses the game.
func (p *planner) try(found *beam, from *plan, m move) {
	to := *from
	piece := to.stack.Landing(m.piece)
	drop := engine.Drop{Cleared: bits.OnesCount32(to.stack.Place(piece))}
	if to.stack.Height() > engine.Height {
		return
	}
	if drop.Cleared > 0 {
		drop.Combo = from.combo + 1
	}
	to.moves[to.placed] = m
	to.placed++
	to.combo = drop.Combo
	to.earned += int(p.chance.Uint64() % uint64(p.skill.blur))
	to.earned += p.taste.judgeDrop(engine.Height-1-piece.Bottom(), drop.Cleared, p.rules.Attack(drop))
	to.score = to.earned + p.taste.judgeStack(&to.stack)
	found.offer(&to)
}
