package lobby

import (
	"cmp"
	"net/netip"
	"slices"
	"time"

	"github.com/lolgrid/lolgrid/actors/lobby/internal/ordered"
	"github.com/lolgrid/lolgrid/actors/lobby/peer"
	"github.com/lolgrid/lolgrid/actors/lobby/record"
	"github.com/lolgrid/lolgrid/actors/lobby/room"
	"github.com/lolgrid/lolgrid/proto"
)

// Two ratings may differ by firstRange points, and by rangeGrowth more for each second of waiting.
const firstRange, rangeGrowth = 100, 10

// declineCooldown is how long an account that left an opponent waiting is not paired.
const declineCooldown = 30 * time.Second

// localWait is how long a player waits for an opponent on their own host alone.
const localWait = time.Second

// New accounts are free, so the cooldowns also add up for an address. Beyond this sum it cannot queue.
const maxAddressCooldown = 10 * declineCooldown

const errNoShows room.Denial = "Too many players from your address have left an opponent waiting, so it is out of the queue for a while."

// rankedQueue holds those who want a ranked duel, and pairs them by rating.
type rankedQueue struct {
	*env
	members          *registry
	waiting          ordered.Set[*member]
	accountCooldowns cooldowns[record.AccountID]
	addressCooldowns cooldowns[netip.Prefix]
}

// checkRanked says why a member cannot play ranked duels, if so.
func (e *env) checkRanked(m *member) error {
	switch {
	case e.draining:
		return errClosing
	case e.lapsed:
		return errLapsed
	case e.config.Records == nil:
		return room.Denial("This lobby keeps no ratings, so it has no ranked duels.")
	case !m.IsPerson():
		return room.Denial("Ranked duels are for people, not bots.")
	case !m.Endpoint.Hosted || m.Level < 2:
		return room.Denial("Ranked duels need an account, and plain TCP has none. Connect with ssh or lolgrid ssh.")
	case m.Account == 0:
		return room.Denial("Ranked duels need an account. Connect with an ssh key; ssh-keygen makes one.")
	}
	return nil
}

func (q *rankedQueue) join(m *member) error {
	if err := q.checkRanked(m); err != nil {
		return err
	}
	if slices.ContainsFunc(q.members.byAccount[m.Account], func(other *member) bool { return other != m && other.queued }) {
		return room.Denial("Your account is already in the queue, from another window.")
	}
	if q.barred(m) {
		return errNoShows
	}
	q.add(m, q.now)
	q.send(m, proto.Queue{Queued: true})
	return nil
}

func (q *rankedQueue) add(m *member, since time.Duration) {
	if !m.queued {
		m.queued, m.queuedAt = true, since
		q.waiting.Add(m)
	}
}

func (q *rankedQueue) leave(m *member) {
	if !m.queued {
		return
	}
	m.queued = false
	q.waiting.Remove(m)
	if m.isProxy() {
		q.toHost(m.original.Home, peer.LeftQueue{Person: m.original})
	} else {
		q.moveTo(m, 0)
		q.send(m, proto.Queue{})
	}
}

// share sends those who have found no opponent here to wait on the open host with the
// lowest number, where the rest of all hosts' queues meet.
func (q *rankedQueue) share() {
	var lowest record.HostID
	for h := range q.peers.open() {
		if lowest == 0 && h.id < q.config.Host {
			lowest = h.id
		}
	}
	for m := range q.waiting.All() {
		if !m.isProxy() && m.queueHost != lowest && q.now >= m.queuedAt+localWait && q.available(m) {
			q.moveTo(m, lowest)
		}
	}
}

// moveTo makes a member wait on another host, or with 0 on this one.
func (q *rankedQueue) moveTo(m *member, host record.HostID) {
	q.toHost(m.queueHost, peer.LeftQueue{Person: q.personOf(m)})
	m.queueHost = host
	if host != 0 {
		q.syncProxy(m, host)
		q.toHost(host, peer.Enqueue{ID: m.ID, Waited: q.now - m.queuedAt})
	}
}

// startCooldown takes out a member who has left an opponent waiting.
func (q *rankedQueue) startCooldown(m *member) {
	if m.queued && m.subscriber.IsValid() {
		q.addressCooldowns[m.subscriber] = max(q.addressCooldowns[m.subscriber], q.now) + declineCooldown
	}
	q.leave(m)
	q.accountCooldowns[m.Account] = q.now + declineCooldown
}

func (q *rankedQueue) barred(m *member) bool {
	return q.addressCooldowns.holds(q.now+maxAddressCooldown, m.subscriber)
}

// pairs matches neighbours by rating. The range of whoever has waited longer counts,
// so that nobody waits for ever beside a stream of newcomers.
func (q *rankedQueue) pairs() (pairs [][2]*member) {
	q.accountCooldowns.prune(q.now)
	q.addressCooldowns.prune(q.now)
	var free []*member
	for m := range q.waiting.All() {
		switch {
		case m.phase != present || q.draining && !m.isProxy():
			q.leave(m)
		case m.duel == nil && q.barred(m):
			q.leave(m)
			q.tell(m, "%v", errNoShows)
		case m.queueHost == 0 && q.isOpen() && q.available(m) && !q.accountCooldowns.holds(q.now, m.Account):
			free = append(free, m)
		}
	}
	slices.SortStableFunc(free, func(a, b *member) int { return cmp.Compare(points(a), points(b)) })
	for i := 1; i < len(free); i++ {
		low, high := free[i-1], free[i]
		waited := q.now - min(low.queuedAt, high.queuedAt)
		if !low.sharesAccount(high) && points(high)-points(low) <= firstRange+rangeGrowth*int(waited.Seconds()) {
			pairs = append(pairs, [2]*member{low, high})
			i++
		}
	}
	return pairs
}

// points returns a member's rating, or a new player's if it could not be loaded.
func points(m *member) int { return cmp.Or(m.Rating.Points, record.NewRating().Points) }
