package engine

import (
	"math/rand/v2"
	"slices"
	"time"
)

// State says whether a game goes on.
type State uint8

// The states of a game.
const (
	Playing State = iota
	ToppedOut
	Finished // the goal or the time limit of the rules is reached
)

// Stats are a game's running totals, and its current combo.
// Received is always Cancelled + Landed + [Game.Incoming].
type Stats struct {
	Pieces    int `json:"pieces"`
	Lines     int `json:"lines"`
	Sent      int `json:"sent"`
	Combo     int `json:"combo"`
	Received  int `json:"received"`
	Cancelled int `json:"cancelled"`
	Landed    int `json:"landed"`
	Dug       int `json:"dug"`   // penalty lines among the lines cleared
	Score     int `json:"score"` // 0 unless the rules are scored
}

// Attack returns the lines sent and the lines cancelled.
func (s Stats) Attack() int { return s.Sent + s.Cancelled }

// Game is one player's game. It holds no pointer, so a copy is a snapshot.
type Game struct {
	mode  Mode
	rules Rules
	state State
	now   time.Duration

	layout

	piece    Piece
	lastMove LastMove
	keys     int // moves and turns pressed for this piece
	spawns   int // pieces that have appeared, by a drop, a hold, an undo or a fault
	gravity  bool
	fall     fall

	queue    queue
	holes    rand.PCG
	handicap handicap
	cheese   cheese

	history      history // kept only in zen
	earlierLines int     // cleared before the position that the game started from
}

// New starts a game at time zero, with its first piece at the top.
// The setup must pass [Setup.Check].
func New(setup Setup) Game {
	g := Game{mode: setup.Mode, rules: setup.Mode.Rules(), handicap: handicap{percent: int(setup.Handicap)}}
	g.holes.Seed(setup.HoleSeed, 0)
	if setup.Start == (Position{}) {
		g.dealer = newDealer(setup.PieceSeed, &g.rules)
		g.current, g.gravity = g.dealer.deal(), !g.rules.Zen
	} else {
		stored, start, _ := setup.Start.decode() // a Position is always valid
		g.layout, g.gravity, g.earlierLines = start, stored.Gravity, int(stored.Lines)
	}
	if g.rules.Cheese {
		g.cheese.refill(&g.rules, &g.layout, &g.holes, cheeseLines)
	}
	g.spawn()
	if g.rules.Zen {
		g.history.base = g.layout
	}
	return g
}

// Press carries out a valid action at the game's current time.
// If that locks the piece, it returns the drop and true.
func (g *Game) Press(a Action) (Drop, bool) {
	if g.state != Playing {
		return Drop{}, false
	}
	if g.keys < maxCountedKeys && slices.Contains(finesseKeys[:], a) {
		g.keys++
	}
	a = a.Base()
	switch {
	case a == Hold && !g.holdUsed:
		g.swapHeld()
		g.spawn()
	case a == Undo && g.rules.Zen:
		g.layout = g.history.undo(&g.rules)
		g.spawn()
	case a == ToggleGravity && g.rules.Zen:
		g.gravity = !g.gravity
		g.startFall()
	case a < Hold:
		from := g.piece
		g.move(a)
		if g.rules.Scored {
			g.stats.Score += rowScore[a] * int(g.piece.y-from.y)
		}
		if a == HardDrop || g.gravity && g.fall.lockDue(g.now) {
			return g.lock(), true
		}
	}
	return Drop{}, false
}

func (g *Game) spawn() {
	piece, fits := g.spawnPiece(&g.rules)
	if !fits {
		g.state = ToppedOut
	}
	g.piece, g.lastMove, g.keys = piece, Shifted, 0
	g.spawns++
	g.startFall()
}

// lock ends the piece's fall, settles attack and defence, and brings the next piece.
func (g *Game) lock() Drop {
	faults := g.rules.faults(&g.stack, g.piece, g.lastMove, g.keys)
	if g.rules.Finesse && faults > 0 {
		d := Drop{Piece: g.piece, Faults: faults, Returned: true}
		g.spawn()
		return d
	}
	if g.rules.Zen {
		g.history.record(&g.rules, placement{g.piece, g.lastMove, g.holdUsed})
	}
	d := g.lockPiece(&g.rules, g.piece, g.lastMove)
	d.Faults = faults
	switch {
	case g.rules.Goal > 0 && g.rules.Progress(g.stats) >= g.rules.Goal:
		g.state = Finished
	case d.LockOut:
		g.state = ToppedOut
	}

	refillTo := cheeseLines
	if d.Cleared > 0 {
		attack := g.rules.Attack(d)
		d.Cancelled = g.queue.cancel(attack)
		d.Sent = attack - d.Cancelled
		refillTo = cheeseLinesAfterClear
	} else {
		d.Landed = g.landPenalties()
	}
	g.stats.Sent += d.Sent
	g.stats.Cancelled += d.Cancelled
	g.stats.Landed += d.Landed

	if g.state == Playing && g.rules.Cheese && !g.cheese.refill(&g.rules, &g.layout, &g.holes, refillTo) {
		g.state = ToppedOut
	}
	if g.state == Playing {
		g.spawn()
	}
	return d
}

// Now returns the game's time, which stops when the game ends.
func (g *Game) Now() time.Duration { return g.now }

// Mode returns the mode the game is played in.
func (g *Game) Mode() Mode { return g.mode }

// State says whether the game goes on.
func (g *Game) State() State { return g.state }

// Stats returns the totals so far.
func (g *Game) Stats() Stats { return g.stats }

// Chain returns the combo and back-to-back that the next drop builds on.
func (g *Game) Chain() Chain { return g.chain() }

// Board returns the visible locked cells.
func (g *Game) Board() Board { return g.field.visible() }

// Stack returns the locked cells without their colours, hidden rows included.
func (g *Game) Stack() Stack { return g.stack }

// Piece returns the falling piece. It means nothing once the game has ended.
func (g *Game) Piece() Piece { return g.piece }

// LastMove says how the falling piece came to where it is.
func (g *Game) LastMove() LastMove { return g.lastMove }

// Ghost returns where the falling piece would land.
func (g *Game) Ghost() Piece { return g.stack.Landing(g.piece) }

// Held returns the kind of the piece in hold, or Empty.
func (g *Game) Held() Cell { return g.held }

// CanHold reports whether [Hold] would work: it does once for each drop.
func (g *Game) CanHold() bool { return g.state == Playing && !g.holdUsed }

// Next returns the coming pieces, soonest first.
func (g *Game) Next() [Previews]Cell { return g.dealer.next }
