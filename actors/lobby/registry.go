package lobby

import (
	"fmt"
	"net/netip"
	"slices"

	"golang.org/x/time/rate"

	"github.com/lolgrid/lolgrid/actors/lobby/internal/ordered"
	"github.com/lolgrid/lolgrid/actors/lobby/peer"
	"github.com/lolgrid/lolgrid/actors/lobby/record"
	"github.com/lolgrid/lolgrid/actors/lobby/room"
	"github.com/lolgrid/lolgrid/proto"
)

const requestRate, requestBurst = 2, 20 // a second, and at once

// registry knows who is here, and under which name.
type registry struct {
	*env
	rooms *directory

	all    ordered.Set[*member]
	byID   map[room.PlayerID]*member
	byLink map[proto.LinkID]*member
	lastID room.PlayerID

	// A key has several holders only if stored nicknames look alike. The host's bots
	// are counted apart, because their names are unique only in their room.
	byKey   map[string][]*member
	botKeys map[string]int

	byAccount map[record.AccountID][]*member // who have a name

	players, bots *quota // the members who have a name
}

func newRegistry(env *env, rooms *directory) *registry {
	limits := env.config.Limits
	return &registry{
		env: env, rooms: rooms,
		byID: map[room.PlayerID]*member{}, byLink: map[proto.LinkID]*member{},
		byKey: map[string][]*member{}, botKeys: map[string]int{},
		byAccount: map[record.AccountID][]*member{},
		players:   newQuota("players", limits.AddressPlayers, limits.Players),
		bots:      newQuota("bots", limits.AddressBots, limits.TotalBots),
	}
}

func (r *registry) add() *member {
	limits := r.config.Limits
	r.lastID++
	m := &member{
		Player:      room.Player{ID: r.lastID, Kind: proto.Classic2011},
		firstJoin:   proto.Join{Intent: proto.Play},
		due:         r.now + limits.Intro,
		chatRate:    rate.NewLimiter(rate.Limit(limits.ChatRate), limits.ChatBurst),
		requestRate: rate.NewLimiter(requestRate, requestBurst),
	}
	r.all.Add(m)
	r.byID[m.ID] = m
	return m
}

func (r *registry) connect(m *member, e proto.Accepted) {
	m.link = e.Link
	m.Endpoint.Address, m.Endpoint.Via = netip.AddrPortFrom(e.Remote.Addr().Unmap(), 0), e.Local.Addr().Unmap()
	r.byLink[e.Link] = m
}

// find returns the member with that name, or nil. It does not know the host's bots.
func (r *registry) find(name proto.Name) *member {
	m, _ := room.FindByName(r.byKey[name.Key()], (*member).name, name)
	return m
}

// findOther is find for a command that is about somebody else. It also knows the
// host's bots in the asker's room.
func (r *registry) findOther(asker *member, name proto.Name) (*member, error) {
	found := r.find(name)
	if found == nil && asker.room != nil {
		seat, _ := room.FindByName(asker.room.Seats(), func(p room.Player) proto.Name { return p.Name }, name)
		found = r.byID[seat.ID]
	}
	switch found {
	case nil:
		return nil, room.Denyf("Nobody here is called %.32q.", name)
	case asker:
		return nil, room.Denial("That is you.")
	}
	return found, nil
}

// ownerOf returns the account that has claimed a name, or 0.
func (r *registry) ownerOf(name proto.Name) record.AccountID {
	if r.config.Records == nil {
		return 0
	}
	return r.config.Records.Owner(name)
}

// taken reports whether the name is the lobby's own, another account's, or in use.
func (r *registry) taken(name proto.Name, account record.AccountID) bool {
	owner := r.ownerOf(name)
	if name.Is(proto.HostName) || owner != 0 && owner != account {
		return true
	}
	// The owners of two nicknames that look alike can both be here.
	clashes := func(holder record.AccountID, spelling proto.Name) bool {
		return owner == 0 || holder == owner || spelling == name
	}
	// A seat that is held for a guest, or for this account, does not keep the name from them.
	blocks := func(holder record.AccountID) bool { return holder != 0 && holder != account }
	key := name.Key()
	return slices.ContainsFunc(r.byKey[key], func(m *member) bool {
		return clashes(m.Account, m.Name) && (m.phase != held || !r.clustered() || blocks(m.Account))
	}) || slices.ContainsFunc(r.peers.byKey[key], func(p *presence) bool {
		return clashes(p.Account, p.Name) && (p.atHome() || p.Held && blocks(p.Account))
	})
}

