package lobby

import (
	"cmp"
	"slices"
	"strings"

	"github.com/lolgrid/lolgrid/proto"
)

// visit moves a member, or leaves it where it was and says why.
func (l *Lobby) visit(m *member, visit proto.Join) refusal {
	if visit.Intent == proto.Browse {
		l.leaveRoom(m)
		return ""
	}
	if m.away {
		return "Finish your game first."
	}
	watch := visit.Intent == proto.Watch
	r, why := l.destination(m, visit)
	switch {
	case why != "":
		return why
	case r == m.room && watch == m.watching():
		l.catchUp(m)
		return ""
	case r.barred(m, l.now):
		return refusef("You were kicked out of that room, and stay out for %.0f minutes.", barTime.Minutes())
	case watch && r.watchers.len() >= l.config.Limits.Watchers:
		l.unsettled.add(r)
		return refusef("That room has all the watchers it takes (%d).", l.config.Limits.Watchers)
	case !watch && !r.seats(m.kind):
		return refusef("That room is full: it seats %d. You can still watch it.", proto.MaxSeats)
	}
	l.leaveRoom(m)
	m.room = r
	if watch {
		r.watchers.add(m)
		l.recount(r)
	} else {
		l.sit(m, r)
	}
	l.catchUp(m)
	return ""
}

// destination finds or opens the room that a visit is for.
func (l *Lobby) destination(m *member, visit proto.Join) (*room, refusal) {
	name := cmp.Or(strings.ToLower(strings.TrimSpace(visit.Room)), proto.MainRoom)
	switch visit.Intent {
	case proto.CreatePrivate:
		return l.openFor(m, l.rooms.newCode(l.random))
	case proto.QuickMatch:
		if r := l.rooms.company(m.room); r != nil && r.seats(m.kind) && !r.barred(m, l.now) {
			return r, ""
		}
		name = proto.MainRoom
	default:
	}
	if name == proto.MainRoom {
		if visit.Intent != proto.Watch && (!m.seated() || m.room.name != name) {
			name = l.rooms.main(m.kind)
		}
		if l.rooms.find(name) == nil {
			l.rooms.create(name)
		}
	}
	switch r := l.rooms.find(name); {
	case r != nil:
		return r, ""
	case isCode(name):
		return nil, "There is no such room. Check the code: a private room closes when its last player leaves."
	case !roomName.MatchString(name):
		return nil, "A room's name is 1 to 16 letters (a to z), digits, - or _, and starts with a letter or digit."
	case visit.Intent == proto.Watch:
		return nil, refusef("There is no such room as %s to watch.", name)
	}
	return l.openFor(m, name)
}

func (l *Lobby) openFor(m *member, name string) (*room, refusal) {
	if most := l.config.Limits.Rooms; m.opened >= most {
		return nil, refusef("You have opened as many rooms as one player may (%d). Join one that is open.", most)
	}
	r := l.rooms.create(name)
	r.opener = m
	m.opened++
	return r, ""
}

func (l *Lobby) sit(m *member, r *room) {
	if r.free() == 0 {
		l.drop(r.spareBot())
	}
	at := len(r.players)
	if m.person() {
		at = r.people()
	}
	r.players = slices.Insert(r.players, at, m)
	if e := r.game.entryOf(m.key); e != nil {
		m.wins = e.Wins
	}
	if !m.extended() && r.rules != proto.Classic {
		r.rules = proto.Classic
		l.announce(r, "%s has a 2011 client, so the rules are classic again.", m.name)
	}
	if m.person() && r.playing() && r.game.people() > 1 {
		l.announce(r, "%s is here, and will play in the next game.", m.name)
	}
	l.reseat(r)
}

func (l *Lobby) leaveRoom(m *member) {
	r := m.room
	if r == nil {
		return
	}
	if m.entry != nil {
		l.finish(m, proto.Report{})
	}
	if m.watching() {
		r.watchers.remove(m)
		l.recount(r)
	} else {
		r.players = slices.DeleteFunc(r.players, func(p *member) bool { return p == m })
		l.reseat(r)
	}
	if r.starter == m {
		r.starter = nil
	}
	m.room, m.wins = nil, 0
}

// catchUp has a member shown its room afresh, boards and all.
func (l *Lobby) catchUp(m *member) {
	m.room.arrivals.add(m)
	l.unsettled.add(m.room)
}
