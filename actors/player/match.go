package player

import (
	"time"

	"github.com/lolgrid/lolgrid/actors/internal/wireboard"
	"github.com/lolgrid/lolgrid/engine"
	"github.com/lolgrid/lolgrid/engine/match"
	"github.com/lolgrid/lolgrid/engine/replay"
	"github.com/lolgrid/lolgrid/proto"
	"github.com/lolgrid/lolgrid/proto/client"
	"github.com/lolgrid/lolgrid/proto/ring"
)

// Countdown is the wait before the first piece, in which the links form.
const Countdown = 1500 * time.Millisecond

const (
	// maxIncoming is more queued lines than any combo can cancel. Further penalties
	// from a peer change nothing, so they are not recorded.
	maxIncoming = 1000
	// hardDropGuard is how long after a piece locks by itself a hard drop is taken to
	// have been meant for that piece.
	hardDropGuard = 100 * time.Millisecond
)

// Match is one game of one player: the rules, its keys and its track.
// In its unexported methods, now is on the player's clock.
type Match struct {
	wire     *client.Game // nil in a solo game
	field    *Field       // nil in a solo game, and for a bot
	game     engine.Game
	recorder recorder

	name   proto.Name
	setup  engine.Setup
	played time.Time
	clock  time.Duration // the track's

	countdown  time.Duration
	paused     bool // in a solo game
	wasPaused  bool
	wasRunning bool          // at the last update
	guardUntil time.Duration // game time until which a hard drop is ignored
	resigned   bool
	outcome    ring.Outcome
	lastDrop   engine.Drop
	attacker   proto.Name
}

// Game is for looking at; keys go through Player.Step.
func (m *Match) Game() *engine.Game { return &m.game }

// Ring is nil in a game with no neighbours, and in a refereed one.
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

// Outcome is how the match ended. A finished solo game is won. A referee may still
// turn a loss into a win: a team-mate won, or the last rival had topped out earlier.
func (m *Match) Outcome() ring.Outcome {
	if m.Over() && m.wire != nil {
		return m.wire.Outcome()
	}
	return m.outcome
}

// LastDrop is what the latest piece did.
func (m *Match) LastDrop() engine.Drop { return m.lastDrop }

// Replay returns the game so far, with the other players' boards. A bot's has no inputs.
func (m *Match) Replay() *replay.Replay {
	if m.field != nil {
		return m.field.Replay()
	}
	r := &replay.Replay{Played: m.played, Paused: m.wasPaused}
	r.SetTracks([]replay.Track{m.track()}, 0)
	return r
}

// TakeChunks returns what a solo game has added to its track since the last call, for
// a host's referee. There are none unless Config.SendTrack is set.
func (m *Match) TakeChunks() []replay.Chunk { return m.recorder.takeChunks() }

func (m *Match) track() replay.Track {
	return replay.Track{
		Setup: m.setup, Name: string(m.name), Won: m.Outcome() == ring.Won, Length: m.clock,
		Inputs: m.recorder.log.inputs(), Standing: replay.Standing{KnockedOutBy: replay.Nobody},
	}
}

func (m *Match) pause(paused bool) {
	m.recorder.flush()
	m.sendTrack()
	if m.wire != nil {
		m.wire.Pause(paused)
	} else {
		m.paused = paused
	}
	m.wasPaused = m.wasPaused || m.Paused() && m.countdown == 0
}

func (m *Match) advance(now, passed time.Duration) {
	if m.Paused() {
		return
	}
	waited := min(passed, m.countdown)
	m.countdown -= waited
	if m.countdown > 0 || m.Stranded() || !m.inRing() {
		return
	}
	m.clock += passed - waited
	for {
		drop, locked := m.game.Advance(m.clock)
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
		m.recorder.add(replay.Input{At: m.clock, Action: action})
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
	m.recorder.flush()
	if m.wire != nil {
		m.wire.Drop(now, wireboard.Encode(m.game.Board()), drop.Sent)
	}
}

func (m *Match) receive(penalty client.ReceivedPenalty) {
	if m.game.State() != engine.Playing || m.game.Incoming() >= maxIncoming && !m.wire.Deal.Refereed {
		return
	}
	input := replay.Input{At: m.clock, Penalty: penalty.Lines, From: m.wire.Seat(penalty.From)}
	m.attacker = penalty.From
	m.recorder.add(input)
	m.game.Receive(penalty.Lines)
	if m.field != nil {
		m.field.Players[m.field.Own].LastPenalty = input
	}
}

// update takes penalties, repeats held keys, notices the end, and sends the track.
func (m *Match) update(now time.Duration, held *engine.Repeater) {
	if m.wire != nil {
		for _, penalty := range m.wire.TakePenalties() {
			m.receive(penalty)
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
	if m.Over() {
		m.recorder.flush()
	}
	m.sendTrack()
}

func (m *Match) sendTrack() {
	if m.countdown > 0 {
		return
	}
	m.recorder.cut(m.clock)
	if m.wire != nil {
		for _, chunk := range m.recorder.takeChunks() {
			m.wire.SendTrack(chunk)
		}
	}
}

func (m *Match) lost() bool {
	return m.resigned || m.game.State() == engine.ToppedOut || m.recorder.log.len() >= match.MaxTrackInputs
}

func (m *Match) leaveIfLost() {
	if m.wire != nil && m.lost() {
		m.wire.Lose()
	}
}

func (m *Match) inRing() bool { return m.wire == nil || m.wire.Outcome() == ring.Playing }

// report credits a top-out to the last player whose lines came in.
func (m *Match) report() proto.Report {
	stats := m.game.Stats()
	report := proto.Report{Won: m.outcome == ring.Won, Sent: stats.Sent, Pieces: stats.Pieces}
	if m.game.State() == engine.ToppedOut && stats.Landed > 0 {
		report.By = m.attacker
	}
	return report
}

func (m *Match) deadline(now time.Duration, held *engine.Repeater) time.Duration {
	if m.Paused() {
		return proto.Never
	}
	if m.countdown > 0 {
		return now + m.countdown
	}
	deadline := proto.Never
	if next := min(m.game.Deadline(), m.recorder.deadline()); !m.Stranded() && next != engine.Never {
		deadline = now + next - m.clock
	}
	if repeat, ok := held.Deadline(); ok {
		deadline = min(deadline, repeat)
	}
	return deadline
}
