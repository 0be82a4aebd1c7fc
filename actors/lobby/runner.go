package lobby

import (
	"math"
	"net/netip"
	"time"

	"github.com/lolgrid/lolgrid/actors/lobby/peer"
	"github.com/lolgrid/lolgrid/actors/lobby/record"
	"github.com/lolgrid/lolgrid/actors/lobby/room"
)

// runner steps the rooms that have changed, and carries out their effects.
type runner struct {
	*env
	members *registry
	rooms   *directory

	rings     map[record.GameID]*ring
	ringPorts *quota
	results   *results
	slowdown  float64   // of live boards
	stepping  *openRoom // so that Recover knows which room to close

	running    int           // games
	nextExcuse time.Duration // before which the rooms need not hear again that the host is behind
}

func newRunner(env *env, members *registry, rooms *directory, results *results) *runner {
	return &runner{
		env: env, members: members, rooms: rooms, rings: map[record.GameID]*ring{}, results: results,
		ringPorts: newQuota("ring ports", env.config.Limits.AddressRingPorts, math.MaxInt), // The port range is the total.
	}
}

// ring is a game that holds routes or ports in the relay.
type ring struct {
	room       *openRoom
	subscriber netip.Prefix
	ports      int
	hosts      []record.HostID // the others on which it has routes
}

func (rn *runner) run() {
	for rn.rooms.changed.Len() > 0 {
		r := rn.rooms.changed.First()
		rn.rooms.changed.Remove(r)
		rn.stepping = r
		for _, effect := range r.Step(rn.now, max(rn.slowdown, 1)) {
			rn.apply(r, effect)
		}
		rn.setSummary(r, r.Summary())
		rn.rooms.reindex(r)
		rn.stepping = nil
	}
}

func (rn *runner) setSummary(r *openRoom, summary room.Summary) {
	if r.summary.Playing {
		rn.running--
	}
	if summary.Playing {
		rn.running++
	}
	r.summary = summary
}

func (rn *runner) apply(r *openRoom, effect room.Effect) {
	switch e := effect.(type) {
	case room.Send:
		rn.send(rn.members.byID[e.To], e.Message)
	case room.Evict:
		rn.evict(rn.members.byID[e.Player], e.Reason)
	case room.Started:
		rn.started(r, e)
	case room.Ended:
		rn.results.ended(r, e)
	case room.OpenPorts:
		rn.openPorts(r, e)
	case room.Route:
		rn.addRoute(r, e.Game, e.Player, peer.Ring{Route: &e})
	case room.RouteToHost:
		rn.addRoute(r, e.Game, e.Player, peer.Ring{RouteToHost: &e})
	case room.Call:
		rn.doAtHome(e.Player, peer.Ring{Call: &e})
	case room.Penalty:
		rn.doAtHome(e.Player, peer.Ring{Penalty: &e})
	case room.CutLinks:
		rn.doOnEveryHost(e.Game, peer.Ring{CutLinks: &e})
	case room.CheckLinks:
		rn.emit(CheckLinks(e))
	case room.Release:
		rn.release(e.Game)
	}
}

func (rn *runner) hostFroze(length time.Duration) {
	for r := range rn.rooms.all.All() {
		rn.rooms.edit(r).HostFroze(length)
	}
}

// fellBehind takes a time that includes freezes, as the referees' clocks do.
func (rn *runner) fellBehind(clock time.Duration) {
	if clock < rn.nextExcuse {
		return
	}
	rn.nextExcuse = clock + sweepInterval
	rn.broadcast(peer.FellBehind{})
	for r := range rn.rooms.all.All() {
		r.HostFellBehind(rn.now) // It has no effects, so the room needs no step.
	}
}

// evict disconnects a member who is already out of their room.
func (rn *runner) evict(m *member, reason string) {
	m.room = nil
	if m.HostBot {
		rn.members.disconnect(m)
	} else {
		rn.members.refuse(m, reason)
	}
}

func (rn *runner) started(r *openRoom, e room.Started) {
	r.startedBy = rn.members.byID[e.Starter].subscriber
	for _, id := range e.Players {
		m := rn.members.byID[id]
		m.inGame = true
		if m.Level == 0 {
			m.room, m.due = nil, rn.now+room.AckTimeout
			rn.members.signOff(m)
		}
	}
}

// openPorts charges the ports to whoever started the game, until it releases them.
func (rn *runner) openPorts(r *openRoom, e room.OpenPorts) {
	subscriber := rn.members.byID[e.Starter].subscriber
	if err := rn.ringPorts.check(subscriber, len(e.Targets)); err != nil {
		rn.rooms.edit(r).PortsOpened(rn.now, e.Game, nil, err)
		return
	}
	rn.ringPorts.add(subscriber, len(e.Targets))
	rn.rings[e.Game] = &ring{room: r, subscriber: subscriber, ports: len(e.Targets)}
	rn.emit(OpenPorts(e))
}

func (rn *runner) portsOpened(result PortsOpened) {
	ring := rn.rings[result.Game]
	if ring == nil {
		return
	}
	var err error
	if len(result.Ports) == 0 {
		err = room.Denial("This host has no ring port free for a game with plain TCP players. Try again soon.")
		rn.log(ring.subscriber, Log{Event: "ring ports ran out"})
	}
	rn.rooms.edit(ring.room).PortsOpened(rn.now, result.Game, result.Ports, err)
}

func (rn *runner) linksChecked(result LinksChecked) {
	if ring := rn.rings[result.Game]; ring != nil {
		ring.room.LinksChecked(rn.now, result.Game, result.Linked)
	}
}

func (rn *runner) release(game record.GameID) {
	if ring := rn.rings[game]; ring != nil {
		rn.doOnEveryHost(game, peer.Ring{Release: &room.Release{Game: game}})
		delete(rn.rings, game)
		rn.ringPorts.add(ring.subscriber, -ring.ports)
	}
}

// abandon closes a room whose state cannot be trusted, without running any of its code.
func (rn *runner) abandon(r *openRoom, reason string) {
	rn.discard(r)
	for m := range rn.members.all.All() {
		if m.room == r {
			rn.evict(m, reason)
		}
	}
}

// discard closes a room that still has members, and perhaps a game.
func (rn *runner) discard(r *openRoom) {
	rn.setSummary(r, room.Summary{})
	rn.rooms.close(r)
	for game, ring := range rn.rings {
		if ring.room == r {
			rn.release(game)
		}
	}
}
