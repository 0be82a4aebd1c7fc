package room

import (
	"slices"
	"time"

	"github.com/lolgrid/lolgrid/actors/lobby/record"
	"github.com/lolgrid/lolgrid/proto"
)

// KickTime is how long a kick keeps a player out of the room.
const KickTime = 5 * time.Minute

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
		p.Matched = m.Matched
		a.remove(m)
		m = nil
	}
	switch {
	case m != nil:
	case watch:
		m = &member{Player: p, watching: true}
		a.members.add(m)
		a.watchersChanged()
	default:
		m = a.sit(p)
	}
	if m.Connected {
		a.untold.arrivals.Add(m)
	}
}

func (a *admission) sit(p Player) *member {
	if a.members.free() == 0 {
		a.evict(a.members.spareBot(), "")
	}
	g := a.game
	m := &member{Player: p, entry: g.entryOf(p)}
	a.members.add(m)
	a.seatsChanged()
	if m.entry != nil {
		m.wins = m.entry.wins
	} else if g != nil && g.over {
		g.past = true
	}

	switch mode := nearestMode(a.mode, p.Level); {
	case mode == a.mode:
	case mode.String() == a.mode.String():
		a.mode = mode
		a.announce("%s has %s, so the room plays an earlier version of the %s rules.", p.Name, describeClient(p), mode)
	default:
		a.mode = mode
		a.announce("%s has %s, so the rules are %s again.", p.Name, describeClient(p), mode)
	}
	if p.IsPerson() && g.running() && g.people() > 1 {
		a.announce("%s is here, and will play in the next game.", p.Name)
	}
	return m
}

func (a *admission) kick(by Player, target *member) error {
	switch {
	case by.Admin || target.HostBot:
	case target.Admin:
		return Denyf("%s is an admin.", target.Name)
	case a.config.Common:
		return Denial("This room is everybody's, so only an admin can kick here. Try /mute, or /private for a room of your own.")
	case target.Matched:
		return Denyf("%s came by Play online, so only an admin can kick them. Try /mute, or /private.", target.Name)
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
