// Package match is the referee. It plays each player's track through the engine as
// it arrives, passes on the penalties that the tracks earn, and gives the places.
//
// A [Referee] has no clock and does no I/O: each call takes the host's time and
// returns events in order. A [Sender] is the player's side.
package match

import (
	"time"

	"github.com/lolgrid/lolgrid/engine"
	"github.com/lolgrid/lolgrid/engine/replay"
)

// Referee judges one game, of a ring or of one player. The time given to it must never
// go back. Once the game is over, it returns no more events.
type Referee struct {
	config Config
	clock  clock
	boards []board
	teams  []team // those without a place yet
	inputs int    // of all tracks

	excusedUntil time.Duration // the host's time up to which delays may be its own
	wasPaused    bool
	over         bool

	events []Event
	buffer []replay.Input // for decoding chunks
}

// New returns the referee of a game that is about to start.
func New(config Config) (*Referee, error) {
	if err := config.check(); err != nil {
		return nil, err
	}
	r := &Referee{
		config: config,
		clock:  clock{start: config.Start},
		boards: make([]board, len(config.Seats)),
		teams:  teamsOf(config.Seats),
	}
	for i, seat := range config.Seats {
		r.boards[i] = newBoard(seat)
	}
	return r, nil
}

// Tick lets time pass. Call it at the deadline.
func (r *Referee) Tick(now time.Duration) []Event { return r.step(now, func() {}) }

// Play takes the next chunk of a seat's track.
func (r *Referee) Play(now time.Duration, seat int, chunk replay.Chunk) []Event {
	return r.step(now, func() {
		if failure := r.play(now, seat, chunk); failure != 0 {
			r.fail(seat, failure)
		}
		if r.inputs >= maxGameInputs {
			r.stop()
		}
	})
}

// Resign ends a seat's track at its clock, as if it had topped out there.
func (r *Referee) Resign(now time.Duration, seat int) []Event {
	return r.step(now, func() { r.leave(seat, Resigned) })
}

// Remove takes out a player who has left or was kicked. If they were still playing,
// they come behind all who have no place yet.
func (r *Referee) Remove(now time.Duration, seat int) []Event {
	return r.step(now, func() { r.leave(seat, Removed) })
}

// Stop ends the game with no winner and no loser.
func (r *Referee) Stop(now time.Duration) []Event { return r.step(now, r.stop) }

// CanPause reports whether the game has only one person.
func (r *Referee) CanPause() bool {
	people := 0
	for _, seat := range r.config.Seats {
		if !seat.Bot {
			people++
		}
	}
	return people == 1
}

// Pause stops or restarts the host's clock, if the game can pause. The players
// must do the same with theirs. The replay is marked as paused.
func (r *Referee) Pause(now time.Duration, paused bool) []Event {
	return r.step(now, func() {
		if r.CanPause() {
			r.clock.setPaused(now, paused)
			r.wasPaused = r.wasPaused || paused
		}
	})
}

// ExcuseDelays says that the host itself is slow. For a while, tracks may be later by MaxDelay.
func (r *Referee) ExcuseDelays(now time.Duration) { r.excusedUntil = now + MaxSilence }

// Deadline returns the host's time at which to call Tick, or engine.Never.
func (r *Referee) Deadline() time.Duration {
	if r.over {
		return engine.Never
	}
	deadline := r.clock.limit()
	for seat := range r.boards {
		if r.timed(seat) {
			deadline = min(deadline, r.clock.hostTime(min(r.silentAt(seat), r.cutOffAt(seat))))
		}
	}
	return deadline
}

// Over reports whether the game has ended.
func (r *Referee) Over() bool { return r.over }

// Game returns a seat's game as far as its track has come. It is only to be read.
func (r *Referee) Game(seat int) *engine.Game { return &r.boards[seat].game }

// Idled reports whether a seat has topped out without a single key.
func (r *Referee) Idled(seat int) bool {
	return r.boards[seat].cause == ToppedOut && !r.boards[seat].pressed
}

// Snapshot returns a seat's game in under 700 bytes. With [replay.ResumeFollower], a
// watcher can play the chunks that are accepted from now on. A zen game has none.
func (r *Referee) Snapshot(seat int) ([]byte, error) { return r.Game(seat).AppendBinary(nil) }

// Replay returns the game so far, owned by seat 0.
func (r *Referee) Replay() *replay.Replay {
	tracks := make([]replay.Track, len(r.boards))
	for seat := range r.boards {
		tracks[seat] = r.boards[seat].track()
	}
	saved := &replay.Replay{ID: r.config.ID, Played: r.config.Played, Paused: r.wasPaused}
	saved.SetTracks(tracks, 0)
	return saved
}

// step handles expired deadlines before it makes a change, so a late Tick changes no result.
func (r *Referee) step(now time.Duration, change func()) []Event {
	r.events = nil
	if !r.over {
		r.expire(now)
	}
	if !r.over {
		change()
		r.givePlaces()
	}
	return r.events
}

func (r *Referee) emit(event Event) { r.events = append(r.events, event) }
