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
	// doomed is more queued lines than any combo can cancel, so that further
	// penalties change nothing and need no place in the record.
	doomed = 1000
	// maxInputs is hours of the fastest play. A flood of keys gives up the game there.
	maxInputs = 1 << 18
)

// Match is one game of one player: the rules, its keys and its record.
type Match struct {
	player *Player
	wire   *client.Game // nil in a solo game
	game   engine.Game
	held   engine.Repeater
	record replay.Replay

	countdown time.Duration
	paused    bool
	resigned  bool
	outcome   ring.Outcome
	lastDrop  engine.Drop
	attacker  proto.Name
}

func newMatch(p *Player, setup engine.Setup, wire *client.Game) *Match {
	return &Match{
		player:    p,
		wire:      wire,
		game:      engine.New(setup),
		held:      engine.Repeater{Handling: p.config.Handling},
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

// Paused reports whether the player has stopped a solo game.
func (m *Match) Paused() bool { return m.paused }

// Running reports whether keys move pieces.
func (m *Match) Running() bool { return m.countdown == 0 && !m.paused && !m.Over() }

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

func (m *Match) advance(passed time.Duration) {
	if m.paused {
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
		m.dropped(drop)
	}
	m.concede() // before the news that woke the player can make it the winner
}

func (m *Match) press(action engine.Action) {
	if m.game.State() != engine.Playing || !m.inRing() {
		return
	}
	m.note(replay.Input{Action: action})
	if drop, locked := m.game.Press(action); locked {
		m.dropped(drop)
	}
}

func (m *Match) dropped(drop engine.Drop) {
	m.lastDrop = drop
	if m.wire != nil {
		m.player.client.Drop(m.player.clock.now(), wireBoard(m.game.Board()), drop.Sent)
	}
}

func (m *Match) receive(hit client.Hit) {
	if m.game.Incoming() < doomed {
		m.attacker = hit.From
		m.note(replay.Input{Penalty: hit.Lines})
		m.game.Receive(hit.Lines)
	}
}

func (m *Match) note(input replay.Input) {
	if !m.player.config.Bot {
		input.At = m.record.Length
		m.record.Inputs = append(m.record.Inputs, input)
	}
}

// settle takes penalties, repeats held keys, and notices the end.
func (m *Match) settle() {
	now := m.player.clock.now()
	if m.wire != nil {
		for _, hit := range m.wire.TakeHits() {
			m.receive(hit)
		}
	}
	for m.Running() && m.game.State() == engine.Playing && m.inRing() {
		action, due := m.held.Due(now, &m.game)
		if !due {
			break
		}
		m.press(action)
	}

	m.concede()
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

// concede leaves the ring if the game is lost.
func (m *Match) concede() {
	if m.wire != nil && m.lost() {
		m.wire.Lose()
	}
}

// keyTime is when a key counts as going down or up. One that is held through the
// countdown starts its delay with the game, and saves up no repeats.
func (m *Match) keyTime() time.Duration { return m.player.clock.now() + m.countdown }

func (m *Match) inRing() bool { return m.wire == nil || m.wire.Outcome() == ring.Playing }

// knockedOutBy credits a top-out to the last player whose lines came in.
func (m *Match) knockedOutBy() proto.Name {
	if m.game.State() != engine.ToppedOut || m.game.Stats().Landed == 0 {
		return ""
	}
	return m.attacker
}

// deadline is on the player's clock.
func (m *Match) deadline() time.Duration {
	now := m.player.clock.now()
	if m.paused {
		return proto.Never
	}
	if m.countdown > 0 {
		return now + m.countdown
	}
	deadline := proto.Never
	if !m.Stranded() {
		deadline = now + m.game.Deadline() - m.record.Length
	}
	if repeat, ok := m.held.Deadline(); ok {
		deadline = min(deadline, repeat)
	}
	return deadline
}
