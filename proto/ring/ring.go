// Package ring is one player's part in the ring of a game, as a state machine:
// it takes events and the time, and asks for effects. The ring has no referee,
// so each player keeps it whole by the same rules, which add no message to the
// 2011 text:
//
//  1. The candidates for starboard are the other players, in ring order (seats.go).
//  2. There is one outbound link, to the first candidate not marked out (starboard.go).
//  3. Only the outbound link gives evidence that a player is out (starboard.go).
//  4. The address in an I LOST is a hint, never evidence (starboard.go).
//  5. Links are kept busy, and end when silent (link.go); starboard gets a second dial (starboard.go).
//  6. Every caller on the list is greeted, and none is evicted (larboard.go).
//  7. A winner has marked all others out, has no caller left, and once had one (outcome.go).
//  8. A player who was frozen is out, and says nothing (outcome.go).
//  9. A loser tells both sides, and forwards those who call later (outcome.go).
//
// The owner of a Ring notices freezes, reads each caller's HOHAI, and parks a
// caller who comes before the game does.
package ring

import (
	"iter"
	"time"

	"github.com/lolgrid/lolgrid/proto"
)

// Ring is one player's view of one game.
type Ring struct {
	effects *proto.Effects
	self    proto.Name
	seats   seats
	began   time.Duration
	outcome Outcome
	board   proto.Message // the latest Board, ready to send again

	starboard outbound
	attack    int // lines that wait for starboard's greeting

	callers  []link // the open inbound links, oldest first
	larboard link   // the last caller to leave, shown while there is none
	called   bool   // somebody has called in this game
}

// Neighbour is what is known of one side. A player has no link at all while
// neither side is Linked.
type Neighbour struct {
	Name   proto.Name
	Board  proto.Board
	Linked bool // if not, the neighbour is being found or replaced
}

// New starts a game of two or more players, and dials starboard.
func New(now time.Duration, effects *proto.Effects, self proto.Name, players proto.Roster, next proto.Neighbours) *Ring {
	r := &Ring{effects: effects, self: self, seats: candidates(self, players, next), began: now, board: proto.Board("")}
	last := len(r.seats) - 1
	r.larboard = link{Neighbour: Neighbour{Name: r.seats[last].Name}, seat: last}
	r.dial(now, 0)
	return r
}

// Hear takes a message from a link, and returns the penalty that it brings, if any.
func (r *Ring) Hear(now time.Duration, id proto.LinkID, m proto.Message) (penalty int, from proto.Name) {
	l := r.find(id)
	if _, unknown := m.(proto.Unknown); unknown || l == nil {
		return 0, ""
	}
	if l.Linked {
		l.heard, l.graceUntil = now, 0
	}
	if board, ok := m.(proto.Board); ok {
		l.Board = board
		r.effects.Send(id, proto.Ack)
	}
	if id == r.starboard.id {
		r.hearStarboard(now, m)
	} else {
		penalty, from = r.hearCaller(l, m)
	}
	r.checkWin()
	return penalty, from
}

// Closed says that a link has ended, or that its dial has failed.
func (r *Ring) Closed(now time.Duration, id proto.LinkID) {
	if l := r.find(id); l != nil {
		r.linkEnded(now, l, now)
		r.checkWin()
	}
}

// Tick does whatever is due. It is needed only at the Deadline.
func (r *Ring) Tick(now time.Duration) {
	stalled := now-stall > r.Deadline()
	if now >= r.blockedAt() {
		r.leave(Blocked)
	}
	for l := range r.links {
		if stalled && l.graceUntil == 0 && now >= l.expiry() {
			l.graceUntil = now + readGrace
		}
		switch {
		case now >= l.expiry():
			r.linkEnded(now, l, l.heard)
		case now >= l.nextBoard():
			r.show(now, l)
		}
	}
	r.checkWin()
}

// Deadline is when Tick next has something to do, or proto.Never.
func (r *Ring) Deadline() time.Duration {
	deadline := r.blockedAt()
	for l := range r.links {
		deadline = min(deadline, l.expiry(), l.nextBoard())
	}
	return deadline
}

// Show sends the player's board to the neighbours, and keeps it for new ones.
func (r *Ring) Show(now time.Duration, board proto.Board) {
	r.board = board
	for l := range r.links {
		if l.Linked {
			r.show(now, l)
		}
	}
}

// Starboard is the neighbour whom the player attacks, valid until the next event.
func (r *Ring) Starboard() *Neighbour { return &r.starboard.Neighbour }

// Larboard is the neighbour who attacks the player, valid until the next event.
func (r *Ring) Larboard() *Neighbour { return &r.newestCaller().Neighbour }

// Players yields every player in ring order, from this one on, and whether they
// are known to be out.
func (r *Ring) Players() iter.Seq2[proto.Name, bool] {
	return func(yield func(proto.Name, bool) bool) {
		if !yield(r.self, r.outcome != Playing && r.outcome != Won) {
			return
		}
		for _, s := range r.seats {
			if !yield(s.Name, s.out || s.saidLost) {
				return
			}
		}
	}
}
