package engine

import (
	"math"
	"time"
)

const (
	lockDelay = 500 * time.Millisecond
	maxResets = 15

	linesPerLevel = 10
	// At this interval a piece crosses the board within one millisecond, the
	// game's smallest step, so a higher speed would play no differently.
	minInterval = time.Millisecond / (Height + 5)
)

// Never is the deadline of a game that has ended.
const Never time.Duration = math.MaxInt64

// intervals holds the time to fall one cell at each level: 0.9^level seconds.
var intervals = func() (all []time.Duration) {
	for interval := time.Second; interval > minInterval; interval = interval * 9 / 10 {
		all = append(all, interval)
	}
	return append(all, minInterval)
}()

// fall is the timing of the current piece.
//
// Gravity keeps a beat that no key shifts. The lock delay starts afresh on each
// new lowest row, and at most maxResets times between two of them. A kick upwards
// takes a reset too, and is refused when none is left. So every piece locks in bounded time.
type fall struct {
	beat    time.Duration // when gravity next pulls
	lockAt  time.Duration
	resting bool
	lowest  int
	resets  int
}

// Advance runs gravity and the lock delay up to now. It stops early when a piece
// locks, and returns the drop and true: call it until it returns false.
// How time is sliced into calls never changes the result.
func (g *Game) Advance(now time.Duration) (Drop, bool) {
	for g.state == Playing {
		next := g.Deadline()
		if next > now {
			g.now = max(g.now, now)
			break
		}
		g.now = next
		for !g.fall.resting && g.fall.beat <= g.now {
			g.fall.beat += g.interval()
			g.move(SoftDrop)
		}
		if g.lockDue() {
			return g.lock(), true
		}
	}
	return Drop{}, false
}

// Deadline returns the next moment at which anything changes by itself. It is
// always after [Game.Now], and a whole millisecond if the inputs came on whole ones.
func (g *Game) Deadline() time.Duration {
	switch {
	case g.state != Playing:
		return Never
	case g.fall.resting:
		return g.fall.lockAt
	default:
		return (g.fall.beat + time.Millisecond - 1).Truncate(time.Millisecond)
	}
}

// Speed returns the pull of gravity in cells a second.
func (g *Game) Speed() float64 { return float64(time.Second) / float64(g.interval()) }

func (g *Game) interval() time.Duration {
	return intervals[min(g.stats.Lines/linesPerLevel, len(intervals)-1)]
}

func (g *Game) lockDue() bool { return g.fall.resting && g.fall.lockAt <= g.now }

func (g *Game) startFall() {
	g.fall = fall{
		beat:    g.now + g.interval(),
		lockAt:  g.now + lockDelay,
		resting: g.stack.gap(g.piece) == 0,
		lowest:  g.piece.Bottom(),
	}
}

// move carries out an action that moves the piece, if it can, and keeps the timing in step.
func (g *Game) move(a Action) {
	f := &g.fall
	to, moved := g.stack.Move(g.piece, a)
	lifted := to.y < g.piece.y
	if !moved || lifted && f.resets == maxResets {
		return
	}
	wasResting := f.resting
	g.piece, g.justTurned, f.resting = to, a.turns(), g.stack.gap(to) == 0

	switch {
	case to.Bottom() > f.lowest:
		f.lowest, f.resets, f.lockAt = to.Bottom(), 0, g.now+lockDelay
	case (wasResting || f.resting || lifted) && f.resets < maxResets:
		f.resets, f.lockAt = f.resets+1, g.now+lockDelay
	}
	if wasResting {
		f.beat = firstAfter(g.now, f.beat, g.interval())
	}
}

// firstAfter returns the first of start, start+period, … that is later than now.
func firstAfter(now, start, period time.Duration) time.Duration {
	if start > now {
		return start
	}
	return now + period - (now-start)%period
}
