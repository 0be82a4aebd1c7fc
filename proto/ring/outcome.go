package ring

import (
	"time"

	"github.com/lolgrid/lolgrid/proto"
)

// Outcome is how the game stands for the player. Only Playing ever changes.
type Outcome uint8

// The outcomes. A Ring never returns the last three; its owner works them out.
const (
	Playing   Outcome = iota
	Won               // all others are out
	Lost              // topped out, or gave up
	NoContest         // all others are out, and none of them ever called
	Blocked           // nobody called in time: the player's port seems blocked
	Frozen            // the player was suspended for so long that the others count them as out
	CutOff            // the link to the host, which carries the whole ring, is lost
	Stopped           // the lobby ended the game, with no loser
	Removed           // the lobby sent the player away
)

// callTimeout is how long a player stays in without being called (rule 7). It
// leaves larboard the time to pass two silent players, but not three.
const callTimeout = 20 * time.Second

// Outcome is how the game stands for the player.
func (r *Ring) Outcome() Outcome { return r.outcome }

// Lose leaves the ring, and tells the neighbours how to close it.
func (r *Ring) Lose() { r.leave(Lost) }

// Freeze is rule 8: the player is out and says nothing, now or to later callers.
// A game that is already over keeps its outcome.
func (r *Ring) Freeze() { r.end(Frozen) }

// checkWin is rule 7. An open inbound link means that its player is still in, even if
// the dial to them failed.
func (r *Ring) checkWin() {
	switch {
	case r.seats.firstIn() >= 0 || len(r.callers) > 0:
	case r.called:
		r.end(Won)
	default:
		r.end(NoContest)
	}
}

func (r *Ring) blockedAt() time.Duration {
	if r.called || r.outcome != Playing {
		return proto.Never
	}
	return r.began + callTimeout
}

// leave is rule 9. Starboard is told even before it greets. A 2011 client accepts one
// new call for each I LOST that it reads, so without one it would never get a new larboard.
func (r *Ring) leave(outcome Outcome) {
	for i := range r.callers {
		r.effects.Send(r.callers[i].id, r.lost(proto.Starboard, &r.starboard.link))
	}
	if r.starboard.id != 0 {
		r.effects.Send(r.starboard.id, r.lost(proto.Larboard, r.newestCaller()))
	}
	r.end(outcome)
}

// lost returns the I LOST that names the player at the other end of next as the successor.
func (r *Ring) lost(side proto.Side, next *link) proto.Lost {
	return proto.Lost{Side: side, Successor: r.seats[next.seat].Address}
}

func (r *Ring) end(outcome Outcome) {
	if r.outcome != Playing {
		return
	}
	for l := range r.links {
		r.close(l)
	}
	r.outcome, r.larboard, r.callers = outcome, *r.newestCaller(), nil
}