// checkCapacity says why the host cannot take n more players from a subscriber, if so.
// The host's bots count towards the total, but not towards an address's players.
func (r *registry) checkCapacity(subscriber netip.Prefix, n int) error {
	if err := r.players.check(netip.Prefix{}, r.bots.sum+n); err != nil {
		return err
	}
	return r.players.check(subscriber, n)
}

func (r *registry) setName(m *member, name proto.Name) {
	m.Name, m.Key = name, name.Key()
	if m.HostBot {
		r.botKeys[m.Key]++
		r.bots.add(m.subscriber, 1)
	} else {
		r.byKey[m.Key] = append(r.byKey[m.Key], m)
		r.players.add(m.subscriber, 1)
	}
	if m.Account != 0 {
		r.byAccount[m.Account] = append(r.byAccount[m.Account], m)
	}
}

func (r *registry) freeName(m *member) {
	if m.HostBot {
		r.botKeys[m.Key]--
		r.bots.add(m.subscriber, -1)
		if r.botKeys[m.Key] == 0 {
			delete(r.botKeys, m.Key)
		}
		return
	}
	r.players.add(m.subscriber, -1)
	unindex(r.byKey, m.Key, m)
	unindex(r.byAccount, m.Account, m)
}

func unindex[K, V comparable](index map[K][]V, key K, value V) {
	index[key] = slices.DeleteFunc(index[key], func(other V) bool { return other == value })
	if len(index[key]) == 0 {
		delete(index, key)
	}
}

func (r *registry) setRating(account record.AccountID, rating record.Rating) {
	for _, m := range r.byAccount[account] {
		m.Rating = rating
		r.rooms.update(m)
	}
}

// shareRating is setRating on every host.
func (r *registry) shareRating(account record.AccountID, rating record.Rating) {
	r.setRating(account, rating)
	r.broadcast(peer.Rated{Account: account, Rating: rating})
}

// expire disconnects a member whose Intro, Ack or return is overdue.
func (r *registry) expire(m *member) {
	switch {
	case m.phase == present || r.now < m.due:
	case m.phase == connecting:
		r.refuse(m, fmt.Sprintf("You did not introduce yourself within %v.", r.config.Limits.Intro))
	default:
		r.disconnect(m)
	}
}

// refuse disconnects a member, and says why.
func (r *registry) refuse(m *member, reason string) {
	if m.inGame && m.Level > 0 && !m.Endpoint.Hosted {
		r.send(m, proto.GiveUp) // A ring over plain TCP would go on without the lobby.
	}
	r.sayWhy(m, reason)
	if !m.HostBot {
		r.log(m.subscriber, Log{"player refused", m.Name, reason})
	}
	r.disconnect(m)
}

func (r *registry) sayWhy(m *member, reason string) {
	if m.Level > 0 {
		r.send(m, proto.Refusal{Reason: reason})
	} else {
		r.tell(m, "%s", reason)
	}
}

func (r *registry) disconnect(m *member) {
	r.closeLink(m)
	r.remove(m)
}

// remove forgets a member whose link has ended.
func (r *registry) remove(m *member) {
	r.all.Remove(m)
	delete(r.byID, m.ID)
	if m.HostBot {
		r.emit(StopBot{m.ID})
	}
	r.signOff(m)
	r.unlink(m)
}

// unlink parts a member from their connection, and from their proxies or their home.
func (r *registry) unlink(m *member) {
	delete(r.byLink, m.link)
	for _, host := range m.proxyHosts {
		r.toHost(host, peer.Depart{ID: m.ID, Reason: m.departure})
	}
	if home := r.peers.host(m.original.Home); home != nil {
		delete(home.proxies, m.original.ID)
	}
	m.link, m.homeState, m.proxyState = 0, homeState{}, proxyState{}
}

// signOff frees a member's name and seat.
func (r *registry) signOff(m *member) {
	if m.phase != leaving && m.Name != "" {
		r.freeName(m)
	}
	if (m.phase == present || m.phase == held) && !m.HostBot && !m.isProxy() {
		r.log(m.subscriber, Log{Event: "player left", Player: m.Name})
	}
	m.phase = leaving
	r.publish(m)
	r.rooms.leave(m)
}
