package lobby

import (
	"fmt"
	"net/netip"
	"slices"
	"strings"
	"time"

	"github.com/lolgrid/lolgrid/actors/lobby/peer"
	"github.com/lolgrid/lolgrid/actors/lobby/record"
	"github.com/lolgrid/lolgrid/actors/lobby/room"
	"github.com/lolgrid/lolgrid/proto"
)

// How many games of one address are saved, a second and at once.
const saveRate, saveBurst = 3, 300

// runner steps the rooms that have changed, and carries out their effects.
type runner struct {
	*env
	members *registry
	rooms   *directory

	rings     map[record.GameID]*ring
	ringPorts *quota
	delayed   map[record.GameID]bool // whose players were told that it is not saved yet
	saves     *throttle
	slowdown  float64   // of live boards
	stepping  *openRoom // left set by a panic

	running, finished, unsaved, failedSaves int // games
}

// ring is a game that holds routes or ports in the relay.
type ring struct {
	room  *openRoom
	owner netip.Prefix
	ports int
	hosts []record.HostID // the others on which it has routes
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
		rn.ended(r, e)
	case room.OpenPorts:
		rn.openPorts(r, e)
	case room.Route:
		rn.route(r, e.Game, e.Player, peer.Ring{Route: &e})
	case room.RouteToHost:
		rn.route(r, e.Game, e.Player, peer.Ring{RouteToHost: &e})
	case room.Call:
		rn.atHome(e.Player, peer.Ring{Call: &e})
	case room.Penalty:
		rn.atHome(e.Player, peer.Ring{Penalty: &e})
	case room.CutLinks:
		rn.everywhere(e.Game, peer.Ring{CutLinks: &e})
	case room.CheckLinks:
		rn.emit(CheckLinks(e))
	case room.Release:
		rn.release(e.Game)
	}
}

// SlowDown makes live boards go out so many times less often, from 1, while the host is busy.
func (l *Lobby) SlowDown(factor float64) { l.runner.slowdown = factor }

func (rn *runner) hostFroze(length time.Duration) {
	for r := range rn.rooms.all.All() {
		rn.rooms.edit(r).HostFroze(length)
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
	r.startedBy = rn.members.byID[e.Starter].owner
	for _, id := range e.Players {
		m := rn.members.byID[id]
		m.inGame = true
		if m.Level == 0 {
			m.room, m.due = nil, rn.now+room.AckTimeout
			rn.members.signOff(m)
		}
	}
}

func (rn *runner) ended(r *openRoom, e room.Ended) {
	rn.finished++
	rn.log(r.startedBy, Log{Event: "game ended", Detail: fmt.Sprintf("%d players", e.Size)})
	if len(e.Result.Placings) == 0 || rn.config.Records == nil {
		return
	}
	// Any one player can pay, so nobody can keep a loss out of the records by using up their own share.
	pays := func(p record.Placing) bool {
		return p.Account != 0 && rn.saves.allow(rn.now, proto.SubscriberPrefix(p.Address))
	}
	if slices.ContainsFunc(e.Result.Placings, pays) {
		rn.unsaved++
		rn.emit(SaveGame{e.Result, e.Accounts})
		return
	}
	for _, id := range e.Accounts {
		rn.tell(rn.members.byID[id], "That game was not saved, because your address has ended too many in the last minutes.")
	}
}

func (rn *runner) saveDelayed(result SaveDelayed) {
	rn.delayed[result.Request.Game.ID] = true
	for _, id := range result.Request.Players {
		rn.tell(rn.members.byID[id], "The database is away, so that game is not saved yet. It will be when the database is back.")
	}
}

// gameSaved tells those whose account is in the result what their room does not show.
func (rn *runner) gameSaved(result GameSaved) {
	rn.unsaved = max(rn.unsaved-1, 0)
	delayed := rn.delayed[result.Request.Game.ID]
	delete(rn.delayed, result.Request.Game.ID)
	if result.Err != nil {
		rn.failedSaves++
	}
	for _, id := range result.Request.Players {
		m := rn.members.byID[id]
		if m != nil && m.room != nil {
			rn.rooms.edit(m.room).GameRated(result.Request.Game.ID, result.Changes)
		}
		at := slices.IndexFunc(result.Changes, func(c record.RatingChange) bool { return m != nil && c.Account == m.Account })
		switch {
		case result.Err != nil:
			rn.tell(m, "The host could not save that game. You can play on.")
		case delayed && at < 0:
			rn.tell(m, "The game that waited for the database is saved.")
		case delayed:
			rn.tell(m, "The game that waited for the database is saved. %s", describeRating(result.Changes[at]))
		case at < 0:
		case m.room == nil:
			rn.tell(m, "%s", describeRating(result.Changes[at]))
		case result.Changes[at].Note != "":
			rn.tell(m, "%s", result.Changes[at].Note)
		}
	}
}

func describeRating(c record.RatingChange) string {
	provisional := ""
	if c.Provisional {
		provisional = ", provisionally"
	}
	return strings.TrimSpace(fmt.Sprintf("You are now rated %d (%+d)%s. %s", c.After, c.After-c.Before, provisional, c.Note))
}

// openPorts charges the ports to whoever started the game, until it releases them.
func (rn *runner) openPorts(r *openRoom, e room.OpenPorts) {
	owner := rn.members.byID[e.Starter].owner
	if err := rn.ringPorts.check(owner, len(e.Targets)); err != nil {
		rn.rooms.edit(r).PortsOpened(rn.now, e.Game, nil, err)
		return
	}
	rn.ringPorts.add(owner, len(e.Targets))
	rn.rings[e.Game] = &ring{room: r, owner: owner, ports: len(e.Targets)}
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
		rn.log(ring.owner, Log{Event: "ring ports ran out"})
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
		rn.everywhere(game, peer.Ring{Release: &room.Release{Game: game}})
		delete(rn.rings, game)
		rn.ringPorts.add(ring.owner, -ring.ports)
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
