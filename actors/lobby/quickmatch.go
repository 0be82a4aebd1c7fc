package lobby

import (
	"time"

	"github.com/lolgrid/lolgrid/actors/lobby/internal/ordered"
	"github.com/lolgrid/lolgrid/actors/lobby/peer"
	"github.com/lolgrid/lolgrid/actors/lobby/record"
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

// find opens a room if this host has none that is fit.
func (q *quickMatcher) find(m *member) *openRoom {
	if r := q.choose(m); r != nil {
		return r
	}
	return q.rooms.open(room.Config{Name: q.rooms.newName(onlinePrefix), Kind: proto.OnlineRoom}, nil)
}

// choose prefers a room where somebody waits to one where a game must end first. It may return nil.
func (q *quickMatcher) choose(m *member) (playing *openRoom) {
	for r := range q.rooms.inviting.All() {
		switch {
		case r.Check(q.now, m.Player, false) != nil:
		case !fits(m, r.summary):
		case r.summary.Waiting > 0:
			return r
		case playing == nil && r.kind == proto.OnlineRoom:
			playing = r
		}
	}
	return playing
}

// fits reports whether Play online may send a member to a room. A common room fits only
// if their arrival would start its game.
func fits(m *member, s room.Summary) bool {
	return s.Kind != proto.CustomRoom || !s.Playing && s.Ready && m.Level >= 2
}

// betterHost returns another host that has a better room than this one has, or 0.
func (q *quickMatcher) betterHost(m *member) (playing record.HostID) {
	here := q.choose(m)
	if here != nil && here.summary.Waiting > 0 {
		return 0
	}
	for h := range q.peers.open() {
		for r := range h.inviting.All() {
			switch {
			case !fits(m, r.Summary):
			case r.Summary.Waiting > 0:
				return h.id
			case here == nil && playing == 0:
				playing = h.id
			}
		}
	}
	return playing
}

// waitingHost returns the first other host where somebody waits in Play online, or 0.
func (q *quickMatcher) waitingHost() record.HostID {
	for h := range q.peers.open() {
		for r := range h.inviting.All() {
			if r.Summary.Kind == proto.OnlineRoom && r.Summary.Waiting > 0 {
				return h.id
			}
		}
	}
	return 0
}

// arrived follows a member's move into the room that find chose.
func (q *quickMatcher) arrived(m *member) {
	if m.room.kind == proto.CustomRoom {
		_ = q.rooms.edit(m.room).Request(q.now, m.Player, proto.SetPresence{Presence: proto.Ready}) // It fails only for a bot, which is always ready.
		return
	}
	arrival := peer.Arrived{Name: m.Name, Account: m.Account, Room: m.room.name}
	if m.IsPerson() && q.invitePractising(arrival) < maxInvited {
		q.broadcast(arrival)
	}
}

func (q *quickMatcher) invitePractising(arrival peer.Arrived) (invited int) {
	key := arrival.Name.Key()
	for m := range q.practising.All() {
		if invited == maxInvited {
			break
		}
		if q.available(m) && q.now >= m.invitableAt && (m.Account == 0 || m.Account != arrival.Account) && !m.muted[key] {
			m.invitableAt = q.now + arrivalInterval
			q.invite(m, proto.Arrived, arrival.Name, arrival.Room)
			invited++
		}
	}
	return invited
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
