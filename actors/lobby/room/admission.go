package room

import (
	"cmp"
	"slices"
	"time"

	"github.com/lolgrid/lolgrid/actors/lobby/record"
	"github.com/lolgrid/lolgrid/proto"
)

const (
	// KickTime is how long a kick keeps a player out of the room.
	KickTime = 5 * time.Minute
	// HoldTime is how long a seat is kept for a player whose connection has dropped.
	HoldTime = 2 * time.Minute
	// AwaitTime is how long the next game of a match waits for a player whose host has stopped.
	AwaitTime = 30 * time.Second
)

// admission decides who may be in a room, and seats them.
type admission struct {
	*state
	kicks []kick
}

// kick knows a player by account, or else by name.
type kick struct {
	account record.AccountID
	key     string
	until   time.Duration
}

func (a *admission) check(p Player, watch bool) error {
	here := a.members.byID[p.ID]
	switch {
	case here != nil && here.watching == watch:
	case a.kicked(p):
		return Denyf("You were kicked out of that room, and stay out for %.0f minutes.", KickTime.Minutes())
	case watch && a.members.watchers.Len() >= a.config.MaxWatchers:
		return Denyf("That room has all the watchers it takes (%d).", a.config.MaxWatchers)
	case watch:
	case a.config.Kind == proto.RankedRoom && len(a.members.seats) >= 2:
		return Denial("A ranked duel is for its two players. You can still watch it.")
	case !a.members.hasSeatFor(p.Kind):
		return Denyf("That room is full: it seats %d. You can still watch it.", proto.MaxSeats)
	case slices.ContainsFunc(a.members.seats, func(m *member) bool { return m.sharesAccount(p) }):
		return Denial("Your account already has a seat in that room, from another window. You can still watch it.")
	}
	return nil
}

func (a *admission) kicked(p Player) bool {
	return !p.Admin && slices.ContainsFunc(a.kicks, func(k kick) bool {
		return a.now < k.until && k.account == p.Account && (k.account != 0 || k.key == p.Key)
	})
}

func (a *admission) join(p Player, watch bool) {
	m := a.members.byID[p.ID]
	if m != nil && m.watching != watch {
		p.Returning = m.owesReturn
		a.remove(m)
		m = nil
	}
	switch {
	case m != nil:
	case watch:
		m = &member{Player: p, watching: true, owesReturn: p.Returning}
		a.members.add(m)
		a.updateViewWithin(watcherCountDelay)
	default:
		m = a.sit(p)
	}
	if m.Connected {
		a.unsent.arrivals.Add(m)
	}
}

func (a *admission) sit(p Player) *member {
	if a.members.free() == 0 {
		a.evict(a.members.spareBot(), "")
	}
	g := a.game
	m := &member{Player: p, entry: g.entryOf(p), owesReturn: p.Returning, due: a.now + ReturnTimeout}
	if last := cmp.Or(m.entry, g.entryOf2011(p)); last != nil {
		m.standing = last.standing
	} else {
		m.standing = a.settings.takeStanding(p)
		if g != nil && g.over {
			g.past = true
		}
	}
	a.members.add(m)
	a.seatsChanged()
	organizer{a.state}.adaptTo(m)
	switch {
	case !p.IsPerson():
	case g.running() && g.people() > 1:
		a.announceAbout(m, "%s is here, and will play in the next game.", "You will play in the next game.")
	case p.Level > 0 && !g.running(): // A 2011 client arrives again after every game.
		a.announceAbout(m, "%s is here.", "")
	}
	return m
}

// hold keeps the seat of a player whose connection has dropped. They lose a running
// game, unless it has no other person.
func (a *admission) hold(m *member) {
	m.Connected, m.owesReturn, m.following, m.presence = false, false, nil, proto.Here
	a.unsent.arrivals.Remove(m)
	a.seatsChanged()
	if m.playing() && a.game.people() == 1 {
		referee{a.state}.stop("Its only person lost their connection.")
	}
	referee{a.state}.remove(m)
}

func (a *admission) update(m *member, p Player) {
	if m.Rating != p.Rating {
		a.updateViewWithin(0)
	}
	connects := p.Connected && !m.Connected
	a.members.setLevel(m, p.Level)
	m.Kind, m.Endpoint, m.RealAddress, m.Rating = p.Kind, p.Endpoint, p.RealAddress, p.Rating
	m.Connected, m.ProbeUntil = p.Connected, p.ProbeUntil
	if connects {
		a.unsent.arrivals.Add(m)
		a.seatsChanged()
		organizer{a.state}.adaptTo(m)
	}
}

func (a *admission) reseat(m *member, p Player) {
	delete(a.members.byID, m.ID)
	a.members.byID[p.ID] = m
	m.ID, m.Name, m.Key, m.Admin, m.standing.Name = p.ID, p.Name, p.Key, p.Admin, p.Name
	m.owesReturn, m.due = p.Returning, a.now+ReturnTimeout
	a.update(m, p)
}

func (a *admission) kick(by Player, target *member) error {
	switch {
	case by.Admin || target.HostBot:
	case target.Admin:
		return Denyf("%s is an admin.", target.Name)
	case a.config.Common || a.config.Kind != proto.CustomRoom:
		return Denial("This room is everybody's, so only an admin can kick here. Try /mute, or /private for a room of your own.")
	case target.playing():
		// Otherwise a master who has lost could take the win from whoever leads.
		return Denyf("%s is in a game. Kick them when it is over.", target.Name)
	}
	a.kicks = slices.DeleteFunc(a.kicks, func(k kick) bool { return a.now >= k.until })
	a.kicks = append(a.kicks, kick{target.Account, target.Key, a.now + KickTime})
	a.announce("%s kicked %s.", by.Name, target.Name)
	a.evict(target, string(by.Name)+" kicked you out.")
	return nil
}
