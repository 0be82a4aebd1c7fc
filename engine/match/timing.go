package match

import (
	"slices"
	"time"

	"github.com/lolgrid/lolgrid/engine/replay"
)

// arrival is a decoded chunk, and the moment at which it came.
type arrival struct {
	inputs []replay.Input
	clock  time.Duration // the track's
	at     time.Duration // the game's time by the host's clock
	slack  time.Duration // added to every allowance
}

// pace checks a track's rate and clock.
type pace struct {
	chunks, inputs rateLimit
	heardAt        time.Duration
	// lag is how far behind the track runs. It falls at once but rises slowly, so
	// that chunks held up by a stall hardly move it.
	lag time.Duration
}

// lagRiseDivisor lets the lag rise by a tenth of the time that passes.
const lagRiseDivisor = 10

// checkRate needs a time that includes the pauses, because chunks can arrive during one.
func (p *pace) checkRate(sinceStart time.Duration, inputs int) Failure {
	if !p.chunks.allow(sinceStart, time.Second/maxChunkRate, maxBurst) ||
		!p.inputs.allow(sinceStart, time.Duration(inputs)*time.Second/maxInputRate, maxBurst) {
		return TooFrequent
	}
	return 0
}

func (p *pace) checkClock(a arrival) Failure {
	behind, slack := a.at-a.clock, a.slack+a.at/driftDivisor
	heardAt := max(a.at, 0)
	p.lag = min(behind, p.lag+(heardAt-p.heardAt)/lagRiseDivisor)
	p.heardAt = heardAt
	switch {
	case behind > MaxBehind+slack:
		return TooSlow
	case -behind > MaxAhead+slack:
		return TooFast
	}
	return 0
}

// delivery is a penalty that the host has sent to a player.
type delivery struct {
	from, lines int
	sentAt      time.Duration
}

// penaltyQueue checks that a track records the penalties sent to it, in order and in time.
type penaltyQueue struct {
	waiting      []delivery
	overdue      rateLimit
	chargedUntil time.Duration // so that penalties that are overdue together count once
}

// check takes the chunk's penalties off the queue. The lag turns the track's times into the host's.
func (q *penaltyQueue) check(a arrival, lag time.Duration) Failure {
	for _, in := range a.inputs {
		if in.Penalty == 0 {
			continue
		}
		i := slices.IndexFunc(q.waiting, func(d delivery) bool { return d.from == in.From && d.lines == in.Penalty })
		switch {
		case i < 0:
			return PenaltyInvented
		case i > 0:
			return PenaltyLeftOut
		case !q.inTime(q.waiting[0].sentAt+a.slack, in.At+lag):
			return PenaltyDelayed
		}
		q.waiting = q.waiting[1:]
	}
	if len(q.waiting) > 0 && a.clock+lag > q.waiting[0].sentAt+a.slack+MaxPenaltyDelay {
		return PenaltyLeftOut
	}
	return 0
}

func (q *penaltyQueue) inTime(sentAt, takenAt time.Duration) bool {
	overdue := takenAt - max(sentAt+overdueAfter, q.chargedUntil)
	if overdue <= 0 {
		return true
	}
	q.chargedUntil = takenAt
	return takenAt-sentAt <= MaxPenaltyDelay && q.overdue.allow(takenAt, overdue*overdueShare, overdueReserve*overdueShare)
}
