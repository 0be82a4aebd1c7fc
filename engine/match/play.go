package match

import (
	"slices"
	"time"

	"github.com/lolgrid/lolgrid/engine"
	"github.com/lolgrid/lolgrid/engine/replay"
)

// play accepts a chunk whole, or returns the rule that it breaks.
func (m *Match) play(now time.Duration, seat int, chunk replay.Chunk) Failure {
	b := &m.boards[seat]
	clock, inputs, err := chunk.Decode(m.buffer)
	switch {
	case b.cause == ToppedOut && b.place == 0 && hasKey(inputs):
		return PlayedAfterEnd
	case !b.playing():
		return 0
	case err != nil:
		return Unreadable
	}
	m.buffer = inputs
	a := arrival{inputs: inputs, clock: clock, at: m.clock.gameTime(now), slack: m.slack(seat)}
	if failure := b.checkBounds(a, now-m.config.Start); failure != 0 {
		return failure
	}
	if !m.config.FollowOnly {
		if failure := b.checkTiming(a); failure != 0 {
			return failure
		}
	}
	return m.accept(seat, a, chunk)
}

// accept plays a chunk that has passed the checks that need no engine.
func (m *Match) accept(seat int, a arrival, chunk replay.Chunk) Failure {
	b := &m.boards[seat]
	next := b.position
	attacks, played := next.play(a)
	if hasKey(a.inputs[len(played):]) {
		return PlayedAfterEnd
	}
	b.position, b.pressed = next, b.pressed || hasKey(played)
	b.log.Append(played...)
	m.inputs += len(played)
	m.emit(Accepted{Seat: seat, Chunk: chunk})
	for _, lines := range attacks {
		m.attack(seat, lines, a.at)
	}
	switch b.game.State() {
	case engine.Playing:
	case engine.ToppedOut:
		m.out(seat, ToppedOut, 0)
	case engine.Finished:
		if !b.Trusted && b.Setup.Mode.Info().Headline == engine.FigureTime {
			b.added = max(0, a.at-LagCredit-b.game.Now()+time.Millisecond-1).Truncate(time.Millisecond)
		}
		m.out(seat, Finished, 0)
	}
	return 0
}

func hasKey(inputs []replay.Input) bool {
	return slices.ContainsFunc(inputs, func(in replay.Input) bool { return in.Penalty == 0 })
}

// slack returns what is added to a seat's allowances. Host and player never pause at
// quite the same moment, and a game that was paused is not ranked, so its slack is large.
func (m *Match) slack(seat int) time.Duration {
	switch {
	case m.boards[seat].Trusted:
		return MaxLength
	case m.wasPaused:
		return MaxPause
	}
	return 0
}

// attack sends a penalty to the next opponent in the ring who is still playing.
func (m *Match) attack(from, lines int, at time.Duration) {
	if m.config.FollowOnly {
		return
	}
	for step := 1; step < len(m.boards); step++ {
		to := (from + step) % len(m.boards)
		if target := &m.boards[to]; target.playing() && !target.playsWith(m.boards[from].Seat) {
			target.penalties.waiting = append(target.penalties.waiting, delivery{from: from, lines: lines, sentAt: at})
			m.emit(Penalty{From: from, To: to, Lines: lines})
			return
		}
	}
}

// timed reports whether the host's clock can end a seat's track.
func (m *Match) timed(seat int) bool {
	b := &m.boards[seat]
	return b.playing() && !b.Trusted && !m.config.FollowOnly && !m.clock.paused
}

func (m *Match) silentAt(seat int) time.Duration { return m.boards[seat].pace.heardAt + MaxSilence }

// cutOffAt returns the game time from which a mode with a deadline takes no more chunks.
func (m *Match) cutOffAt(seat int) time.Duration {
	limit := m.boards[seat].timeLimit
	if limit == 0 {
		return MaxLength
	}
	return limit + LagCredit + m.slack(seat)
}

// expire ends the tracks, or the game, whose time has run out.
func (m *Match) expire(now time.Duration) {
	if now >= m.clock.limit() {
		m.stop()
		return
	}
	at := m.clock.gameTime(now)
	for seat := range m.boards {
		if !m.timed(seat) {
			continue
		}
		silentAt, cutOffAt := m.silentAt(seat), m.cutOffAt(seat)
		switch {
		case at < min(silentAt, cutOffAt):
		case cutOffAt <= silentAt:
			// The game runs to its deadline with no more keys, which cannot fail.
			limit := m.boards[seat].timeLimit
			m.accept(seat, arrival{clock: limit, at: at}, replay.NewChunk(limit, nil))
		default:
			m.fail(seat, Silent)
		}
	}
	m.givePlaces()
}
