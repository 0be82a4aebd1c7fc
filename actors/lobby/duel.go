package lobby

import (
	"net/netip"
	"slices"

	"github.com/lolgrid/lolgrid/actors/lobby/internal/ordered"
	"github.com/lolgrid/lolgrid/actors/lobby/record"
	"github.com/lolgrid/lolgrid/actors/lobby/room"
	"github.com/lolgrid/lolgrid/proto"
)

// duel is a ranked duel until both of its players have sat down. Its room opens
// with the first of them.
type duel struct {
	room      string
	players   [2]*member
	accepted  [2]bool
	challenge bool // the first player challenged the second, and is invited once that one accepts
}

func (d *duel) opponent(m *member) *member { return d.players[1-slices.Index(d.players[:], m)] }

func (d *duel) seated(m *member) bool {
	return m.phase == present && m.room != nil && m.room.name == d.room && !m.watching()
}

// duels brings two players to a RankedRoom, from the queue or by a challenge.
type duels struct {
	*env
	rooms      *directory
	queue      *rankedQueue
	challenges *challengeLimits
	pending    ordered.Set[*duel]
}

func newDuels(env *env, members *registry, rooms *directory) *duels {
	return &duels{
		env: env, rooms: rooms,
		queue: &rankedQueue{env: env, members: members, accountCooldowns: cooldowns[record.AccountID]{}, addressCooldowns: cooldowns[netip.Prefix]{}},
		challenges: &challengeLimits{
			env: env, members: members, addresses: newThrottle(challengeRate, challengeBurst),
			repeats: cooldowns[[2]record.AccountID]{}, quiet: cooldowns[record.AccountID]{},
		},
	}
}

func (ds *duels) propose(players [2]*member, challenge bool) *duel {
	d := &duel{room: ds.rooms.newName(duelPrefix), players: players, challenge: challenge}
	players[0].duel, players[1].duel = d, d
	ds.pending.Add(d)
	return d
}

func (ds *duels) challenge(by *member, name proto.Name) error {
	target, err := ds.challenges.admit(by, name)
	if err != nil {
		return err
	}
	ds.invite(target, proto.Challenged, by.Name, ds.propose([2]*member{by, target}, true).room)
	ds.tell(by, "You challenged %s, who has %.0f seconds to answer.", target.Name, invitationTime.Seconds())
	return nil
}

// open opens the room of a member's duel.
func (ds *duels) open(d *duel) *openRoom {
	r := ds.rooms.open(room.Config{Name: d.room, Kind: proto.RankedRoom}, nil)
	r.duelists = [2]record.AccountID{d.players[0].Account, d.players[1].Account}
	return r
}

// moved follows a member's move, which accepts their duel if it took them to its room.
func (ds *duels) moved(m *member) {
	d := m.duel
	if d == nil {
		return
	}
	at, other := slices.Index(d.players[:], m), d.opponent(m)
	switch {
	case !d.seated(m) && d.accepted[at]:
		ds.cancel(m, "%s left before the duel.")
	case !d.seated(m):
	case d.seated(other):
		ds.close(d)
		ds.queue.leave(m)
		ds.queue.leave(other)
		ds.challenges.forget(d.players[0], d.players[1])
	case !d.accepted[at]:
		d.accepted[at] = true
		ds.withdraw(m, d.room)
		if d.challenge && at == 1 {
			ds.queue.leave(other) // so that their client can tell this from a pairing by the queue
			ds.invite(other, proto.Paired, m.Name, d.room)
		}
	}
}

func (ds *duels) decline(m *member, room string) {
	if m.duel != nil && m.duel.room == room {
		ds.cancel(m, "%s declined the duel.")
	}
}

// setQueued joins or leaves the queue. To leave it is also to decline a pairing.
func (ds *duels) setQueued(m *member, queued bool) error {
	if queued {
		return ds.queue.join(m)
	}
	if m.duel != nil && !m.duel.challenge {
		ds.decline(m, m.duel.room)
	}
	ds.queue.leave(m)
	return nil
}

// cancel ends the duel that a member did not come to. The other keeps their place in
// the queue. The reason is a format for the member's name.
func (ds *duels) cancel(m *member, reason string) {
	d := m.duel
	other := d.opponent(m)
	ds.close(d)
	if !d.challenge {
		ds.queue.startCooldown(m)
	}
	for _, player := range d.players {
		if player.room != nil && player.room.name == d.room {
			ds.rooms.leave(player)
			ds.send(player, proto.Room{})
		}
	}
	if other.queued {
		reason += " You keep your place in the queue."
	}
	ds.tell(other, reason, m.Name)
}

func (ds *duels) close(d *duel) {
	ds.pending.Remove(d)
	for _, m := range d.players {
		m.duel = nil
		ds.withdraw(m, d.room)
	}
}

func (ds *duels) sweep() {
	for d := range ds.pending.All() {
		ds.expire(d)
	}
	for _, pair := range ds.queue.pairs() {
		d := ds.propose(pair, false)
		for _, m := range pair {
			ds.invite(m, proto.Paired, d.opponent(m).Name, d.room)
		}
	}
	ds.queue.share()
	ds.challenges.prune()
}

func (ds *duels) expire(d *duel) {
	var late []*member
	for _, m := range d.players {
		if m.phase != present {
			ds.cancel(m, "%s left before the duel.")
			return
		}
		if m.invitation.Room == d.room && ds.now >= m.invitation.until {
			late = append(late, m)
		}
	}
	for i, m := range late {
		if m.queued && !d.challenge {
			ds.queue.startCooldown(m)
			ds.tell(m, "You did not answer, so you are out of the queue.")
		}
		if i == len(late)-1 {
			ds.cancel(m, "%s did not answer.")
		}
	}
}
