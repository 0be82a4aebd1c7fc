package lobby

import (
	"cmp"

	"github.com/lolgrid/lolgrid/actors/lobby/peer"
	"github.com/lolgrid/lolgrid/actors/lobby/record"
	"github.com/lolgrid/lolgrid/proto"
)

// publisher tells the other hosts who is here and which rooms are public. It sends only
// what has changed.
type publisher struct {
	*env
	members *registry
	rooms   *directory
	online  *onlineCounter
	status  peer.Status
}

// sendAll tells a host that has just been linked all that the others know.
func (p *publisher) sendAll(host record.HostID) {
	p.toHost(host, p.status)
	for m := range p.members.all.All() {
		if m.published.ID != 0 {
			p.toHost(host, m.published)
		}
	}
	for r := range p.rooms.public.All() {
		p.toHost(host, r.published)
	}
}

// flush sends what has changed in this step.
func (p *publisher) flush() {
	status := peer.Status{Online: p.online.here, Open: p.isOpen(), Address: p.config.Address}
	if status != p.status {
		p.status = status
		p.broadcast(status)
	}
	for m := range p.unpublished.All() {
		p.unpublished.Remove(m)
		switch now := p.describe(m); {
		case now == m.published:
		case now.ID == 0:
			m.published = now
			p.broadcast(peer.Absence{ID: m.ID})
		default:
			m.published = now
			p.broadcast(now)
		}
	}
}

// describe returns the zero value for a member whom the others need not know.
func (p *publisher) describe(m *member) peer.Presence {
	if m.HostBot || m.phase != present && m.phase != held {
		return peer.Presence{}
	}
	seat := m.seat()
	described := peer.Presence{
		ID: m.ID, Name: m.Name, Key: m.Key, Kind: m.Kind, Account: m.Account, Held: m.phase == held,
		Room: seat.Room, Watches: seat.Intent == proto.Watch, RoomHost: m.seatHost,
	}
	if m.room != nil {
		described.RoomHost = p.config.Host
	}
	if m.phase == present {
		described.Person, described.Busy = p.personOf(m), !m.availableHere()
	}
	return described
}

// publishRoom tells the other hosts how a public room stands, if that has changed.
func (d *directory) publishRoom(r *openRoom) {
	if !d.clustered() || isCode(r.name) {
		return
	}
	now := peer.Room{Name: r.name}
	if d.byName[r.name] == r && !r.needsClaim {
		now.Summary, now.Invites = r.summary, r.invites()
	}
	if now != r.published {
		r.published = now
		d.broadcast(now)
	}
}

func (e *env) personOf(m *member) peer.Person {
	return cmp.Or(m.original, peer.Person{Home: e.config.Host, ID: m.ID})
}
