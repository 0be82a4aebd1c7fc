package ring

import (
	"slices"
	"time"

	"github.com/lolgrid/lolgrid/proto"
)

const (
	greetingTimeout = 8 * time.Second // rule 3; a 2011 client may first have to read an I LOST
	boardInterval   = time.Second     // rule 5; even a 2011 client answers a board
	silenceTimeout  = 5 * time.Second // rule 5

	// A Tick that is later than stall means that this process was suspended, though too briefly
	// for rule 8. Messages may be waiting unread, so a silent link gets readGrace more.
	stall     = 50 * time.Millisecond
	readGrace = 500 * time.Millisecond
)

// A link is a connection to the player of a seat. It is Linked from the greeting on.
type link struct {
	Neighbour
	id         proto.LinkID // 0 once closed
	seat       int
	heard      time.Duration // the last message; before the greeting, the dial
	shown      time.Duration // the last board sent
	graceUntil time.Duration // its expiry after a stall; set once for each silence
}

// expiry is when the other end has been quiet for too long.
func (l *link) expiry() time.Duration {
	if l.Linked {
		return max(l.heard+silenceTimeout, l.graceUntil)
	}
	return max(l.heard+greetingTimeout, l.graceUntil)
}

// nextBoard is when the board must be sent again, as a heartbeat.
func (l *link) nextBoard() time.Duration {
	if l.Linked {
		return l.shown + boardInterval
	}
	return proto.Never
}

// links yields the open links. The loop may close the one that it was given.
func (r *Ring) links(yield func(*link) bool) {
	if r.starboard.id != 0 && !yield(&r.starboard.link) {
		return
	}
	for i := range slices.Backward(r.callers) {
		if !yield(&r.callers[i]) {
			return
		}
	}
}

func (r *Ring) find(id proto.LinkID) *link {
	for l := range r.links {
		if l.id == id {
			return l
		}
	}
	return nil
}

// open puts a link to use, once the greeting has passed.
func (r *Ring) open(now time.Duration, l *link) {
	l.Name, l.Linked, l.heard, l.graceUntil = r.seats[l.seat].Name, true, now, 0
	r.show(now, l)
}

func (r *Ring) show(now time.Duration, l *link) {
	l.shown = now
	r.effects.Send(l.id, r.board)
}

func (r *Ring) close(l *link) {
	r.effects.Close(l.id)
	l.id, l.Linked = 0, false
}

// linkEnded handles a link that ended with no I LOST.
func (r *Ring) linkEnded(now time.Duration, l *link, lastWorked time.Duration) {
	if l.id == r.starboard.id {
		r.starboardEnded(now, lastWorked)
	} else {
		r.dropCaller(l)
	}
}
