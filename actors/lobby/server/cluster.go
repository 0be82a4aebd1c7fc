package server

import (
	"context"
	"net"
	"net/netip"
	"time"

	"github.com/lolgrid/lolgrid/actors/cluster"
	"github.com/lolgrid/lolgrid/actors/lobby"
	"github.com/lolgrid/lolgrid/actors/lobby/peer"
	"github.com/lolgrid/lolgrid/actors/lobby/record"
	"github.com/lolgrid/lolgrid/actors/relay"
)

// windUpTimeout is how long a host takes, after its grace time, to stop its games and save its rooms.
const windUpTimeout = 5 * time.Second

// Cluster makes a lobby one of several. The zero value is a single host.
type Cluster struct {
	Node    *cluster.Node // the server starts and closes it
	Address netip.Addr    // of this machine, as the other hosts know it

	// DropDetached, if set, ends the account's sessions that have lost their terminals.
	DropDetached func(record.AccountID)
}

func (c Cluster) host() record.HostID {
	if c.Node == nil {
		return 0
	}
	return c.Node.ID()
}

func (c Cluster) otherHosts() relay.OtherHosts {
	if c.Node == nil {
		return nil
	}
	return c.Node
}

// clusterEvent is an event for the lobby, with the parts that only the actor needs.
type clusterEvent struct {
	lobby.ClusterEvent
	link  *cluster.Link // of a HostLinked
	until time.Time     // of a LeaseRenewed, by the wall clock
}

type roomQuery struct {
	name   string
	answer chan<- bool
}

// nodeHandler passes what the node learns to the actor.
type nodeHandler struct{ a *actor }

func (h nodeHandler) report(event lobby.ClusterEvent, link *cluster.Link) {
	send(h.a.ctx, h.a.clusterEvents, clusterEvent{ClusterEvent: event, link: link})
}

func (h nodeHandler) Renewed(lease record.Lease, until time.Time) {
	renewed := lobby.LeaseRenewed{Lease: lease, Until: until.Sub(h.a.origin)}
	send(h.a.ctx, h.a.clusterEvents, clusterEvent{ClusterEvent: renewed, until: until.Round(0)})
}

func (h nodeHandler) Linked(link *cluster.Link) { h.report(lobby.HostLinked{Host: link.Host}, link) }

func (h nodeHandler) Heard(from record.HostID, message peer.Message) {
	h.report(lobby.HostHeard{Host: from, Message: message}, nil)
}

func (h nodeHandler) Unlinked(host record.HostID) { h.report(lobby.HostUnlinked{Host: host}, nil) }

func (h nodeHandler) HasRoom(name string) bool {
	answer := make(chan bool, 1)
	return send(h.a.ctx, h.a.roomQueries, roomQuery{name, answer}) && <-answer
}

func (h nodeHandler) DialPlayer(ctx context.Context, address netip.AddrPort) (net.Conn, error) {
	return h.a.relay.DialPlayer(ctx, address)
}

func (a *actor) handleCluster(event clusterEvent) {
	switch e := event.ClusterEvent.(type) {
	case lobby.LeaseRenewed:
		a.lease, a.leaseUntil = e.Lease, event.until
	case lobby.HostLinked:
		a.links[e.Host] = event.link
	case lobby.HostUnlinked:
		delete(a.links, e.Host)
	}
	a.lobby.HandleCluster(a.now(), event.ClusterEvent)
}

// checkWallClock ends a lease that ran out while the whole machine was suspended, when
// the lobby's monotonic clock may have stood still.
func (a *actor) checkWallClock() {
	if !a.leaseUntil.IsZero() && time.Now().After(a.leaseUntil) {
		a.leaseUntil = time.Time{}
		a.lobby.HandleCluster(a.now(), lobby.LeaseRenewed{Lease: a.lease})
	}
}

func (a *actor) findRoom(e lobby.FindRoom) {
	a.tasks.Go(func() {
		result := lobby.RoomFound{Request: e, Err: errStorePanic}
		a.log.guard("finding a room", func() { result.Owner, result.Err = a.cluster.Node.FindRoom(a.ctx, e.Claim, e.AskHosts) })
		send[lobby.Result](a.ctx, a.results, result)
	})
}

// releaseRoom may fail. The room then stays this host's, which opens it again on demand.
func (a *actor) releaseRoom(e lobby.ReleaseRoom) {
	a.tasks.Go(func() {
		result := lobby.RoomReleased{Request: e, Err: errStorePanic}
		a.log.guard("releasing a room", func() { result.Err = a.cluster.Node.ReleaseRoom(context.WithoutCancel(a.ctx), e.Claim, e.Saved) })
		if e.Saved == nil {
			return
		}
		if result.Err != nil {
			a.log.failure("room not saved", "error", result.Err)
		}
		send[lobby.Result](a.ctx, a.results, result)
	})
}

func (a *actor) dropDetached(e lobby.DropDetached) {
	a.tasks.Go(func() {
		if drop := a.cluster.DropDetached; drop != nil {
			a.log.guard("dropping a session", func() { drop(e.Account) })
		}
		send[lobby.Result](a.ctx, a.results, lobby.DetachedDropped{Request: e})
	})
}

// endGrace gives up the running games, and waits until they have ended and any rooms have moved.
func (a *actor) endGrace() {
	if !send(a.ctx, a.clusterEvents, clusterEvent{ClusterEvent: lobby.GraceEnded{}}) {
		return
	}
	select {
	case <-a.drained:
	case <-a.ctx.Done():
	case <-time.After(windUpTimeout):
	}
}
