package lobby

import (
	"time"

	"github.com/lolgrid/lolgrid/actors/lobby/record"
	"github.com/lolgrid/lolgrid/actors/lobby/room"
)

const (
	errLapsed     room.Denial = "This host cannot reach its database. Until it is back, running games go on, but no game can start and no room can be joined."
	errNeedsClaim room.Denial = "This host was cut off, and another may have this room now. Wait a moment."
)

// leaseholder follows the host's lease, and claims rooms under it, so that no room has two hosts.
type leaseholder struct {
	*env
	members *registry
	rooms   *directory

	lease record.Lease
	until time.Duration // on the host's clock, which runs on while the process is frozen

	lastClaim int64
	asked     map[string]bool // the rooms whose FindRoom has yet to be answered
}

// renewed makes every room need a new claim if the lease had ended since the last renewal.
func (lh *leaseholder) renewed(now time.Duration, e LeaseRenewed) {
	if e.Lease != lh.lease {
		clear(lh.rooms.claims)
		for r := range lh.rooms.all.All() {
			lh.setNeedsClaim(r, true)
		}
	}
	lh.lease, lh.until = e.Lease, e.Until
	lh.check(now)
}

// check comes before every step, so that no room acts after the lease has run out.
func (lh *leaseholder) check(now time.Duration) {
	lapsed := lh.clustered() && now >= lh.until
	if lapsed == lh.lapsed {
		return
	}
	lh.lapsed = lapsed
	news := "This host has its database back."
	if lapsed {
		news = string(errLapsed)
	}
	for r := range lh.rooms.all.All() {
		lh.rooms.suspendIfUnowned(r)
		for p := range r.Audience() {
			lh.tell(lh.members.byID[p.ID], "%s", news)
		}
	}
}

func (lh *leaseholder) setNeedsClaim(r *openRoom, needsClaim bool) {
	r.needsClaim = needsClaim
	lh.rooms.suspendIfUnowned(r)
}

// suspendIfUnowned lets a room start games only while no other host can have it.
func (d *directory) suspendIfUnowned(r *openRoom) {
	var reason room.Denial
	if d.lapsed {
		reason = errLapsed
	} else if r.needsClaim {
		reason = errNeedsClaim
	}
	d.edit(r).Suspend(reason)
}

// find asks which host has a room, and claims it if none has and create is set.
func (lh *leaseholder) find(name string, create bool) {
	lh.ask(name, create, isCode(name) || isNumbered(name))
}

// claimSaved takes a room that a draining host has saved. The database has it, so no host is asked.
func (lh *leaseholder) claimSaved(name string) { lh.ask(name, false, false) }

func (lh *leaseholder) ask(name string, create, askHosts bool) {
	if !lh.asked[name] {
		lh.asked[name] = true
		lh.lastClaim++
		claim := record.RoomClaim{Lease: lh.lease, Room: name, Number: lh.lastClaim, Create: create}
		lh.emit(FindRoom{Claim: claim, AskHosts: askHosts})
	}
}

// roomFound reports whether an answer can be relied on, and keeps a claim that has succeeded.
func (lh *leaseholder) roomFound(result RoomFound) bool {
	claim := result.Request.Claim
	delete(lh.asked, claim.Room)
	if result.Err != nil || claim.Lease != lh.lease {
		return false
	}
	if result.Owner.Host == lh.config.Host {
		lh.rooms.claims[claim.Room] = claim
		if r := lh.rooms.byName[claim.Room]; r != nil {
			lh.setNeedsClaim(r, false)
		}
	}
	return true
}

// releaseClaim gives a room back to the database, if it came from there.
func (d *directory) releaseClaim(name string) {
	if claim, claimed := d.claims[name]; claimed {
		delete(d.claims, name)
		d.emit(ReleaseRoom{Claim: claim})
	}
}
