package lobby

import (
	"time"

	"github.com/lolgrid/lolgrid/actors/lobby/internal/ordered"
	"github.com/lolgrid/lolgrid/actors/lobby/room"
	"github.com/lolgrid/lolgrid/proto"
)

const (
	// arrivalInterval is the least time between two invitations that a practising player turns down.
	arrivalInterval = time.Minute
	// maxInvited is how many practising players hear of one arrival.
	maxInvited = 7
)

// quickMatcher is Play online. It puts people together, and invites those who play
// bots while they wait.
type quickMatcher struct {
	*env
	rooms      *directory
	practising ordered.Set[*member] // the longest waiting first
}

// find prefers a room where somebody waits to one where a game must end first.
func (q *quickMatcher) find(m *member) *openRoom {
	var playing *openRoom
	for r := range q.rooms.inviting.All() {
		switch {
		case r.Check(q.now, m.Player, false) != nil:
		case r.kind == proto.CustomRoom && (r.summary.Playing || !r.summary.Ready || m.Level < 2):
			// A common room is fit only if the newcomer's "ready" starts its game.
		case r.summary.Waiting > 0:
			return r
		case playing == nil && r.kind == proto.OnlineRoom:
			playing = r
		}
	}
	if playing != nil {
		return playing
	}
	return q.rooms.open(room.Config{Name: q.rooms.newName(onlinePrefix), Kind: proto.OnlineRoom}, nil)
}

// arrived follows a member's move into the room that find chose.
func (q *quickMatcher) arrived(m *member) {
	if m.room.kind == proto.CustomRoom {
		_ = q.rooms.edit(m.room).Request(q.now, m.Player, proto.SetPresence{Presence: proto.Ready}) // A bot always is.
		return
	}
	invited := 0
	for other := range q.practising.All() {
		if invited == maxInvited || !m.IsPerson() {
			return
		}
		if other.available() && q.now >= other.invitableAt && !other.sharesAccount(m) && !other.muted[m.Key] {
			other.invitableAt = q.now + arrivalInterval
			q.invite(other, proto.Arrived, m.Name, m.room.name)
			invited++
		}
	}
}

// setPractising says whether a member who has just moved is in a Practice room.
func (q *quickMatcher) setPractising(m *member, practising bool) {
	m.practising, m.invitableAt = practising, 0
	q.practising.Include(m, practising)
	if m.invitation.Reason == proto.Arrived {
		q.withdraw(m, m.invitation.Room)
	}
}

func (q *quickMatcher) sweep() {
	for m := range q.practising.All() {
		if m.invitation.Reason == proto.Arrived && q.now >= m.invitation.until {
			q.withdraw(m, m.invitation.Room)
		}
		if m.room == nil {
			q.setPractising(m, false)
		}
	}
}
