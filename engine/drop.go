package engine

import "math/bits"

// Drop tells what came of locking one piece.
type Drop struct {
	Rows    uint32 // bit y: row y was cleared
	Cleared int    // how many rows that is
	Combo   int    // drops in a row that cleared lines, this one included

	Sent      int // penalty lines for starboard
	Cancelled int // queued penalty lines that the attack removed first
	Landed    int // penalty lines added to the board

	Spin, BackToBack, Perfect bool // set only under rules that reward them
}

// lock ends the piece's fall, settles attack and defence, and brings the next piece.
func (g *Game) lock() Drop {
	d := g.place()
	switch {
	case g.rules.Goal > 0 && g.stats.Lines+d.Cleared >= g.rules.Goal:
		g.state = Finished
	case g.stack.Height() > Height:
		g.state = ToppedOut
	}
	if d.Cleared > 0 {
		attack := g.rules.Attack(d)
		d.Cancelled = g.defend(attack)
		d.Sent = attack - d.Cancelled
	} else {
		d.Landed = g.landPenalties()
	}
	g.stats.add(d)
	if g.state == Playing {
		g.holdUsed = false
		g.spawn(g.dealer.deal())
	}
	return d
}

// place puts the piece on the board and says what kind of clear that made.
func (g *Game) place() Drop {
	d := Drop{Spin: g.rules.Spin != [5]int{} && g.justTurned && g.stack.wedged(g.piece)}
	d.Rows = g.stack.Place(g.piece)
	g.board.place(g.piece, d.Rows)
	if d.Rows == 0 {
		return d
	}
	d.Cleared = bits.OnesCount32(d.Rows)
	d.Combo = g.stats.Combo + 1
	d.Perfect = g.rules.Perfect > 0 && g.stack == Stack{}
	hard := d.Cleared == 4 || d.Spin
	d.BackToBack = g.rules.BackToBack > 0 && hard && g.streak
	g.streak = hard
	return d
}

func (s *Stats) add(d Drop) {
	s.Pieces++
	s.Lines += d.Cleared
	s.Combo = d.Combo
	s.Sent += d.Sent
	s.Cancelled += d.Cancelled
	s.Landed += d.Landed
}
