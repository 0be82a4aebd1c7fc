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

// Round is one game of one player: the rules, its keys and its track.
// In its unexported methods, now is on the player's clock.
type Round struct {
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
func (r *Round) Game() *engine.Game { return &r.game }

// Ring is nil in a game with no neighbours, and in a refereed one.
func (r *Round) Ring() *ring.Ring {
	if r.wire == nil {
		return nil
	}
	return r.wire.Ring()
}

// Countdown is the time left before the first piece.
func (r *Round) Countdown() time.Duration { return r.countdown }

// CanPause reports whether the game has no other person, so that it can be paused.
func (r *Round) CanPause() bool { return r.wire == nil || r.wire.CanPause() }

// Paused reports whether the game is paused.
func (r *Round) Paused() bool { return r.paused || r.wire != nil && r.wire.Paused() }

// Running reports whether keys move pieces.
func (r *Round) Running() bool { return r.countdown == 0 && !r.Paused() && !r.Over() }

// Stranded reports whether gravity waits for a link to the ring.
func (r *Round) Stranded() bool { return r.wire != nil && r.wire.Stranded() }

// Over reports whether the round has an Outcome.
func (r *Round) Over() bool { return r.outcome != ring.Playing }

// Outcome is how the round ended. A finished solo game is won. A referee may still
// turn a loss into a win: a team-mate won, or the last rival had topped out earlier.
func (r *Round) Outcome() ring.Outcome {
	if r.Over() && r.wire != nil {
		return r.wire.Outcome()
	}
	return r.outcome
}

// LastDrop is what the latest piece did.
func (r *Round) LastDrop() engine.Drop { return r.lastDrop }

// Replay returns the game so far, with the other players' boards. A bot's has no inputs.
func (r *Round) Replay() *replay.Replay {
	if r.field != nil {
		return r.field.Replay()
	}
	saved := &replay.Replay{Played: r.played, Paused: r.wasPaused}
	saved.SetTracks([]replay.Track{r.track()}, 0)
	return saved
}

// TakeChunks returns what a solo game has added to its track since the last call, for
// a host's referee. There are none unless Config.SendTrack is set.
func (r *Round) TakeChunks() []replay.Chunk { return r.recorder.takeChunks() }

func (r *Round) track() replay.Track {
	return replay.Track{
		Setup: r.setup, Name: string(r.name), Won: r.Outcome() == ring.Won, Length: r.clock,
		Inputs: r.recorder.log.inputs(), Standing: replay.Standing{KnockedOutBy: replay.Nobody},
	}
}

func (r *Round) pause(paused bool) {
	r.recorder.flush()
	r.sendTrack()
	if r.wire != nil {
		r.wire.Pause(paused)
	} else {
		r.paused = paused
	}
	r.wasPaused = r.wasPaused || r.Paused() && r.countdown == 0
}

func (r *Round) advance(now, passed time.Duration) {
	if r.Paused() {
		return
	}
	waited := min(passed, r.countdown)
	r.countdown -= waited
	if r.countdown > 0 || r.Stranded() || !r.inRing() {
		return
	}
	r.clock += passed - waited
	for {
		drop, locked := r.game.Advance(r.clock)
		if !locked {
			break
		}
		r.guardUntil = r.game.Now() + hardDropGuard
		r.dropped(now, drop)
	}
	r.leaveIfLost() // before the event that woke the player can make it the winner
}

// lateHardDrop reports whether a key is a hard drop that missed its piece.
func (r *Round) lateHardDrop(action engine.Action) bool {
	return action == engine.HardDrop && r.game.Now() < r.guardUntil
}

// press records only a key that changes the game, so that idle keys cost no memory.
func (r *Round) press(now time.Duration, action engine.Action) {
	if r.game.State() != engine.Playing || !r.inRing() {
		return
	}
	before := r.game
	drop, locked := r.game.Press(action)
	if r.game != before {
		r.recorder.add(replay.Input{At: r.clock, Action: action})
	}
	if locked && action != engine.HardDrop {
		r.guardUntil = r.game.Now() + hardDropGuard
	}
	if locked {
		r.dropped(now, drop)
	}
}

func (r *Round) dropped(now time.Duration, drop engine.Drop) {
	r.lastDrop = drop
	r.recorder.flush()
	if r.wire != nil {
		r.wire.Drop(now, wireboard.Encode(r.game.Board()), drop.Sent)
	}
}

func (r *Round) receive(penalty client.ReceivedPenalty) {
	if r.game.State() != engine.Playing || r.game.Incoming() >= maxIncoming && !r.wire.Deal.Refereed {
		return
	}
	input := replay.Input{At: r.clock, Penalty: penalty.Lines, From: r.wire.Seat(penalty.From)}
	r.attacker = penalty.From
	r.recorder.add(input)
	r.game.Receive(penalty.Lines)
	if r.field != nil {
		r.field.Players[r.field.Own].LastPenalty = input
	}
}

// update takes penalties, repeats held keys, notices the end, and sends the track.
func (r *Round) update(now time.Duration, held *engine.Repeater) {
	if r.wire != nil {
		for _, penalty := range r.wire.TakePenalties() {
			r.receive(penalty)
		}
	}
	// A key that was held through a countdown or a pause has had its delay.
	if r.Running() && !r.wasRunning {
		held.Charge(now)
	}
	r.wasRunning = r.Running()
	for r.Running() && r.game.State() == engine.Playing && r.inRing() {
		action, due := held.Due(now, &r.game)
		if !due {
			break
		}
		r.press(now, action)
	}

	r.leaveIfLost()
	switch {
	case r.wire != nil:
		r.outcome = r.wire.Outcome()
	case r.game.State() == engine.Finished:
		r.outcome = ring.Won
	case r.lost():
		r.outcome = ring.Lost
	}
	if r.Over() {
		r.recorder.flush()
	}
	r.sendTrack()
}

func (r *Round) sendTrack() {
	if r.countdown > 0 {
		return
	}
	r.recorder.cut(r.clock)
	if r.wire != nil {
		for _, chunk := range r.recorder.takeChunks() {
			r.wire.SendTrack(chunk)
		}
	}
}

func (r *Round) lost() bool {
	return r.resigned || r.game.State() == engine.ToppedOut || r.recorder.log.len() >= match.MaxTrackInputs
}

func (r *Round) leaveIfLost() {
	if r.wire != nil && r.lost() {
		r.wire.Lose()
	}
}

func (r *Round) inRing() bool { return r.wire == nil || r.wire.Outcome() == ring.Playing }

// report credits a top-out to the last player whose lines came in.
func (r *Round) report() proto.Report {
	stats := r.game.Stats()
	report := proto.Report{Won: r.outcome == ring.Won, Sent: stats.Sent, Pieces: stats.Pieces}
	if r.game.State() == engine.ToppedOut && stats.Landed > 0 {
		report.By = r.attacker
	}
	return report
}

func (r *Round) deadline(now time.Duration, held *engine.Repeater) time.Duration {
	if r.Paused() {
		return proto.Never
	}
	if r.countdown > 0 {
		return now + r.countdown
	}
	deadline := proto.Never
	if next := min(r.game.Deadline(), r.recorder.deadline()); !r.Stranded() && next != engine.Never {
		deadline = now + next - r.clock
	}
	if repeat, ok := held.Deadline(); ok {
		deadline = min(deadline, repeat)
	}
	return deadline
}
