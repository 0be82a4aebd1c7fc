package lobby

import (
	"slices"
	"time"

	"github.com/lolgrid/lolgrid/proto"
)

// patience is how long one person can keep another from playing.
const patience = 60 * time.Second

// settle draws the consequences of a step for each room that it touched. The
// rest of the package only records what happened, so that whatever the cause,
// these rules run in one order and members hear of each change once.
func (l *Lobby) settle() {
	for r := l.unsettled.first(); r != nil; r = l.unsettled.first() {
		l.dismissLonelyBots(r)
		l.endIfOver(r)
		l.makeWay(r)
		l.handOn(r)
		l.startIfReady(r)
		l.publish(r)
		l.rooms.refile(r)
		if len(r.players) == 0 && r.watchers.len() == 0 {
			l.close(r)
		}
		l.unsettled.remove(r)
	}
}

// handOn passes the role of a master who keeps another person waiting.
func (l *Lobby) handOn(r *room) {
	people := r.people()
	if people < 2 || r.playing() {
		r.idler = nil
		return
	}
	if master := r.players[0]; r.idler == master && l.now >= r.handOnAt {
		r.players = slices.Insert(slices.Delete(r.players, 0, 1), people-1, master)
		l.announce(r, "%s was idle, so %s is the master now.", master.name, r.players[0].name)
		l.reseat(r)
	}
	if r.idler != r.players[0] {
		r.idler, r.handOnAt = r.players[0], l.now+patience
	}
}

// stir notes that a member did something, and so is not idle.
func (l *Lobby) stir(m *member) {
	if m.isMaster() {
		m.room.idler = nil
		l.unsettled.add(m.room)
	}
}

// publish tells a room's members what they have yet to be told.
func (l *Lobby) publish(r *room) {
	if r.changed || r.reseated || r.arrivals.len() > 0 {
		l.update(r)
	}
	for _, notice := range r.notices {
		for m := range r.members() {
			l.tell(m, "%s", notice)
		}
	}
	r.changed, r.reseated, r.arrivals, r.notices = false, false, set[*member]{}, nil
}

func (l *Lobby) update(r *room) {
	audience := r.arrivals.all()
	if r.changed || r.reseated {
		audience = r.members()
	}
	var view proto.Message = r.describe()
	for m := range audience {
		arrived := r.arrivals.has(m)
		if m.extended() && (arrived || r.changed) {
			l.fx.Send(m.link, view)
		}
		// A watcher with the extensions has no use for addresses.
		if (m.seated() || !m.extended()) && (arrived || r.reseated) {
			l.fx.Send(m.link, l.roster(r, m))
		}
		if m.looksOn() && arrived && r.playing() {
			l.fx.Send(m.link, r.game.boards(false))
		}
	}
}

func (l *Lobby) close(r *room) {
	l.release(r.game)
	l.rooms.remove(r)
	l.showing.remove(r)
	if r.opener != nil {
		r.opener.opened--
	}
}
