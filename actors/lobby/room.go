package lobby

import (
	"fmt"
	"iter"
	"slices"
	"time"

	"github.com/lolgrid/lolgrid/proto"
)

type room struct {
	name     string
	rules    proto.Rules
	opener   *member   // nil for the main room and its overflows
	players  []*member // people before bots, so the master is first
	watchers set[*member]
	bars     []bar

	game    *game   // the running game, or the last one
	opening *game   // the next one, while it waits for its gates
	starter *member // who asked for a start that is still to come

	idler    *member // the master whom handOnAt is about
	handOnAt time.Duration

	// What its members have yet to be told.
	changed, reseated bool
	recounted         bool // watchers came or went
	arrivals          set[*member]
	notices           []string
	showAt            time.Duration
}

func (r *room) private() bool { return isCode(r.name) }

func (r *room) playing() bool { return r.game != nil && !r.game.over }

func (r *room) free() int { return proto.MaxSeats - len(r.players) }

// seats reports whether one more of the kind can sit down. The lobby's own bots make way for people.
func (r *room) seats(kind proto.Kind) bool {
	return r.free() > 0 || kind != proto.Bot && slices.ContainsFunc(r.players, (*member).hired)
}

func (m *member) isMaster() bool { return m.seated() && m.room.players[0] == m }

// people counts the players who are not bots.
func (r *room) people() int { return count(r.players, (*member).person) }

// personWaits reports whether someone here has no person to play with just now.
func (r *room) personWaits() bool {
	playing := count(r.players, func(m *member) bool { return m.person() && m.entry != nil })
	return playing < r.people() || playing == 1 && r.game.people() == 1
}

// members lists the players and watchers who are connected and introduced.
func (r *room) members() iter.Seq[*member] {
	return func(yield func(*member) bool) {
		for _, m := range r.players {
			if m.stage == present && !yield(m) {
				return
			}
		}
		r.watchers.all()(yield)
	}
}

// describe lists the seated players, then those of the last game who have gone.
func (r *room) describe() proto.Room {
	view := proto.Room{Name: r.name, Rules: r.rules, Private: r.private(), Playing: r.playing(), Watchers: r.watchers.len()}
	for _, m := range r.players {
		seat := proto.Seat{}
		if e := r.game.entryOf(m.key); e != nil {
			seat = e.Seat
		}
		seat.Name, seat.Kind, seat.Status, seat.Wins = m.name, m.kind, proto.Waiting, m.wins
		if m.entry != nil {
			seat.Status = proto.Playing
		}
		view.Master = r.players[0].name
		view.Seats = append(view.Seats, seat)
	}
	if r.game != nil {
		view.Hosted = r.game.hosted
		for _, e := range r.game.entries {
			if !slices.ContainsFunc(r.players, func(m *member) bool { return m.key == e.key }) {
				view.Seats = append(view.Seats, e.Seat)
			}
		}
	}
	return view
}

// change has the room described again to its members.
func (l *Lobby) change(r *room) {
	r.changed = true
	l.unsettled.add(r)
}

// reseat is a change to who plays, or in which order.
func (l *Lobby) reseat(r *room) {
	r.reseated = true
	l.change(r)
}

// announce says a line of the lobby's own to a whole room, after any change.
func (l *Lobby) announce(r *room, format string, args ...any) {
	r.notices = append(r.notices, fmt.Sprintf(format, args...))
	l.unsettled.add(r)
}

func count[T any](items []T, holds func(T) bool) (n int) {
	for _, item := range items {
		if holds(item) {
			n++
		}
	}
	return n
}
