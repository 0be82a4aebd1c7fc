// Package bot plays the game by pressing keys, at eight levels of skill.
//
// A bot sees only what a person would. Its search has a fixed size and no clock,
// so its play depends on nothing but the game and its seed.
package bot

import (
	"time"

	"github.com/lolgrid/lolgrid/engine"
	"github.com/lolgrid/lolgrid/engine/bot/search"
)

// The pace is kept between one piece a day and one every two milliseconds.
const (
	minPeriod = 2 * time.Millisecond
	maxPeriod = 24 * time.Hour
)

// pollInterval is how often a bot asks a chooser that is still thinking.
const pollInterval = 2 * time.Millisecond

// Chooser decides a bot's moves. It returns false while it is still thinking, and is then asked again.
type Chooser interface {
	Choose(*search.Position) (move search.Move, ready bool)
}

// searcher is a chooser that never keeps a bot waiting.
type searcher struct{ *search.Planner }

func (s searcher) Choose(p *search.Position) (search.Move, bool) { return s.Planner.Choose(p), true }

// Bot plays one game. It steers each piece as it spawns, and drops it when its pace says.
// So gravity cannot spoil a slow bot's move: at worst it locks the piece early.
type Bot struct {
	chooser  Chooser
	period   time.Duration // from one drop to the next
	dropAt   time.Duration // for the current piece
	deadline time.Duration
	steered  int // the number of the last piece steered, counting from 1
	keys     []engine.Action
}

// New returns a bot that plays pps pieces a second, or at its level's own pace if pps is 0.
func New(level Level, pps float64, seed uint64) *Bot {
	return WithChooser(searcher{search.NewPlanner(level.Skill(1), seed)}, level.Pace(pps))
}

// WithChooser returns a bot that makes a chooser's moves at a pace above zero, in pieces a second.
func WithChooser(chooser Chooser, pps float64) *Bot {
	period := max(minPeriod, time.Duration(min(float64(time.Second)/pps, float64(maxPeriod))))
	return &Bot{chooser: chooser, period: period, dropAt: period}
}

// Deadline returns the game time, a whole millisecond, at which the bot next wants to press keys.
func (b *Bot) Deadline() time.Duration { return b.deadline }

// Keys returns the keys to press, in order and at once; there may be none. Call it
// at the deadline, with the game advanced. The slice is valid until the next call.
func (b *Bot) Keys(g *engine.Game) []engine.Action {
	// It tries the keys on its own copy of the game, to see what they bring.
	trial := *g
	b.keys, b.deadline = b.keys[:0], engine.Never
	if trial.State() == engine.Playing && trial.Stats().Pieces+1 == b.steered {
		b.keys, b.dropAt = append(b.keys, engine.HardDrop), b.dropAt+b.period
		trial.Press(engine.HardDrop)
	}
	if trial.State() == engine.Playing {
		b.steer(&trial)
	}
	return b.keys
}

// steer brings the piece to its place, and learns whether it will lock by itself before its time.
func (b *Bot) steer(g *engine.Game) {
	now, pressed := g.Now(), len(b.keys)
	if b.dropAt < now-b.period {
		b.dropAt = now // the caller stalled: carry on, with no burst to catch up
	}
	position := search.PositionOf(g)
	for position.Incoming > 0 && g.IncomingBy(b.dropAt+time.Duration(position.Grace)*b.period) == 0 {
		position.Grace++
	}
	move, ready := b.chooser.Choose(&position)
	if !ready {
		b.deadline = (now + pollInterval).Truncate(time.Millisecond)
		return
	}
	// If the piece has fallen too far for the move while the chooser thought, it drops where it is.
	b.keys, _ = position.AppendKeys(b.keys, move)
	b.steered = g.Stats().Pieces + 1
	for _, key := range b.keys[pressed:] {
		g.Press(key)
	}

	b.deadline = b.dropAt
	if _, locked := g.Advance(b.dropAt); locked {
		// The next pieces wait longer, so that a tuck does not raise a slow pace.
		b.dropAt, b.deadline = min(b.dropAt, g.Now()+2*b.period)+b.period, g.Now()
	}
	b.deadline = max(b.deadline, now+time.Millisecond).Truncate(time.Millisecond)
}
