package room

import (
	"iter"
	"slices"
	"time"

	"github.com/lolgrid/lolgrid/actors/lobby/internal/ordered"
	"github.com/lolgrid/lolgrid/proto"
)

// member is a player with a seat, or a watcher.
type member struct {
	Player
	watching bool
	wins     int
	entry    *entry        // in the running or last game; nil if they took no part
	away     bool          // from the start of a game until their Return
	due      time.Duration // for the Ack or Return that they owe while away
}

func (m *member) playing() bool { return m.entry != nil && m.entry.playing }

// seesBoards reports whether the member is sent the boards of a running game.
func (m *member) seesBoards() bool { return m.Kind == proto.Person && !m.playing() }

// members is who is in a room.
type members struct {
	byID     map[PlayerID]*member
	seats    []*member // in ring order, people before bots; the first is the master
	watchers ordered.Set[*member]
}

func (ms *members) add(m *member) {
	ms.byID[m.ID] = m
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
	ms.watchers.Remove(m)
	ms.seats = slices.DeleteFunc(ms.seats, func(other *member) bool { return other == m })
}

// master returns nil if nobody has a seat.
func (ms *members) master() *member {
	if len(ms.seats) == 0 {
		return nil
	}
	return ms.seats[0]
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
