package ring

import (
	"time"

	"github.com/lolgrid/lolgrid/proto"
)

// Outcome is how the game stands for the player. Only Playing ever changes.
type Outcome uint8

// The outcomes. Only a Ring's owner can tell the last three.
const (
	Playing   Outcome = iota
	Won               // all others are out
	Lost              // topped out, or gave up
	NoContest         // all others are out, and none of them ever called
	Blocked           // nobody called in time: the player's port seems blocked
	Frozen            // the player stood still for so long that the others moved on
	CutOff            // the one way to all the others is lost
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

// checkWin is rule 7. An open inbound link is somebody who still plays, whatever
// became of the dial to them.
func (r *Ring) checkWin() {
	switch {
	case r.firstCandidate() >= 0 || len(r.callers) > 0:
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

// leave is rule 9. Starboard is told even before it greets: a 2011 client
// accepts one call for each I LOST, and would spend it on this dead one.
func (r *Ring) leave(outcome Outcome) {
	for i := range r.callers {
		r.fx.Send(r.callers[i].id, r.lost(proto.Starboard, &r.starboard.link))
	}
	if r.starboard.id != 0 {
		r.fx.Send(r.starboard.id, r.lost(proto.Larboard, r.newestCaller()))
	}
	r.end(outcome)
}

// lost hands one side over to the player at the end of next.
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
