// Package bot plays the game by pressing keys, at five levels of skill.
//
// A bot sees only what a person would. Its search has a fixed size and no clock,
// so its play depends on nothing but the game and its seed.
package bot

import (
	"math/rand/v2"
	"time"

	"github.com/lolgrid/lolgrid/engine"
)

// The pace is kept between one piece a day and one every two milliseconds.
const (
	minPeriod = 2 * time.Millisecond
	maxPeriod = 24 * time.Hour
)

// Bot plays one game. It aims each piece as it spawns, and drops it on the beat of
// its pace. So a slow bot is not caught out by gravity, which at worst makes the
// drop for it.
type Bot struct {
	planner  planner
	period   time.Duration // from one drop to the next
	beat     time.Duration // when the current piece is to drop
	deadline time.Duration
	aimed    int // the number of the last piece aimed, counting from 1
	keys     []engine.Action
}

// New returns a bot that plays pps pieces a second, or at its level's own pace if pps is 0.
func New(level Level, pps float64, seed uint64) *Bot {
	skill := skills[max(MinLevel, min(level, MaxLevel))]
	if pps > 0 {
		skill.pps = pps
	}
	period := max(minPeriod, time.Duration(min(float64(time.Second)/skill.pps, float64(maxPeriod))))
	return &Bot{
		planner: planner{skill: skill, chance: *rand.NewPCG(seed, 0)},
		period:  period,
		beat:    period,
		keys:    make([]engine.Action, 0, 3+engine.Width),
	}
}

// Deadline returns the game time, a whole millisecond, at which the bot next wants to press keys.
func (b *Bot) Deadline() time.Duration { return b.deadline }

// Keys returns the keys to press, in order and at once; there may be none. Call it
// at the deadline, with the game advanced. The slice is valid until the next call.
func (b *Bot) Keys(g *engine.Game) []engine.Action {
	// It tries the keys on its own copy of the game, to see what they bring.
	trial := *g
	b.keys, b.deadline = b.keys[:0], engine.Never
	if trial.State() == engine.Playing && trial.Stats().Pieces+1 == b.aimed {
		b.keys, b.beat = append(b.keys, engine.HardDrop), b.beat+b.period
		trial.Press(engine.HardDrop)
	}
	if trial.State() == engine.Playing {
		b.aim(&trial)
	}
	return b.keys
}

// aim steers the piece over its place, and learns whether it will lock by itself before the beat.
func (b *Bot) aim(g *engine.Game) {
	now, pressed := g.Now(), len(b.keys)
	b.aimed, b.keys = g.Stats().Pieces+1, b.planner.choose(g).appendKeys(b.keys)
	for _, key := range b.keys[pressed:] {
		g.Press(key)
	}
	if b.beat < now-b.period {
		b.beat = now // the caller stalled: carry on, with no burst to catch up
	}
	b.deadline = b.beat
	if _, locked := g.Advance(b.beat); locked {
		b.beat, b.deadline = g.Now()+b.period, g.Now()
	}
	b.deadline = max(b.deadline, now+time.Millisecond).Truncate(time.Millisecond)
}
