package lobby

import (
	"slices"
	"time"

	"github.com/lolgrid/lolgrid/actors/lobby/internal/ordered"
	"github.com/lolgrid/lolgrid/actors/lobby/peer"
	"github.com/lolgrid/lolgrid/actors/lobby/record"
	"github.com/lolgrid/lolgrid/actors/lobby/room"
	"github.com/lolgrid/lolgrid/proto"
)

// A connection that is asked whether it is there counts as dropped once it has had
// answerTimeout to answer, and has been silent for longer than an honest stall.
const (
	answerTimeout = time.Second
	longestStall  = 3 * time.Second
)

// comebacks keeps the name and seat of an account whose link has dropped, and gives
// them to its next connection.
type comebacks struct {
	*env
	members *registry
	rooms   *directory
	delayed ordered.Set[*member] // get their Offer once the account's other links have answered or dropped
	checks  []DropDetached       // that other hosts wait for
}

// drop takes a member whose link ended without a goodbye.
func (c *comebacks) drop(m *member) {
	switch {
	case c.handsOver(m) && (!m.inGame || m.reported):
		// A drain lets games finish, so only one who is out of theirs is excused.
		m.departure = peer.HomeLost
		c.hold(m)
	case m.canComeBack():
		m.departure = peer.Dropped
		c.hold(m)
	default:
		c.members.remove(m)
	}
}

// leave takes a member who has said goodbye.
func (c *comebacks) leave(m *member) {
	c.closeLink(m)
	if c.handsOver(m) {
		c.drop(m)
	} else {
		c.members.remove(m)
	}
}

// handsOver reports whether this host is draining, so that the member's seat is kept on another.
func (c *comebacks) handsOver(m *member) bool { return c.clustered() && c.draining && !m.isProxy() }

// hold keeps a person's name and place in their room, if they have one here.
func (c *comebacks) hold(m *member) {
	if m.room == nil || m.phase != present || !m.IsPerson() || m.watching() && !m.canComeBack() {
		c.members.remove(m)
		return
	}
	c.members.unlink(m)
	c.publish(m)
	m.phase, m.due = held, c.now+room.HoldTime
	m.inGame, m.Connected, m.Returning = false, false, false
	m.firstJoin = proto.Join{Intent: proto.Watch, Room: m.room.name}
	if m.watching() {
		c.rooms.leave(m)
	} else {
		c.rooms.edit(m.room).Hold(c.now, m.ID)
	}
	c.log(m.subscriber, Log{Event: "player dropped", Player: m.Name})
}

// expire drops a member who is silent. They get no Refusal, because a client that
// wakes from a freeze may dial again.
func (c *comebacks) expire(m *member) {
	silence := c.now - m.heardAt
	unanswered := m.asked && c.now >= m.askedAt+answerTimeout && silence >= longestStall
	expected := !m.isProxy() || m.hasSeat
	if m.phase == present && expected && (unanswered || silence >= proto.LobbyTimeout(m.room == nil && m.Level >= 2)) {
		c.closeLink(m)
		c.drop(m)
	}
}

// delay asks the other links of a newcomer's account whether they are still there.
func (c *comebacks) delay(m *member) {
	c.delayed.Add(m)
	c.ask(m.Account)
	c.askOtherHosts(m)
}

func (c *comebacks) unanswered(account record.AccountID) bool {
	return slices.ContainsFunc(c.members.byAccount[account], func(m *member) bool { return m.asked && m.phase == present })
}

func (c *comebacks) ask(account record.AccountID) {
	for _, other := range c.members.byAccount[account] {
		if other.canComeBack() && !other.asked && !other.isProxy() {
			other.asked, other.askedAt = true, c.now
			c.send(other, proto.AreYouThere)
		}
	}
}

// settled removes and returns the newcomers whose other connections have all answered or dropped.
func (c *comebacks) settled() (settled []*member) {
	for m := range c.delayed.All() {
		if !c.unanswered(m.Account) && !c.awaitsOtherHosts(m) {
			c.delayed.Remove(m)
			settled = append(settled, m)
		}
	}
	return settled
}

// heldFor lists the dropped members of an account.
func (c *comebacks) heldFor(account record.AccountID) []*member {
	return slices.DeleteFunc(slices.Clone(c.members.byAccount[account]), func(other *member) bool { return other.phase != held })
}

// reclaim returns the dropped member that a newcomer of that name is, if they came for
// the same room. A newcomer who came for anything else gives up what was held.
func (c *comebacks) reclaim(m *member, name proto.Name) *member {
	if m.Level < 2 || !m.IsPerson() {
		return nil
	}
	dropped := c.heldFor(m.Account)
	for _, old := range dropped {
		if old.Name == name && leadsBack(m.firstJoin, old) {
			return old
		}
	}
	for _, old := range dropped {
		c.members.remove(old)
	}
	return nil
}

func leadsBack(join proto.Join, old *member) bool {
	switch join.Intent {
	case proto.Idle:
		return true
	case proto.QuickMatch:
		return old.room != nil && (old.practising || old.room.kind == proto.OnlineRoom)
	case proto.Play:
		return old.room != nil && roomNamed(join) == old.room.name
	}
	return false
}

// resume moves a newcomer's link to the member that they were.
func (c *comebacks) resume(old, m *member) {
	link := m.link
	c.members.remove(m)
	c.members.players.add(old.subscriber, -1)
	c.members.players.add(m.subscriber, 1)
	old.link, old.subscriber, old.heardAt, old.asked = link, m.subscriber, c.now, false
	old.Level, old.chatRate = m.Level, m.chatRate // The seat may have been a proxy's, which has no limit.
	old.Endpoint, old.RealAddress, old.Admin, old.Connected = m.Endpoint, m.RealAddress, m.Admin, true
	c.members.byLink[link] = old
	c.rooms.update(old)
}
