package player

import (
	"time"

	"github.com/lolgrid/lolgrid/engine"
	"github.com/lolgrid/lolgrid/engine/replay"
	"github.com/lolgrid/lolgrid/proto"
	"github.com/lolgrid/lolgrid/proto/client"
	"github.com/lolgrid/lolgrid/proto/ring"
)

// Countdown is the wait before the first piece, in which the links form.
const Countdown = 1500 * time.Millisecond

const (
	// maxIncoming is more queued lines than any combo can cancel. Further penalties
	// change nothing, so they are not recorded.
	maxIncoming = 1000
	// maxInputs bounds the memory of a game, and is over an hour of the fastest play.
	// The game ends there.
	maxInputs = 1 << 16
	// hardDropGuard is how long after a piece locks by itself a hard drop is taken to
	// have been meant for that piece.
	hardDropGuard = 100 * time.Millisecond
)

// Match is one game of one player: the rules, its keys and its record.
type Match struct {
	bot    bool         // a bot keeps no record of its inputs
	wire   *client.Game // nil in a solo game
	game   engine.Game
	record replay.Replay

	countdown  time.Duration
	paused     bool          // in a solo game
	guardUntil time.Duration // game time until which a hard drop is ignored
	wasRunning bool          // at the last update
	resigned   bool
	outcome    ring.Outcome
	lastDrop   engine.Drop
	attacker   proto.Name
}

func newMatch(p *Player, setup engine.Setup, wire *client.Game) *Match {
	return &Match{
		bot:       p.config.Bot,
		wire:      wire,
		game:      engine.New(setup),
		record:    replay.Replay{Setup: setup, Name: string(p.config.Name), Played: p.clock.last},
		countdown: Countdown,
		outcome:   ring.Playing,
	}
}

// Game is for looking at; keys go through Player.Step.
func (m *Match) Game() *engine.Game { return &m.game }

// Ring is nil in a game with no neighbours.
func (m *Match) Ring() *ring.Ring {
	if m.wire == nil {
		return nil
	}
	return m.wire.Ring()
}

// Countdown is the time left before the first piece.
func (m *Match) Countdown() time.Duration { return m.countdown }

// CanPause reports whether the game has no other person, so that it can be paused.
func (m *Match) CanPause() bool { return m.wire == nil || m.wire.CanPause() }

// Paused reports whether the game is paused.
func (m *Match) Paused() bool { return m.paused || m.wire != nil && m.wire.Paused() }

// Running reports whether keys move pieces.
func (m *Match) Running() bool { return m.countdown == 0 && !m.Paused() && !m.Over() }

// Stranded reports whether gravity waits for a link to the ring.
func (m *Match) Stranded() bool { return m.wire != nil && m.wire.Stranded() }

// Over reports whether the match has an Outcome.
func (m *Match) Over() bool { return m.outcome != ring.Playing }

// Outcome is how the match ended. A finished sprint is won.
func (m *Match) Outcome() ring.Outcome { return m.outcome }

// LastDrop is what the latest piece did.
func (m *Match) LastDrop() engine.Drop { return m.lastDrop }

// Replay is the record of a match that is over. A bot's has no inputs.
func (m *Match) Replay() *replay.Replay { return &m.record }

func (m *Match) pause(paused bool) {
	if m.wire != nil {
		m.wire.Pause(paused)
	} else {
		m.paused = paused
	}
	m.record.Paused = m.record.Paused || m.Paused() && m.countdown == 0
}

// advance lets time pass. Here and below, now is on the player's clock.
func (m *Match) advance(now, passed time.Duration) {
	if m.Paused() {
		return
	}
	waited := min(passed, m.countdown)
	m.countdown -= waited
	if m.countdown > 0 || m.Stranded() || !m.inRing() {
		return
	}
	m.record.Length += passed - waited
	for {
		drop, locked := m.game.Advance(m.record.Length)
		if !locked {
			break
		}
		m.guardUntil = m.game.Now() + hardDropGuard
		m.dropped(now, drop)
	}
	m.leaveIfLost() // before the event that woke the player can make it the winner
}

// lateHardDrop reports whether a key is a hard drop that missed its piece.
func (m *Match) lateHardDrop(action engine.Action) bool {
	return action == engine.HardDrop && m.game.Now() < m.guardUntil
}

// press records only a key that changes the game, so that idle keys cost no memory.
func (m *Match) press(now time.Duration, action engine.Action) {
	if m.game.State() != engine.Playing || !m.inRing() {
		return
	}
	before := m.game
	drop, locked := m.game.Press(action)
	if m.game != before {
		m.addInput(replay.Input{Action: action})
	}
	if locked && action != engine.HardDrop {
		m.guardUntil = m.game.Now() + hardDropGuard
	}
	if locked {
		m.dropped(now, drop)
	}
}

func (m *Match) dropped(now time.Duration, drop engine.Drop) {
	m.lastDrop = drop
	if m.wire != nil {
		m.wire.Drop(now, wireBoard(m.game.Board()), drop.Sent)
	}
}

func (m *Match) receive(hit client.Hit) {
	if m.game.Incoming() < maxIncoming {
		m.attacker = hit.From
		m.addInput(replay.Input{Penalty: hit.Lines})
		m.game.Receive(hit.Lines)
	}
}

func (m *Match) addInput(input replay.Input) {
	if !m.bot {
		input.At = m.record.Length
		m.record.Inputs = append(m.record.Inputs, input)
	}
}

// update takes penalties, repeats held keys, and notices the end.
func (m *Match) update(now time.Duration, held *engine.Repeater) {
	if m.wire != nil {
		for _, hit := range m.wire.TakeHits() {
			m.receive(hit)
		}
	}
	// A key that was held through a countdown or a pause has had its delay.
	if m.Running() && !m.wasRunning {
		held.Charge(now)
	}
	m.wasRunning = m.Running()
	for m.Running() && m.game.State() == engine.Playing && m.inRing() {
		action, due := held.Due(now, &m.game)
		if !due {
			break
		}
		m.press(now, action)
	}

	m.leaveIfLost()
	switch {
	case m.wire != nil:
		m.outcome = m.wire.Outcome()
	case m.game.State() == engine.Finished:
		m.outcome = ring.Won
	case m.lost():
		m.outcome = ring.Lost
	}
	m.record.Won = m.outcome == ring.Won
}

func (m *Match) lost() bool {
	return m.resigned || m.game.State() == engine.ToppedOut || len(m.record.Inputs) >= maxInputs
}

// leaveIfLost leaves the ring if the game is lost.
func (m *Match) leaveIfLost() {
	if m.wire != nil && m.lost() {
		m.wire.Lose()
	}
}

func (m *Match) inRing() bool { return m.wire == nil || m.wire.Outcome() == ring.Playing }

// knockedOutBy credits a top-out to the last player whose lines came in.
func (m *Match) knockedOutBy() proto.Name {
	if m.game.State() != engine.ToppedOut || m.game.Stats().Landed == 0 {
		return ""
	}
	return m.attacker
}

func (m *Match) deadline(now time.Duration, held *engine.Repeater) time.Duration {
	if m.Paused() {
		return proto.Never
	}
	if m.countdown > 0 {
		return now + m.countdown
	}
	deadline := proto.Never
	if !m.Stranded() {
		deadline = now + m.game.Deadline() - m.record.Length
	}
	if repeat, ok := held.Deadline(); ok {
		deadline = min(deadline, repeat)
	}
	return deadline
}
