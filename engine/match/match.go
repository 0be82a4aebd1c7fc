// Package match is the referee. It plays each player's track through the engine as
// it arrives, passes on the penalties that the tracks earn, and gives the places.
//
// A [Match] has no clock and does no I/O: each call takes the host's time and
// returns events in order. A [Sender] is the player's side.
package match

import (
	"time"

	"github.com/lolgrid/lolgrid/engine"
	"github.com/lolgrid/lolgrid/engine/replay"
)

// Match is one game, of a ring or of one player. The time given to it must never
// go back. Once it is over, it returns no more events.
type Match struct {
	config Config
	clock  clock
	boards []board
	teams  []team // those without a place yet
	inputs int    // of all tracks

	wasPaused bool
	over      bool

	events []Event
	buffer []replay.Input // for decoding chunks
}

// New starts a match.
func New(config Config) (*Match, error) {
	if err := config.check(); err != nil {
		return nil, err
	}
	m := &Match{
		config: config,
		clock:  clock{start: config.Start},
		boards: make([]board, len(config.Seats)),
		teams:  teamsOf(config.Seats),
	}
	for i, seat := range config.Seats {
		m.boards[i] = newBoard(seat)
	}
	return m, nil
}

// Tick lets time pass. Call it at the deadline.
func (m *Match) Tick(now time.Duration) []Event { return m.step(now, func() {}) }

// Play takes the next chunk of a seat's track.
func (m *Match) Play(now time.Duration, seat int, chunk replay.Chunk) []Event {
	return m.step(now, func() {
		if failure := m.play(now, seat, chunk); failure != 0 {
			m.fail(seat, failure)
		}
		if m.inputs >= maxGameInputs {
			m.stop()
		}
	})
}

// Resign ends a seat's track at its clock, as if it had topped out there.
func (m *Match) Resign(now time.Duration, seat int) []Event {
	return m.step(now, func() { m.leave(seat, Resigned) })
}

// Remove takes out a player who has left or was kicked. If they were still playing,
// they come behind all who have no place yet.
func (m *Match) Remove(now time.Duration, seat int) []Event {
	return m.step(now, func() { m.leave(seat, Removed) })
}

// Stop ends the game with no winner and no loser.
func (m *Match) Stop(now time.Duration) []Event { return m.step(now, m.stop) }

// CanPause reports whether the game has only one person.
func (m *Match) CanPause() bool {
	people := 0
	for _, seat := range m.config.Seats {
		if !seat.Bot {
			people++
		}
	}
	return people == 1
}

// Pause stops or restarts the host's clock, if the game can pause. The players
// must do the same with theirs. The replay is marked as paused.
func (m *Match) Pause(now time.Duration, paused bool) []Event {
	return m.step(now, func() {
		if m.CanPause() {
			m.clock.setPaused(now, paused)
			m.wasPaused = m.wasPaused || paused
		}
	})
}

// Deadline returns the host's time at which to call Tick, or engine.Never.
func (m *Match) Deadline() time.Duration {
	if m.over {
		return engine.Never
	}
	deadline := m.clock.limit()
	for seat := range m.boards {
		if m.timed(seat) {
			deadline = min(deadline, m.clock.hostTime(min(m.silentAt(seat), m.cutOffAt(seat))))
		}
	}
	return deadline
}

// Over reports whether the game has ended.
func (m *Match) Over() bool { return m.over }

// Game returns a seat's game as far as its track has come. It is only to be read.
func (m *Match) Game(seat int) *engine.Game { return &m.boards[seat].game }

// Idled reports whether a seat has topped out without a single key.
func (m *Match) Idled(seat int) bool {
	return m.boards[seat].cause == ToppedOut && !m.boards[seat].pressed
}

// Snapshot returns a seat's game in under 700 bytes. With [replay.ResumeFollower], a
// watcher can play the chunks that are accepted from now on. A zen game has none.
func (m *Match) Snapshot(seat int) ([]byte, error) { return m.Game(seat).AppendBinary(nil) }

// Replay returns the game so far, owned by seat 0.
func (m *Match) Replay() *replay.Replay {
	tracks := make([]replay.Track, len(m.boards))
	for seat := range m.boards {
		tracks[seat] = m.boards[seat].track()
	}
	r := &replay.Replay{ID: m.config.ID, Played: m.config.Played, Paused: m.wasPaused}
	r.SetTracks(tracks, 0)
	return r
}

// step handles expired deadlines before it makes a change, so a late Tick changes no result.
func (m *Match) step(now time.Duration, change func()) []Event {
	m.events = nil
	if !m.over {
		m.expire(now)
	}
	if !m.over {
		change()
		m.givePlaces()
	}
	return m.events
}

func (m *Match) emit(event Event) { m.events = append(m.events, event) }
