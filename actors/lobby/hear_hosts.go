package lobby

import (
	"github.com/lolgrid/lolgrid/actors/lobby/peer"
	"github.com/lolgrid/lolgrid/proto"
)

// hearHost hands a host's message to the part of the lobby that deals with it.
func (l *Lobby) hearHost(h *peerHost, message peer.Message) {
	switch said := message.(type) {
	case peer.Status:
		h.Status = said
	case peer.Heartbeat:
		h.heartbeatAt = l.env.now
	case peer.FellBehind:
		l.proxies.homeFellBehind(h)
	case peer.Presence:
		l.env.peers.setPresence(h, said)
		l.forwarder.noteSeat(h.id, said)
	case peer.Absence:
		l.env.peers.removePresence(h, said.ID)
	case peer.Room:
		h.setRoom(said)
	case peer.Rated:
		l.members.setRating(said.Account, said.Rating)
	case peer.Arrived:
		l.matchmaker.quick.invitePractising(said)
	case peer.Adopt:
		if l.env.isOpen() && l.rooms.byName[said.Room] == nil {
			l.lease.claimSaved(said.Room)
		}
	case peer.CheckAccount:
		l.env.emit(DropDetached{h.id, said.Account})
	case peer.AccountChecked:
		l.comebacks.checkedAt(h.id, said.Account)
	case peer.GiveUpSeats:
		l.comebacks.giveUp(said)
	case peer.Ring:
		l.runner.hearRing(h, said)
	case peer.LeftQueue:
		l.hearLeftQueue(h, said.Person)
	case peer.Introduce:
		l.proxies.introduced(h, said)
	case peer.ToProxy:
		l.hearHome(h, said)
	case peer.ToHome:
		l.hearProxy(h, said)
	}
}

func (l *Lobby) hearLeftQueue(h *peerHost, person peer.Person) {
	if m := h.proxies[person.ID]; m != nil && person.Home == h.id {
		_ = l.matchmaker.duels.setQueued(m, false) // To leave never fails.
	} else if m := l.forwarder.ownMember(person.ID); m != nil && person.Home != h.id && m.queueHost == h.id {
		m.queueHost = 0
		l.matchmaker.duels.queue.leave(m)
	}
}

// hearHome takes a message for one of this lobby's proxies.
func (l *Lobby) hearHome(h *peerHost, message peer.ToProxy) {
	m := h.proxies[message.Member()]
	if m == nil {
		return
	}
	l.serving = m
	switch said := message.(type) {
	case peer.Enter:
		l.proxies.enter(m, said)
	case peer.Enqueue:
		l.matchmaker.duels.queue.add(m, l.env.now-said.Waited)
	case peer.Depart:
		l.proxies.depart(m, said.Reason)
	case peer.Forward:
		switch request, err := l.forwarder.parse(said.Line); {
		case err != nil:
		case said.ToSeat:
			l.hearForSeat(m, request)
		default:
			l.router.route(m, request)
		}
	}
}

// hearForSeat takes a message that is meant for a member's room. A proxy that no longer has
// their seat sends it back to their home.
func (l *Lobby) hearForSeat(m *member, message proto.Message) {
	if m.isProxy() && !m.hasSeat {
		l.env.toHost(m.original.Home, peer.Bounce{ID: m.original.ID, Line: message.Append(nil)})
	} else {
		l.hear(m, message)
	}
}

// hearProxy takes a message for one of this lobby's own members.
func (l *Lobby) hearProxy(h *peerHost, message peer.ToHome) {
	m := l.forwarder.ownMember(message.Member())
	if m == nil {
		return
	}
	l.serving = m
	switch said := message.(type) {
	case peer.Deliver:
		l.forwarder.deliver(h.id, m, said)
	case peer.Move:
		if m.seatHost == h.id {
			l.forwarder.move(m, said)
		}
	case peer.Disconnect:
		l.members.disconnect(m)
	case peer.Bounce:
		if request, err := l.forwarder.parse(said.Line); err == nil {
			if request == proto.Ping {
				m.pingReturned(h.id)
			}
			l.hear(m, request)
		}
	}
}

// seatOf returns the Join that leads to where somebody is.
func seatOf(p peer.Presence) proto.Join {
	if p.Watches {
		return proto.Join{Intent: proto.Watch, Room: p.Room}
	}
	return proto.Join{Intent: proto.Play, Room: p.Room}
}
