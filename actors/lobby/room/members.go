package room

import (
	"cmp"
	"iter"
	"slices"
	"time"

	"github.com/lolgrid/lolgrid/actors/lobby/internal/ordered"
	"github.com/lolgrid/lolgrid/proto"
)

// member is a player with a seat, or a watcher.
type member struct {
	Player
	watching     bool
	standing     *Standing // nil for a watcher
	presence     proto.Presence
	idle         bool          // the room made them away, for a game in which they pressed no key
	absentFor    time.Duration // in all, between the games of a ranked duel
	awaitedUntil time.Duration // by a match, while their seat is held
	roundTrip    int           // milliseconds

	entry      *entry        // in the running or last game; nil if they took no part
	owesReturn bool          // from the start of a game until their Return
	due        time.Duration // for the Ack or Return that they owe

	following  *game // whose Deal they were sent
	chunksSent int   // of those in its feed
}

func (m *member) playing() bool { return m.entry != nil && m.entry.playing }

// onlooker reports whether the member is a person who would watch a running game.
func (m *member) onlooker() bool { return m.Kind == proto.Person && !m.playing() }

// held reports whether the seat is kept for a player whose connection dropped.
func (m *member) held() bool { return !m.Connected && !m.HostBot }

// awaited reports whether the seat is held because the player's host has just stopped.
func (m *member) awaited(now time.Duration) bool { return m.held() && now < m.awaitedUntil }

func (m *member) away() bool { return m.presence == proto.Away || m.held() }

// choosesPresence reports whether the member is a person whose client can say that they are ready.
func (m *member) choosesPresence() bool { return !m.watching && m.IsPerson() && m.Level >= 2 }

func (m *member) shownPresence() proto.Presence {
	switch {
	case m.away():
		return proto.Away
	case !m.choosesPresence():
		return proto.Ready
	}
	return m.presence
}

// members is who is in a room.
type members struct {
	byID     map[PlayerID]*member
	seats    []*member // people before bots, each in the order of their arrival
	watchers ordered.Set[*member]
	level1   int // members who need every board, because they cannot follow tracks
}

func (ms *members) add(m *member) {
	ms.byID[m.ID] = m
	ms.countLevel(m, 1)
	switch {
	case m.watching:
		ms.watchers.Add(m)
	case m.IsPerson():
		ms.seats = slices.Insert(ms.seats, ms.people(), m)
	default:
		ms.seats = append(ms.seats, m)
	}
}

func (ms *members) remove(m *member) {
	delete(ms.byID, m.ID)
	ms.countLevel(m, -1)
	ms.watchers.Remove(m)
	ms.seats = slices.DeleteFunc(ms.seats, func(other *member) bool { return other == m })
}

func (ms *members) setLevel(m *member, level int) {
	ms.countLevel(m, -1)
	m.Level = level
	ms.countLevel(m, 1)
}

func (ms *members) countLevel(m *member, change int) {
	if m.Level == 1 {
		ms.level1 += change
	}
}

// master is the first person who is connected, or else the first seat. It is nil if there is none.
func (ms *members) master() *member {
	if len(ms.seats) == 0 {
		return nil
	}
	return ms.seats[max(slices.IndexFunc(ms.seats, func(m *member) bool { return m.IsPerson() && !m.held() }), 0)]
}

// seatOf returns nil if the entry's player has left.
func (ms *members) seatOf(e *entry) *member {
	if at := slices.IndexFunc(ms.seats, func(m *member) bool { return m.entry == e }); at >= 0 {
		return ms.seats[at]
	}
	return nil
}

// named finds a seat for a request. No name is the asker's own.
func (ms *members) named(asker Player, name proto.Name) (*member, error) {
	name = cmp.Or(name, asker.Name)
	m, found := FindByName(ms.seats, func(m *member) proto.Name { return m.Name }, name)
	if !found {
		return nil, Denyf("Nobody called %.32q has a seat in this room.", name)
	}
	return m, nil
}

// available returns the seats that are not away.
func (ms *members) available() []*member {
	return slices.DeleteFunc(slices.Clone(ms.seats), (*member).away)
}

// promote makes a seated member the master, and seats the old one as if newly arrived.
func (ms *members) promote(m *member) {
	old := ms.master()
	ms.remove(old)
	ms.add(old)
	at := slices.Index(ms.seats, m)
	ms.seats = slices.Insert(slices.Delete(ms.seats, at, at+1), 0, m)
}

// people counts the seats that are not bots'.
func (ms *members) people() int { return count(ms.seats, (*member).IsPerson) }

func (ms *members) free() int { return proto.MaxSeats - len(ms.seats) }

// hasSeatFor allows for the host's bots, which make way for people.
func (ms *members) hasSeatFor(kind proto.Kind) bool {
	return ms.free() > 0 || kind != proto.Bot && ms.spareBot() != nil
}

// spareBot returns the host's bot that the room would miss least, or nil.
func (ms *members) spareBot() (spare *member) {
	for _, m := range ms.seats {
		if m.HostBot && (spare == nil || !m.playing() || spare.playing()) {
			spare = m
		}
	}
	return spare
}

// connected lists those who can be sent a message, seats first.
func (ms *members) connected() iter.Seq[*member] {
	return func(yield func(*member) bool) {
		for _, m := range ms.seats {
			if m.Connected && !yield(m) {
				return
			}
		}
		ms.watchers.All()(yield)
	}
}

func (ms *members) anyConnected(matches func(*member) bool) bool {
	for m := range ms.connected() {
		if matches(m) {
			return true
		}
	}
	return false
}
