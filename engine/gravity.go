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

// Never is the deadline of a game in which nothing will change by itself:
// one that has ended, or one without gravity.
const Never time.Duration = math.MaxInt64

// intervals holds the time to fall one cell at each level: 0.9^level seconds.
var intervals = func() (all []time.Duration) {
	for interval := time.Second; interval > minInterval; interval = interval * 9 / 10 {
		all = append(all, interval)
	}
	return append(all, minInterval)
}()

// interval returns the time that a piece takes to fall one cell.
func (g *Game) interval() time.Duration {
	if g.rules.SteadyGravity {
		return intervals[0]
	}
	return intervals[min(g.stats.Lines/linesPerLevel, len(intervals)-1)]
}

// fall is the timing of the current piece.
//
// Gravity pulls at fixed intervals, which no key shifts. The lock delay restarts on each
// new lowest row, and at most maxResets times between two of them. A kick upwards
// takes a reset too, and is refused when none is left. So every piece locks in bounded time.
type fall struct {
	pullAt  time.Duration
	lockAt  time.Duration
	resting bool
	lowest  int
	resets  int
}

func (f *fall) lockDue(now time.Duration) bool { return f.resting && f.lockAt <= now }

func (f *fall) deadline() time.Duration {
	if f.resting {
		return f.lockAt
	}
	return (f.pullAt + time.Millisecond - 1).Truncate(time.Millisecond)
}

// moved updates the timing for a piece that has just moved to p.
func (f *fall) moved(now, interval time.Duration, p Piece, resting, lifted bool) {
	switch {
	case p.Bottom() > f.lowest:
		f.lowest, f.resets, f.lockAt = p.Bottom(), 0, now+lockDelay
	case (f.resting || resting || lifted) && f.resets < maxResets:
		f.resets, f.lockAt = f.resets+1, now+lockDelay
	}
	if f.resting {
		f.pullAt = firstAfter(now, f.pullAt, interval)
	}
	f.resting = resting
}

// Advance runs gravity, the lock delay and the time limit up to now. It stops early
// when a piece locks, and returns the drop and true: call it until it returns false.
// How time is sliced into calls never changes the result.
func (g *Game) Advance(now time.Duration) (Drop, bool) {
	for g.state == Playing {
		next := g.Deadline()
		if next > now || next == Never {
			g.now = max(g.now, now)
			break
		}
		g.now = next
		if g.rules.TimeLimit > 0 && g.now >= g.rules.TimeLimit {
			g.state = Finished
			break
		}
		for !g.fall.resting && g.fall.pullAt <= g.now {
			g.fall.pullAt += g.interval()
			g.move(SoftDrop)
		}
		if g.fall.lockDue(g.now) {
			return g.lock(), true
		}
	}
	return Drop{}, false
}

// Deadline returns the next moment at which anything changes by itself, or [Never]. It is
// always after [Game.Now], and a whole millisecond if the inputs came on whole ones.
func (g *Game) Deadline() time.Duration {
	switch {
	case g.state != Playing || !g.gravity:
		return Never
	case g.rules.TimeLimit > 0:
		return min(g.fall.deadline(), g.rules.TimeLimit)
	default:
		return g.fall.deadline()
	}
}

// Speed returns the pull of gravity in cells a second. It is 0 while gravity is off.
func (g *Game) Speed() float64 {
	if !g.gravity {
		return 0
	}
	return float64(time.Second) / float64(g.interval())
}

func (g *Game) startFall() {
	g.fall = fall{
		pullAt:  g.now + g.interval(),
		lockAt:  g.now + lockDelay,
		resting: g.stack.gap(g.piece) == 0,
		lowest:  g.piece.Bottom(),
	}
}

// move carries out an action that moves the piece, if it can, and keeps the timing in step.
func (g *Game) move(a Action) {
	to, last := g.stack.Step(g.piece, a)
	turnedO := g.rules.TurnO && to.Kind == O && a.turns()
	lifted := to.y < g.piece.y
	if to == g.piece && !turnedO || lifted && g.fall.resets == maxResets {
		return
	}
	g.piece, g.lastMove = to, last
	if g.gravity {
		g.fall.moved(g.now, g.interval(), to, g.stack.gap(to) == 0, lifted)
	}
}

// firstAfter returns the first of start, start+period, … that is later than now.
func firstAfter(now, start, period time.Duration) time.Duration {
	if start > now {
		return start
	}
	return now + period - (now-start)%period
}
