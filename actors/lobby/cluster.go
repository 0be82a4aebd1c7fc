package lobby

import (
	"maps"
	"slices"
	"time"

	"github.com/lolgrid/lolgrid/actors/lobby/peer"
	"github.com/lolgrid/lolgrid/actors/lobby/record"
	"github.com/lolgrid/lolgrid/proto"
)

// ClusterEvent is news from the other hosts, or from the database that they share.
type ClusterEvent interface{ clusterEvent() }

type (
	// LeaseRenewed lets the host use its rooms until a time on the lobby's clock.
	LeaseRenewed struct {
		Lease record.Lease
		Until time.Duration
	}
	// HostLinked comes before any message from a host.
	HostLinked struct{ Host record.HostID }
	// HostHeard is a message from a linked host.
	HostHeard struct {
		Host    record.HostID
		Message peer.Message
	}
	// HostUnlinked ends all that a host has said.
	HostUnlinked struct{ Host record.HostID }
	// BansAdded says that Config.Records may now ban somebody who is here.
	BansAdded struct{}
	// GraceEnded moves the rooms and players that a drain is still waiting for.
	GraceEnded struct{}
)

func (LeaseRenewed) clusterEvent() {}
func (HostLinked) clusterEvent()   {}
func (HostHeard) clusterEvent()    {}
func (HostUnlinked) clusterEvent() {}
func (BansAdded) clusterEvent()    {}
func (GraceEnded) clusterEvent()   {}

// HandleCluster takes an event that only one of several hosts gets.
func (l *Lobby) HandleCluster(now time.Duration, event ClusterEvent) {
	l.advance(now)
	switch e := event.(type) {
	case LeaseRenewed:
		l.lease.renewed(now, e)
	case HostLinked:
		l.env.peers.add(e.Host)
		l.publisher.greet(e.Host)
	case HostHeard:
		l.hearHost(l.env.peers.host(e.Host), e.Message)
	case HostUnlinked:
		l.loseHost(l.env.peers.host(e.Host))
	case BansAdded:
		l.moderator.enforceBans()
	case GraceEnded:
		l.handover.graceOver = true
		l.handover.sweep()
	}
	l.handshake.offer()
	l.finishStep()
}

// HasRoom reports whether a room is open here, and is still this host's.
func (l *Lobby) HasRoom(name string) bool {
	r := l.rooms.byName[name]
	return r != nil && !r.lost
}

func (l *Lobby) loseHost(h *peerHost) {
	l.env.peers.remove(h)
	l.proxies.homeLost(h)
	l.forwarder.hostLost(h.id)
	for _, game := range slices.Sorted(maps.Keys(h.games)) {
		l.env.emit(Release{game})
	}
}

func (l *Lobby) roomFound(result RoomFound) {
	if result.Owner.Host == l.env.config.Host && !result.Request.Claim.Create && result.Owner.Saved == nil {
		result.Owner.Host = 0 // Nothing was claimed. The row is that of a closed room, whose release may be on its way.
	}
	reliable := l.lease.found(result)
	if reliable {
		l.handover.found(result)
	}
	l.searcher.found(result, reliable)
	if name := result.Request.Claim.Room; l.rooms.byName[name] == nil {
		l.rooms.releaseClaim(name)
	}
}

// hearHost takes what a host says of itself. The rest is about one player.
func (l *Lobby) hearHost(h *peerHost, message peer.Message) {
	switch said := message.(type) {
	case peer.Status:
		h.Status = said
	case peer.Presence:
		l.env.peers.setPresence(h, said)
		if m := l.forwarder.own(said.Person.ID); m != nil && said.Person.Home == l.env.config.Host && m.seatHost == h.id && said.Room != "" {
			m.seatThere = seatOf(said)
		}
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
	} else if m := l.forwarder.own(person.ID); m != nil && person.Home != h.id && m.queueHost == h.id {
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
		switch request, err := parseLine(said.Line); {
		case err != nil:
		case said.ToSeat:
			l.hearForSeat(m, request)
		default:
			l.router.route(m, request)
		}
	}
}

// hearForSeat sends a message back home if the proxy's seat has moved on.
func (l *Lobby) hearForSeat(m *member, message proto.Message) {
	if m.isProxy() && !m.hasSeat {
		l.env.toHost(m.original.Home, peer.Bounce{ID: m.original.ID, Line: message.Append(nil)})
	} else {
		l.hear(m, message)
	}
}

// hearProxy takes a message for one of this lobby's own members.
func (l *Lobby) hearProxy(h *peerHost, message peer.ToHome) {
	m := l.forwarder.own(message.Member())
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
		if request, err := parseLine(said.Line); err == nil {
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
