package room

import (
	"slices"

	"github.com/lolgrid/lolgrid/actors/lobby/internal/ordered"
	"github.com/lolgrid/lolgrid/proto"
)

// publisher tells a room's members how it stands.
type publisher struct {
	*state
}

// publish sends whatever is untold, apart from a batch that is not yet due.
func (p *publisher) publish() {
	u := &p.untold
	batchDue := p.now >= u.batchAt
	if batchDue {
		u.view = u.view || u.watcherCount
		u.watcherCount, u.batchAt = false, proto.Never
	}
	if u.view || u.roster || u.arrivals.Len() > 0 {
		p.sendChanges()
	}
	if batchDue && p.game != nil {
		p.sendFreshBoards()
	}
	for _, notice := range u.notices {
		for m := range p.members.connected() {
			p.tell(m, notice)
		}
	}
	u.view, u.roster, u.arrivals, u.notices = false, false, ordered.Set[*member]{}, nil
}

func (p *publisher) sendChanges() {
	u := &p.untold
	audience := u.arrivals.All()
	if u.view || u.roster {
		audience = p.members.connected()
	}
	view, book := p.view(), p.addresses()
	for m := range audience {
		arrived := u.arrivals.Has(m)
		if arrived || u.view {
			p.sendView(m, view)
		}
		// A watcher needs the list only if it has no other way to learn the names.
		if (!m.watching || m.Level == 0) && (arrived || u.roster) {
			p.send(m, book.roster(m, nil))
		}
		if arrived && m.seesBoards() && p.game.running() {
			p.send(m, p.game.boards(false))
		}
	}
}

func (p *publisher) sendView(m *member, view proto.Room) {
	view.Rules = rulesWord(p.mode, m.Level)
	switch m.Level {
	case 0:
	case 1:
		p.send(m, proto.RoomLevel1(view))
	default:
		p.send(m, view)
	}
}

func (p *publisher) sendFreshBoards() {
	boards := p.game.boards(true)
	if len(boards) == 0 {
		return
	}
	for _, e := range p.game.entries {
		e.fresh = false
	}
	for m := range p.members.connected() {
		if m.seesBoards() {
			p.send(m, boards)
		}
	}
}

// view lists the seated players, and then those of the last game who have gone.
func (p *publisher) view() proto.Room {
	g, seats := p.game, p.members.seats
	view := proto.Room{
		Name: p.config.Name, Private: p.config.Private, Playing: g.running(),
		Watchers: p.members.watchers.Len(),
	}
	view.Unrated = p.whyUnrated()
	for _, m := range seats {
		var seat proto.Seat
		if m.entry != nil {
			seat = g.seat(m.entry)
		}
		seat.Name, seat.Kind, seat.Status, seat.Wins = m.Name, m.Kind, proto.Waiting, m.wins
		if m.playing() {
			seat.Status = proto.Playing
		}
		view.Master = seats[0].Name
		view.Seats = append(view.Seats, seat)
	}
	if g == nil {
		return view
	}
	view.Hosted, view.Stopped = g.inProcess, g.stopped
	for _, e := range g.entries {
		seated := slices.ContainsFunc(seats, func(m *member) bool { return m.entry == e })
		// Clients find a seat by its name, so a newcomer hides a namesake who has gone.
		if !seated && !slices.ContainsFunc(seats, func(m *member) bool { return m.Key == e.Key }) {
			view.Seats = append(view.Seats, g.seat(e))
		}
	}
	return view
}

// whyUnrated is about the last game while its result is news, and then about the next.
func (p *publisher) whyUnrated() string {
	switch g := p.game; {
	case !p.config.KeepsRatings:
		return "This lobby keeps no ratings."
	case g != nil && !g.past:
		return g.unrated
	}
	return newGame("", p.members.seats).whyUnrated()
}
