package match

import (
	"slices"
	"time"

	"github.com/lolgrid/lolgrid/engine"
	"github.com/lolgrid/lolgrid/engine/replay"
)

// play accepts a chunk whole, or returns the rule that it breaks.
func (r *Referee) play(now time.Duration, seat int, chunk replay.Chunk) Failure {
	b := &r.boards[seat]
	clock, inputs, err := chunk.Decode(r.buffer)
	switch {
	case b.cause == ToppedOut && b.place == 0 && hasKey(inputs):
		return PlayedAfterEnd
	case !b.playing():
		return 0
	case err != nil:
		return Unreadable
	}
	r.buffer = inputs
	a := arrival{inputs: inputs, clock: clock, at: r.clock.gameTime(now), slack: r.slack(seat), grace: r.grace(now, seat)}
	if failure := b.checkBounds(a, now-r.config.Start); failure != 0 {
		return failure
	}
	if !r.config.FollowOnly {
		if failure := b.checkTiming(a); failure != 0 {
			return failure
		}
	}
	return r.accept(seat, a, chunk)
}

// accept plays a chunk that has passed the checks that need no engine.
func (r *Referee) accept(seat int, a arrival, chunk replay.Chunk) Failure {
	b := &r.boards[seat]
	next := b.position
	attacks, played := next.play(a)
	if hasKey(a.inputs[len(played):]) {
		return PlayedAfterEnd
	}
	b.position, b.pressed = next, b.pressed || hasKey(played)
	b.log.Append(played...)
	r.inputs += len(played)
	r.emit(Accepted{Seat: seat, Chunk: chunk})
	for _, lines := range attacks {
		r.attack(seat, lines, a.at)
	}
	switch b.game.State() {
	case engine.Playing:
	case engine.ToppedOut:
		r.out(seat, ToppedOut, 0)
	case engine.Finished:
		if !b.Trusted && b.ranksByTime() {
			b.added = max(0, a.at-LagCredit-b.game.Now()+time.Millisecond-1).Truncate(time.Millisecond)
		}
		r.out(seat, Finished, 0)
	}
	return 0
}

func hasKey(inputs []replay.Input) bool {
	return slices.ContainsFunc(inputs, func(in replay.Input) bool { return in.Penalty == 0 })
}

// slack returns what is added to a seat's allowances. Host and player never pause at
// quite the same moment, and a game that was paused is not ranked, so its slack is large.
func (r *Referee) slack(seat int) time.Duration {
	switch {
	case r.boards[seat].Trusted:
		return MaxLength
	case r.wasPaused:
		return MaxPause
	}
	return 0
}

// grace returns how much later than usual a seat's chunks and penalties may be.
func (r *Referee) grace(now time.Duration, seat int) time.Duration {
	switch b := &r.boards[seat]; {
	case b.timeLimit > 0 || b.ranksByTime():
		return MaxSilence // The host's clock decides the result, so a delay gains nothing.
	case now < r.excusedUntil:
		return MaxDelay
	}
	return 0
}

// attack sends a penalty to the next opponent in the ring who is still playing.
func (r *Referee) attack(from, lines int, at time.Duration) {
	if r.config.FollowOnly {
		return
	}
	for step := 1; step < len(r.boards); step++ {
		to := (from + step) % len(r.boards)
		if target := &r.boards[to]; target.playing() && !target.playsWith(r.boards[from].Seat) {
			target.penalties.waiting = append(target.penalties.waiting, delivery{from: from, lines: lines, sentAt: at})
			r.emit(Penalty{From: from, To: to, Lines: lines})
			return
		}
	}
}

// timed reports whether the host's clock can end a seat's track.
func (r *Referee) timed(seat int) bool {
	b := &r.boards[seat]
	return b.playing() && !b.Trusted && !r.config.FollowOnly && !r.clock.paused
}

func (r *Referee) silentAt(seat int) time.Duration { return r.boards[seat].pace.heardAt + MaxSilence }

// cutOffAt returns the game time from which a mode with a deadline takes no more chunks.
func (r *Referee) cutOffAt(seat int) time.Duration {
	limit := r.boards[seat].timeLimit
	if limit == 0 {
		return MaxLength
	}
	return limit + LagCredit + r.slack(seat)
}

// expire ends the tracks, or the game, whose time has run out.
func (r *Referee) expire(now time.Duration) {
	if now >= r.clock.limit() {
		r.stop()
		return
	}
	at := r.clock.gameTime(now)
	for seat := range r.boards {
		if !r.timed(seat) {
			continue
		}
		silentAt, cutOffAt := r.silentAt(seat), r.cutOffAt(seat)
		switch {
		case at < min(silentAt, cutOffAt):
		case cutOffAt <= silentAt:
			// The game runs to its deadline with no more keys, which cannot fail.
			limit := r.boards[seat].timeLimit
			r.accept(seat, arrival{clock: limit, at: at}, replay.NewChunk(limit, nil))
		default:
			r.fail(seat, Silent)
		}
	}
	r.givePlaces()
}
