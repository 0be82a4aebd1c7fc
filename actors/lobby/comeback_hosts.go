package lobby

import (
	"slices"
	"strings"
	"time"

	"github.com/lolgrid/lolgrid/actors/lobby/peer"
	"github.com/lolgrid/lolgrid/actors/lobby/record"
	"github.com/lolgrid/lolgrid/proto"
)

// checkTimeout bounds a newcomer's wait for other hosts, within their client's own timeout.
const checkTimeout = 4 * time.Second

// askOtherHosts asks the hosts of an account's other connections whether those are alive.
// It asks once, however often a newcomer repeats their AskMore.
func (c *comebacks) askOtherHosts(m *member) {
	if m.askedAt != 0 {
		return
	}
	m.askedAt = c.now
	for _, p := range c.peers.byAccount[m.Account] {
		if p.atHome() && !slices.Contains(m.awaited, p.host) {
			m.awaited = append(m.awaited, p.host)
			c.toHost(p.host, peer.CheckAccount{Account: m.Account})
		}
	}
}

func (c *comebacks) checkedAt(host record.HostID, account record.AccountID) {
	for m := range c.delayed.All() {
		if m.Account == account {
			m.awaited = slices.DeleteFunc(m.awaited, func(other record.HostID) bool { return other == host })
		}
	}
}

// awaitsOtherHosts reports whether a newcomer still waits for another host: for its answer,
// or for it to hold the seat of a proxy whose member has just gone.
func (c *comebacks) awaitsOtherHosts(m *member) bool {
	orphan := func(p *presence) bool {
		if p.Person.Home == c.config.Host {
			return c.members.byID[p.Person.ID] == nil
		}
		return !p.Held && !slices.ContainsFunc(c.peers.byPerson[p.Person], (*presence).atHome)
	}
	linked := func(host record.HostID) bool { return c.peers.host(host) != nil }
	return c.now < m.askedAt+checkTimeout &&
		(slices.ContainsFunc(m.awaited, linked) || slices.ContainsFunc(c.peers.byAccount[m.Account], orphan))
}

// checkForHost asks an account's connections here whether they are alive, for another host.
func (c *comebacks) checkForHost(request DropDetached) {
	c.ask(request.Account)
	c.checks = append(c.checks, request)
}

// answerChecks comes after the publisher's flush, so that the asker already knows who was dropped.
func (c *comebacks) answerChecks() {
	c.checks = slices.DeleteFunc(c.checks, func(check DropDetached) bool {
		answered := !c.unanswered(check.Account)
		if answered {
			c.toHost(check.For, peer.AccountChecked{Account: check.Account})
		}
		return answered
	})
}

// reclaimElsewhere is reclaim for what other hosts hold. It returns the Join that leads back, if any.
func (c *comebacks) reclaimElsewhere(m *member) (back proto.Join, found bool) {
	if m.Level < 2 || !m.IsPerson() {
		return back, false
	}
	dropped := slices.DeleteFunc(slices.Clone(c.peers.byAccount[m.Account]), func(p *presence) bool { return !p.Held })
	for _, p := range dropped {
		switch join := m.firstJoin; {
		case join.Intent == proto.Idle,
			join.Intent == proto.QuickMatch && strings.HasPrefix(p.Room, onlinePrefix),
			join.Intent == proto.Play && roomNamed(join) == p.Room && !p.Watches:
			back, found = seatOf(p.Presence), true
		}
	}
	for _, p := range dropped {
		c.toHost(p.host, peer.GiveUpSeats{Account: m.Account, Except: back.Room})
	}
	return back, found
}

func (c *comebacks) giveUp(said peer.GiveUpSeats) {
	for _, old := range c.heldFor(said.Account) {
		if old.room == nil || old.room.name != said.Except {
			c.members.remove(old)
		}
	}
}

// heldSeat returns the dropped member whose seat in a room is kept for this one, or nil.
// A guest is known by name, and has a seat kept only when a host has stopped.
func (r *registry) heldSeat(m *member, in *openRoom) *member {
	for _, old := range slices.Concat(r.byAccount[m.Account], r.byKey[m.Key]) {
		if old.phase == held && old.room == in && old.Account == m.Account && m.IsPerson() {
			return old
		}
	}
	return nil
}
