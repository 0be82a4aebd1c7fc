package lobby

import (
	"iter"
	"slices"
	"time"

	"github.com/lolgrid/lolgrid/actors/lobby/internal/ordered"
	"github.com/lolgrid/lolgrid/actors/lobby/peer"
	"github.com/lolgrid/lolgrid/actors/lobby/record"
	"github.com/lolgrid/lolgrid/actors/lobby/room"
	"github.com/lolgrid/lolgrid/proto"
)

// peers mirrors what the lobbies of the linked hosts have said of themselves. It may be
// a second behind, so it only says where to ask. On a single host it is empty.
type peers struct {
	hosts []*peerHost // by number

	byKey     map[string][]*presence
	byAccount map[record.AccountID][]*presence
	byPerson  map[peer.Person][]*presence
}

type peerHost struct {
	peer.Status
	id          record.HostID
	heartbeatAt time.Duration // proto.Never before the first
	people      map[room.PlayerID]*presence

	rooms            map[string]*peer.Room
	public, inviting ordered.Set[*peer.Room]

	proxies map[room.PlayerID]*member // of its members, by their id there
	games   map[record.GameID]bool    // of its rooms, that have routes here
}

type presence struct {
	peer.Presence
	host record.HostID
}

func (p *presence) atHome() bool { return p.Person.Home == p.host }

func newPeers() *peers {
	return &peers{
		byKey: map[string][]*presence{}, byAccount: map[record.AccountID][]*presence{}, byPerson: map[peer.Person][]*presence{},
	}
}

func (ps *peers) index(id record.HostID) (int, bool) {
	return slices.BinarySearchFunc(ps.hosts, id, func(h *peerHost, id record.HostID) int { return int(h.id) - int(id) })
}

// host returns nil for one that is not linked.
func (ps *peers) host(id record.HostID) *peerHost {
	if at, linked := ps.index(id); linked {
		return ps.hosts[at]
	}
	return nil
}

func (ps *peers) add(id record.HostID) {
	at, _ := ps.index(id)
	ps.hosts = slices.Insert(ps.hosts, at, &peerHost{
		id: id, heartbeatAt: proto.Never, people: map[room.PlayerID]*presence{}, rooms: map[string]*peer.Room{},
		proxies: map[room.PlayerID]*member{}, games: map[record.GameID]bool{},
	})
}

func (ps *peers) remove(h *peerHost) {
	for id := range h.people {
		ps.removePresence(h, id)
	}
	ps.hosts = slices.DeleteFunc(ps.hosts, func(other *peerHost) bool { return other == h })
}

// open lists the hosts that take players, the lowest number first.
func (ps *peers) open() iter.Seq[*peerHost] {
	return func(yield func(*peerHost) bool) {
		for _, h := range ps.hosts {
			if h.Open && !yield(h) {
				return
			}
		}
	}
}

func (ps *peers) setPresence(h *peerHost, said peer.Presence) {
	ps.removePresence(h, said.ID)
	p := &presence{said, h.id}
	h.people[p.ID] = p
	ps.byKey[p.Key] = append(ps.byKey[p.Key], p)
	if p.Account != 0 {
		ps.byAccount[p.Account] = append(ps.byAccount[p.Account], p)
	}
	if !p.Held {
		ps.byPerson[p.Person] = append(ps.byPerson[p.Person], p)
	}
}

func (ps *peers) removePresence(h *peerHost, id room.PlayerID) {
	if p := h.people[id]; p != nil {
		delete(h.people, id)
		unindex(ps.byKey, p.Key, p)
		unindex(ps.byAccount, p.Account, p)
		unindex(ps.byPerson, p.Person, p)
	}
}

// find returns the member of another host who has that name, or nil.
func (ps *peers) find(name proto.Name) *presence {
	named := slices.DeleteFunc(slices.Clone(ps.byKey[name.Key()]), func(p *presence) bool { return !p.atHome() && !p.Held })
	found, _ := room.FindByName(named, func(p *presence) proto.Name { return p.Name }, name)
	return found
}

// hostOf returns an open host that lists a room, or 0.
func (ps *peers) hostOf(name string) record.HostID {
	for h := range ps.open() {
		if h.rooms[name] != nil {
			return h.id
		}
	}
	return 0
}

func (h *peerHost) setRoom(said peer.Room) {
	r, open := h.rooms[said.Name], said.Summary.Players+said.Summary.Watchers > 0
	if r == nil {
		r = new(peer.Room)
		h.rooms[said.Name] = r
	}
	*r = said
	h.public.Include(r, open)
	h.inviting.Include(r, open && r.Invites)
	if !open {
		delete(h.rooms, r.Name)
	}
}
