package engine

import "time"

// Handling says how held keys repeat.
type Handling struct {
	Delay    time.Duration // from a sideways press to its first repeat
	Repeat   time.Duration // between sideways repeats; 0 goes straight to the wall
	SoftDrop time.Duration // between soft drops; 0 goes straight to the floor
	DASCut   time.Duration // how long the sideways repeat pauses after a turn or a spawn
}

// DefaultHandling is what most players are used to.
var DefaultHandling = Handling{
	Delay:    167 * time.Millisecond,
	Repeat:   33 * time.Millisecond,
	SoftDrop: 33 * time.Millisecond,
}

// Repeater repeats held keys, for terminals that report releases.
// The zero value is ready once Handling is set.
type Repeater struct {
	Handling Handling

	side, drop heldKey
	bothSides  bool       // the key opposite to side is down too
	seen       pieceState // at the last call of Due
}

// pieceState changes whenever a piece turns or a new one spawns.
type pieceState struct {
	known  bool
	spawns int
	facing uint8
}

type heldKey struct {
	down    bool
	action  Action
	next    time.Duration
	instant bool // it repeats instantly and its delay has passed, so it needs no timer
}

// Hold notes that Left, Right or SoftDrop went down; the caller makes that first
// press itself. Of two directions, the newer one repeats.
func (r *Repeater) Hold(now time.Duration, a Action) {
	switch {
	case a == SoftDrop && !r.drop.down:
		r.drop = heldKey{down: true, action: a, next: now + r.Handling.SoftDrop}
	case (a == Left || a == Right) && !r.side.holds(a):
		r.bothSides = r.side.down
		r.startSide(now, a)
	}
}

// Release notes that a key came up. If the opposite direction is still down, that
// one resumes after the delay, so that a tap away from the wall is not undone at once.
func (r *Repeater) Release(now time.Duration, a Action) {
	switch a {
	case SoftDrop:
		r.drop = heldKey{}
	case Left, Right:
		if r.side.holds(a) {
			r.side = heldKey{}
			if r.bothSides {
				r.startSide(now, opposite(a))
			}
		}
		r.bothSides = false
	default:
	}
}

// ReleaseAll lets go of every key.
func (r *Repeater) ReleaseAll() { *r = Repeater{Handling: r.Handling} }

// Charge makes the held keys repeat from now on, with no delay. Call it when a
// countdown ends; now may be on the clock of a new game.
func (r *Repeater) Charge(now time.Duration) {
	r.side.restart(now)
	r.drop.restart(now)
	r.seen = pieceState{}
}

// Deadline returns the time of the next timed repeat, if there is one.
func (r *Repeater) Deadline() (time.Duration, bool) {
	next := min(r.side.deadline(), r.drop.deadline())
	return next, next != Never
}

// Due returns a repeat to press now, marked as [Repeated]. Call it until false after
// anything happens, since an instant repeat is due whenever it would move the piece.
func (r *Repeater) Due(now time.Duration, g *Game) (Action, bool) {
	r.cutAfterTurnOrSpawn(now, g)
	if a, ok := r.side.due(now, r.Handling.Repeat, g); ok {
		return a, true
	}
	return r.drop.due(now, r.Handling.SoftDrop, g)
}

func (r *Repeater) cutAfterTurnOrSpawn(now time.Duration, g *Game) {
	current := pieceState{true, g.spawns, g.piece.facing}
	if r.Handling.DASCut > 0 && r.seen.known && current != r.seen {
		r.side.restart(max(r.side.next, now+r.Handling.DASCut))
	}
	r.seen = current
}

func (r *Repeater) startSide(now time.Duration, a Action) {
	r.side = heldKey{down: true, action: a, next: now + r.Handling.Delay}
}

func opposite(side Action) Action {
	if side == Left {
		return Right
	}
	return Left
}

func (k *heldKey) holds(a Action) bool { return k.down && k.action == a }

func (k *heldKey) restart(next time.Duration) { k.next, k.instant = next, false }

func (k *heldKey) deadline() time.Duration {
	if !k.down || k.instant {
		return Never
	}
	return k.next
}

// allTheWay holds the instant form of each action that repeats.
var allTheWay = [...]Action{Left: WallLeft, Right: WallRight, SoftDrop: SonicDrop}

func (k *heldKey) due(now, period time.Duration, g *Game) (Action, bool) {
	if !k.down || k.next > now {
		return 0, false
	}
	_, moves := g.stack.Move(g.piece, k.action)
	moves = moves && g.state == Playing
	k.instant = period <= 0
	switch {
	case k.instant:
		return allTheWay[k.action] | Repeated, moves
	case moves:
		k.next += period
	default:
		k.next = firstAfter(now, k.next, period) // blocked repeats are not saved up
	}
	return k.action | Repeated, moves
}
