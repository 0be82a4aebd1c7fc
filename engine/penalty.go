package engine

import "time"

const maxQueued = 32

// penalty is one attack, which lands with one hole column.
type penalty struct {
	lines   int
	readyAt time.Duration // when it may land
}

// queue holds the penalties that wait, oldest first.
type queue struct {
	entries [maxQueued]penalty
	size    int
}

// push adds a penalty. In a full queue it joins the newest one.
func (q *queue) push(p penalty) {
	if q.size == maxQueued {
		q.size--
		p.lines += q.entries[q.size].lines
	}
	q.entries[q.size] = p
	q.size++
}

// take removes up to limit lines of the oldest penalty and returns how many.
func (q *queue) take(limit int) int {
	lines := min(limit, q.entries[0].lines)
	q.entries[0].lines -= lines
	if q.entries[0].lines == 0 {
		q.size = copy(q.entries[:], q.entries[1:q.size])
		q.entries[q.size] = penalty{} // so that equal queues compare equal
	}
	return lines
}

// cancel spends an attack on the queue and returns the lines it removes.
func (q *queue) cancel(attack int) (cancelled int) {
	for cancelled < attack && q.size > 0 {
		cancelled += q.take(attack - cancelled)
	}
	return cancelled
}

// handicap spares a player a share of all the penalty lines sent to them.
type handicap struct {
	percent int
	credit  int // hundredths of a line, carried over so that small attacks shrink too
}

func (h *handicap) reduce(lines int) int {
	h.credit += lines * h.percent
	spared := h.credit / 100
	h.credit %= 100
	return lines - spared
}

// Receive queues a penalty from larboard, less the player's handicap.
// Cheese and zen take none: it would count towards the goal, or break undo.
func (g *Game) Receive(lines int) {
	if g.rules.Cheese || g.rules.Zen {
		return
	}
	lines = g.handicap.reduce(max(lines, 0))
	if lines > 0 {
		g.queue.push(penalty{lines, g.now + g.rules.PenaltyDelay})
		g.stats.Received += lines
	}
}

// Incoming returns the penalty lines that wait in the queue.
func (g *Game) Incoming() int { return g.IncomingBy(Never) }

// IncomingBy returns the queued lines that would land if a drop cleared nothing at that time.
func (g *Game) IncomingBy(at time.Duration) (lines int) {
	for _, p := range g.queue.entries[:g.queue.size] {
		if p.readyAt <= at {
			lines += p.lines
		}
	}
	return lines
}

// landPenalties raises the board by the penalties whose delay has passed, until one tops the player out.
func (g *Game) landPenalties() (landed int) {
	for g.state == Playing && g.queue.size > 0 && g.queue.entries[0].readyAt <= g.now {
		lines := g.queue.take(g.queue.entries[0].lines)
		if !g.raise(&g.rules, lines, pick(&g.holes, Width)) {
			g.state = ToppedOut
		}
		landed += lines
	}
	return landed
}
