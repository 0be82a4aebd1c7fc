package engine

import "time"

const maxQueued = 32

// penalty is one attack, which lands with one hole column.
type penalty struct {
	lines  int
	ripeAt time.Duration // when it may land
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
	}
	return lines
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
func (g *Game) Receive(lines int) {
	lines = g.handicap.reduce(max(lines, 0))
	if lines > 0 {
		g.queue.push(penalty{lines, g.now + g.rules.PenaltyDelay})
		g.stats.Received += lines
	}
}

// Incoming returns the penalty lines that wait in the queue.
func (g *Game) Incoming() int {
	lines := 0
	for _, p := range g.queue.entries[:g.queue.size] {
		lines += p.lines
	}
	return lines
}

// defend spends an attack on the queue and returns the lines it cancels.
func (g *Game) defend(attack int) (cancelled int) {
	for cancelled < attack && g.queue.size > 0 {
		cancelled += g.queue.take(attack - cancelled)
	}
	return cancelled
}

// landPenalties raises the board by the ripe penalties, until one tops the player out.
func (g *Game) landPenalties() (landed int) {
	for g.state == Playing && g.queue.size > 0 && g.queue.entries[0].ripeAt <= g.now {
		lines := g.queue.take(g.queue.entries[0].lines)
		if lines > Height-g.stack.Height() {
			g.state = ToppedOut
		}
		g.board.raise(lines, pick(&g.holes, Width))
		g.stack = g.board.Stack()
		landed += lines
	}
	return landed
}
