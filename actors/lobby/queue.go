package lobby

import (
	"cmp"
	"slices"
	"time"

	"github.com/lolgrid/lolgrid/actors/lobby/internal/ordered"
	"github.com/lolgrid/lolgrid/actors/lobby/record"
	"github.com/lolgrid/lolgrid/actors/lobby/room"
	"github.com/lolgrid/lolgrid/proto"
)

// Two ratings may differ by firstRange points, and by rangeGrowth more for each second of waiting.
const firstRange, rangeGrowth = 100, 10

// declinePenalty is how long an account that left an opponent waiting is not paired.
const declinePenalty = 30 * time.Second

// rankedQueue holds those who want a ranked duel, and pairs them by rating.
type rankedQueue struct {
	*env
	members   *registry
	waiting   ordered.Set[*member]
	penalties cooldowns[record.AccountID]
}

// checkRanked says why a member cannot play ranked duels, if so.
func (e *env) checkRanked(m *member) error {
	switch {
	case e.draining:
		return errClosing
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
	if !m.queued {
		m.queued, m.queuedAt = true, q.now
		q.waiting.Add(m)
	}
	q.send(m, proto.Queue{Queued: true})
	return nil
}

func (q *rankedQueue) leave(m *member) {
	if m.queued {
		m.queued = false
		q.waiting.Remove(m)
		q.send(m, proto.Queue{})
	}
}

// pairs matches neighbours by rating. The range of whoever has waited longer counts,
// so that nobody waits for ever beside a stream of newcomers.
func (q *rankedQueue) pairs() (pairs [][2]*member) {
	q.penalties.prune(q.now)
	var free []*member
	for m := range q.waiting.All() {
		switch {
		case m.phase != present || q.draining:
			q.leave(m)
		case m.available() && !q.penalties.holds(q.now, m.Account):
			free = append(free, m)
		}
	}
	slices.SortStableFunc(free, func(a, b *member) int { return cmp.Compare(points(a), points(b)) })
	for i := 1; i < len(free); i++ {
		low, high := free[i-1], free[i]
		waited := q.now - min(low.queuedAt, high.queuedAt)
		if points(high)-points(low) <= firstRange+rangeGrowth*int(waited.Seconds()) {
			pairs = append(pairs, [2]*member{low, high})
			i++
		}
	}
	return pairs
}

// points takes a rating that could not be loaded for a newcomer's.
func points(m *member) int { return cmp.Or(m.Rating.Points, record.NewRating().Points) }
