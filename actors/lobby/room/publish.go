package room

import (
	"cmp"
	"iter"
	"slices"
	"time"

	"github.com/lolgrid/lolgrid/actors/lobby/internal/ordered"
	"github.com/lolgrid/lolgrid/proto"
)

// publisher tells a room's members how it stands.
type publisher struct{ *state }

// publish sends whatever is unsent, apart from a batch that is not yet due.
func (p publisher) publish() {
	u := &p.unsent
	if u.view && !u.roster && p.game.running() && p.slowdown > 1 {
		// Each knock-out changes the view, so on a busy host it slows down with the boards.
		u.view = false
		p.updateViewWithin(time.Duration((p.slowdown - 1) * float64(slowInterval)))
	}
	u.view = u.view || p.now >= u.viewAt
	if u.view || u.roster || u.arrivals.Len() > 0 {
		p.sendChanges()
	}
	if p.game != nil {
		broadcaster(p).step()
	}
	for _, notice := range u.notices {
		for m := range p.members.connected() {
			if m != notice.about {
				p.tell(m, notice.text)
			} else if notice.ownText != "" {
				p.tell(m, notice.ownText)
			}
		}
	}
	u.view, u.roster, u.arrivals, u.notices = false, false, ordered.Set[*member]{}, nil
}

func (p publisher) sendChanges() {
	u := &p.unsent
	if u.view {
		p.sendViews(p.members.connected())
		u.viewAt = proto.Never
	} else {
		p.sendViews(u.arrivals.All())
	}
	audience, book := u.arrivals.All(), p.addresses()
	if u.roster {
		audience = p.members.connected()
	}
	for m := range audience {
		// A watcher needs the list only if it has no other way to learn the names.
		if !m.watching || m.Level == 0 {
			p.send(m, book.roster(m, nil))
		}
		if u.arrivals.Has(m) && p.game.running() {
			broadcaster(p).catchUp(m)
		}
	}
}

func (p publisher) sendViews(audience iter.Seq[*member]) {
	view := p.view()
	for m := range audience {
		view.Rules = rulesWord(p.settings.Mode, m.Level)
		switch m.Level {
		case 0:
		case 1:
			p.send(m, proto.RoomLevel1(view))
		default:
			p.send(m, view)
		}
	}
}

// view lists the seated players, and then the people of the last game who have gone.
func (p publisher) view() proto.Room {
	g, seats, settings := p.game, p.members.seats, &p.settings
	view := proto.Room{
		Name: p.config.Name, Private: p.config.Private, Playing: g.running(), Watchers: p.members.watchers.Len(),
		RoomDetails: proto.RoomDetails{
			Unrated: p.whyUnrated(), Kind: p.config.Kind, FirstTo: settings.FirstTo, Teams: settings.Teams,
			Countdown: p.secondsLeft, Champion: settings.Champion,
		},
	}
	if master := p.members.master(); master != nil {
		view.Master = master.Name
	}
	for _, m := range seats {
		view.Seats = append(view.Seats, p.describe(m))
	}
	if g == nil {
		return view
	}
	view.Hosted, view.Stopped = g.inProcess, g.stopped
	for _, e := range g.entries {
		// Clients find a seat by its name, so a newcomer hides a namesake who has gone.
		if e.IsPerson() && !slices.ContainsFunc(seats, func(m *member) bool { return m.entry == e || m.Key == e.Key }) {
			seat := g.describe(e)
			seat.Score = settings.score(e.standing)
			view.Seats = append(view.Seats, seat)
		}
	}
	return view
}

func (p publisher) describe(m *member) (seat proto.Seat) {
	if e := cmp.Or(m.entry, p.game.entryOf2011(m.Player)); e != nil {
		seat = p.game.describe(e)
	}
	seat.Name, seat.Kind, seat.Status, seat.Wins = m.Name, m.Kind, proto.Waiting, m.standing.Wins
	if m.playing() {
		seat.Status = proto.Playing
	}
	seat.Presence, seat.Score = m.shownPresence(), p.settings.score(m.standing)
	seat.Team, seat.Handicap, seat.BotLevel = m.standing.Team, m.standing.Handicap, m.BotLevel
	seat.Rating, seat.Provisional, seat.RoundTrip = m.Rating.Points, m.Rating.Provisional, m.roundTrip
	seat.Page = m.Account.Page()
	return seat
}

// whyUnrated is about the last game while its result is on show, and then about the next.
func (p publisher) whyUnrated() string {
	switch g := p.game; {
	case !p.config.KeepsRatings:
		return "This lobby keeps no ratings."
	case g != nil && !g.past:
		return g.unrated
	case p.config.Kind != proto.CustomRoom && len(p.members.available()) < 2:
		return "" // such a room waits for a second player
	}
	return newGame(p.members.available()).unrated
}
