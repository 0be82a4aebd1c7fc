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
	grace  time.Duration // added to those for being late
}

// oldest returns the track's time of the first thing that the chunk tells. Its clock
// alone would hide inputs that were held back.
func (a arrival) oldest() time.Duration {
	if len(a.inputs) > 0 {
		return a.inputs[0].At
	}
	return a.clock
}

// pace checks a track's rate and clock.
type pace struct {
	chunks, inputs rateLimit
	heardAt        time.Duration
	// lag turns the track's times into the host's. It is the least that the track has been
	// behind, because an honest clock never slows and so catches up after every stall.
	lag    time.Duration
	delays delayLimit
}

// checkRate needs a time that includes the pauses, because chunks can arrive during one.
func (p *pace) checkRate(sinceStart time.Duration, inputs int) Failure {
	if !p.chunks.allow(sinceStart, time.Second/maxChunkRate, maxBurst) ||
		!p.inputs.allow(sinceStart, time.Duration(inputs)*time.Second/maxInputRate, maxBurst) {
		return TooFrequent
	}
	return 0
}

func (p *pace) checkClock(a arrival) Failure {
	p.measureLag(a)
	switch {
	case a.clock-a.at > MaxAhead+a.slack+a.at/driftDivisor:
		return TooFast
	case !p.delays.allow(a.oldest()+p.lag+a.slack+a.grace, a.at):
		return TooSlow
	}
	return 0
}

func (p *pace) measureLag(a arrival) {
	passed := max(a.at-p.heardAt, 0)
	lag := min(a.at-a.clock, p.lag+passed/driftDivisor)
	if p.heardAt >= lagSettles {
		lag = max(lag, p.lag-passed/lagFallDivisor)
	}
	p.lag, p.heardAt = lag, p.heardAt+passed
}

// delivery is a penalty that the host has sent to a player.
type delivery struct {
	from, lines int
	sentAt      time.Duration
}

// penaltyQueue checks that a track records the penalties sent to it, in order and in time.
type penaltyQueue struct {
	waiting []delivery
	delays  delayLimit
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
		case !q.delays.allow(q.waiting[0].sentAt+a.slack+a.grace, in.At+lag):
			return PenaltyDelayed
		}
		q.waiting = q.waiting[1:]
	}
	if len(q.waiting) > 0 && a.clock+lag > q.waiting[0].sentAt+a.slack+a.grace+MaxDelay {
		return PenaltyLeftOut
	}
	return 0
}

// delayLimit allows for a slow link that stalls now and then, but not for a habit of
// being later than that.
type delayLimit struct {
	overdue      rateLimit
	chargedUntil time.Duration // so that things that are overdue together count once
}

// allow takes the host's times at which something was expected, and at which it happened.
func (l *delayLimit) allow(expected, happened time.Duration) bool {
	if happened-expected > MaxDelay {
		return false
	}
	overdue := happened - max(expected+OverdueAfter, l.chargedUntil)
	if overdue <= 0 {
		return true
	}
	l.chargedUntil = happened
	return l.overdue.allow(happened, overdue*overdueDivisor, overdueReserve*overdueDivisor)
}
