package engine

import (
	"math/rand/v2"
	"time"
)

// State says whether a game goes on.
type State uint8

// The states of a game.
const (
	Playing State = iota
	ToppedOut
	Finished // the goal of the rules is reached
)

// Stats are a game's running totals, and its current combo.
// Received is always Cancelled + Landed + [Game.Incoming].
type Stats struct {
	Pieces, Lines, Sent, Combo  int
	Received, Cancelled, Landed int
	Score                       int
}

// Game is one player's game. It holds no pointer, so a copy is a snapshot.
type Game struct {
	mode  Mode
	rules Rules
	state State
	stats Stats
	now   time.Duration

	board Board
	stack Stack // always equal to board.Stack() while playing
	piece Piece
	fall  fall

	dealer   dealer
	held     Cell
	holdUsed bool

	justTurned bool // the piece's last movement was a turn
	streak     bool // the last clear was a quad or a spin

	queue    queue
	holes    rand.PCG
	handicap handicap
}

// New starts a game at time zero, with its first piece at the top.
func New(setup Setup) Game {
	g := Game{mode: setup.Mode, rules: setup.Mode.Rules(), handicap: handicap{percent: int(setup.Handicap)}}
	g.dealer = newDealer(setup.PieceSeed, g.rules.Bag)
	g.holes.Seed(setup.HoleSeed, 0)
	g.spawn(g.dealer.deal())
	return g
}

// Press carries out an action at the game's current time.
// If that locks the piece, it returns the drop and true.
func (g *Game) Press(a Action) (Drop, bool) {
	a = a.Base()
	if a == Hold {
		g.hold()
		return Drop{}, false
	}
	if g.state != Playing {
		return Drop{}, false
	}
	g.move(a)
	if a == HardDrop || g.lockDue() {
		return g.lock(), true
	}
	return Drop{}, false
}

func (g *Game) hold() {
	if !g.CanHold() {
		return
	}
	kind := g.held
	if kind == Empty {
		kind = g.dealer.deal()
	}
	g.held, g.holdUsed = g.piece.Kind, true
	g.spawn(kind)
}

func (g *Game) spawn(kind Cell) {
	g.piece, g.justTurned = Spawn(kind), false
	if !g.stack.Fits(g.piece) {
		g.state = ToppedOut
	}
	g.startFall()
}

// Now returns the game's time, which stops when the game ends.
func (g *Game) Now() time.Duration { return g.now }

// Mode returns the mode the game is played in.
func (g *Game) Mode() Mode { return g.mode }

// State says whether the game goes on.
func (g *Game) State() State { return g.state }

// Stats returns the totals so far.
func (g *Game) Stats() Stats { return g.stats }

// Board returns the locked cells.
func (g *Game) Board() Board { return g.board }

// Stack returns the locked cells without their colours.
func (g *Game) Stack() Stack { return g.stack }

// Piece returns the falling piece. It means nothing once the game has ended.
func (g *Game) Piece() Piece { return g.piece }

// Ghost returns where the falling piece would land.
func (g *Game) Ghost() Piece { return g.stack.Landing(g.piece) }

// Held returns the kind of the piece in hold, or Empty.
func (g *Game) Held() Cell { return g.held }

// CanHold reports whether [Hold] would work: it does once for each drop.
func (g *Game) CanHold() bool { return g.state == Playing && !g.holdUsed }

// Next returns the coming pieces, soonest first.
func (g *Game) Next() [Previews]Cell { return g.dealer.next }
