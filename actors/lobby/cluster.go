package lobby

import (
	"maps"
	"slices"
	"time"

	"github.com/lolgrid/lolgrid/actors/lobby/peer"
	"github.com/lolgrid/lolgrid/actors/lobby/record"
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
	// HostUnlinked says that a link has ended. What the host said of itself no longer holds.
	HostUnlinked struct{ Host record.HostID }
	// BansAdded says that Config.Records may now ban somebody who is here.
	BansAdded struct{}
	// GraceEnded gives up the games that a drain is still waiting for, with no loser. A single host gets it too.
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
		l.publisher.sendAll(e.Host)
	case HostHeard:
		l.hearHost(l.env.peers.host(e.Host), e.Message)
	case HostUnlinked:
		l.loseHost(l.env.peers.host(e.Host))
	case BansAdded:
		l.moderator.enforceBans()
	case GraceEnded:
		l.endGrace()
	}
	l.handshake.offer()
	l.finishStep()
}

// HasRoom reports whether a room is open here, and is still this host's.
func (l *Lobby) HasRoom(name string) bool {
	r := l.rooms.byName[name]
	return r != nil && !r.needsClaim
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
	reliable := l.lease.roomFound(result)
	if reliable {
		l.handover.roomFound(result)
	}
	l.searcher.roomFound(result, reliable)
	if name := result.Request.Claim.Room; l.rooms.byName[name] == nil {
		l.rooms.releaseClaim(name)
	}
}
