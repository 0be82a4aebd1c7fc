package lobby

import (
	"bytes"
	"maps"
	"slices"
	"strings"

	"github.com/lolgrid/lolgrid/actors/lobby/command"
	"github.com/lolgrid/lolgrid/actors/lobby/peer"
	"github.com/lolgrid/lolgrid/actors/lobby/record"
	"github.com/lolgrid/lolgrid/actors/lobby/room"
	"github.com/lolgrid/lolgrid/proto"
)

// homeState is what a member's own lobby knows of their proxies on other hosts.
type homeState struct {
	proxyHosts []record.HostID // that may have one
	seatHost   record.HostID   // whose proxy has their room, or looks for it
	seatThere  proto.Join      // that leads back to that room
	queueHost  record.HostID   // whose proxy waits for a ranked duel
	pinged     []record.HostID // once for each ping that it has yet to answer
	departure  peer.Departure  // for the proxies, when the member's link ends
}

// encoded is a message for a client that another host has already put in its wire form.
type encoded []byte

func (e encoded) Append(b []byte) []byte { return append(b, e...) }

// syncProxy gives a member a proxy on a host, or brings it up to date.
func (e *env) syncProxy(m *member, host record.HostID) {
	if !slices.Contains(m.proxyHosts, host) {
		m.proxyHosts = append(m.proxyHosts, host)
	}
	e.toHost(host, peer.Introduce{Player: m.Player, Silenced: m.silenced, Muted: slices.Sorted(maps.Keys(m.muted))})
}

func (e *env) syncProxies(m *member) {
	for _, host := range m.proxyHosts {
		e.syncProxy(m, host)
	}
}

// sendSeat has a proxy go on with the search of a member who is in no room.
func (e *env) sendSeat(m *member, host record.HostID, search peer.Search) {
	m.seatHost, m.seatThere = host, search.Join
	e.syncProxy(m, host)
	e.toHost(host, peer.Enter{ID: m.ID, Search: search, InGame: m.inGame})
}

// forwarder connects this lobby's own members to their proxies.
type forwarder struct {
	*env
	members  *registry
	searcher *searcher
	router   *router
	reader   proto.Reader // for parse, which would otherwise make a buffer for each key
}

// parse reads a client's message that has crossed a link.
func (f *forwarder) parse(line []byte) (proto.Message, error) {
	f.reader.Reset(bytes.NewReader(line), proto.FromClient)
	return f.reader.Read()
}

// forward reports whether a message was for another host, and sends it there. Pings go
// to the room, because a pong must follow whatever the room has said before it.
func (f *forwarder) forward(m *member, message proto.Message) bool {
	if !f.clustered() || m.isProxy() || m.phase != present {
		return false
	}
	request := message
	if say, ok := message.(proto.Say); ok {
		request, _ = command.Parse(proto.Clean(say.Text), speaker(m)) // Chat and mistakes go to the room.
	}
	if decline, ok := request.(proto.Decline); ok && m.Level >= 2 {
		if h := f.peers.host(numberedBy(decline.Room)); h != nil && f.router.allow(m, m.chatRate) {
			f.sendTo(h.id, m, message, false)
		}
	}
	host, toSeat := f.destination(m, request)
	switch {
	case host == 0 || host == f.config.Host:
		return false
	case isRequest(message) && !f.router.allow(m, m.chatRate):
		return true
	case message == proto.Ping:
		m.pinged = append(m.pinged, host)
	}
	if back, ok := message.(proto.Return); ok && m.inGame {
		m.inGame, m.Returning = false, false
		m.listenOn(back.Port)
	}
	f.sendTo(host, m, message, toSeat)
	return true
}

func (f *forwarder) sendTo(host record.HostID, m *member, message proto.Message, toSeat bool) {
	if !toSeat {
		f.syncProxy(m, host)
	}
	f.toHost(host, peer.Forward{ID: m.ID, Line: message.Append(nil), ToSeat: toSeat})
}

// destination returns the host that deals with a request, or 0 for this one.
func (f *forwarder) destination(m *member, request proto.Message) (_ record.HostID, toSeat bool) {
	switch request := request.(type) {
	case proto.Unknown, proto.Mute, proto.Queue, proto.Decline, command.Duel, command.Who, command.Unban, command.Strike:
		return 0, false
	case proto.Challenge:
		return f.homeOf(request.Name), false
	case command.Silence:
		return f.homeOf(request.Name), false
	case command.Ban:
		return f.homeOf(request.Name), false
	case proto.Kick:
		here, elsewhere := f.members.find(request.Name), f.peers.find(request.Name)
		switch {
		case !m.Admin:
		case here != nil && !here.isProxy():
			return here.seatHost, false
		case elsewhere != nil && elsewhere.RoomHost != 0:
			return elsewhere.RoomHost, false
		case elsewhere != nil:
			return elsewhere.host, false
		}
	}
	return m.seatHost, true
}

// homeOf returns 0 for one of this lobby's own members, and for a name that nobody has.
func (f *forwarder) homeOf(name proto.Name) record.HostID {
	here, elsewhere := f.members.find(name), f.peers.find(name)
	if elsewhere == nil || here != nil && !here.isProxy() {
		return 0
	}
	return elsewhere.host
}

// ownMember returns the member that another host's message is about, or nil if they have gone.
func (f *forwarder) ownMember(id room.PlayerID) *member {
	if m := f.members.byID[id]; m != nil && m.phase == present {
		return m
	}
	return nil
}

// pingReturned forgets one ping that went to a host, and reports whether there was one.
// Clients count their pongs, so every ping must get exactly one.
func (h *homeState) pingReturned(host record.HostID) bool {
	at := slices.Index(h.pinged, host)
	if at >= 0 {
		h.pinged = slices.Delete(h.pinged, at, at+1)
	}
	return at >= 0
}

func (f *forwarder) deliver(from record.HostID, m *member, said peer.Deliver) {
	if said.Pong {
		m.pingReturned(from)
	}
	m.inGame = m.inGame || said.Starts
	f.send(m, encoded(said.Lines))
}

// noteSeat keeps the way back to the room in which a host has seated a member's proxy.
func (f *forwarder) noteSeat(host record.HostID, p peer.Presence) {
	if m := f.ownMember(p.Person.ID); m != nil && p.Person.Home == f.config.Host && m.seatHost == host && p.Room != "" {
		m.seatThere = seatOf(p)
	}
}

func (f *forwarder) move(m *member, said peer.Move) {
	m.seatHost, m.seatThere = 0, proto.Join{}
	if f.peers.host(said.To) == nil {
		f.searcher.resume(m, said.Search)
	} else {
		f.sendSeat(m, said.To, said.Search)
	}
}

// hostLost takes back the pings, queue places and seats that proxies on that host had.
func (f *forwarder) hostLost(host record.HostID) {
	for m := range f.members.all.All() {
		m.proxyHosts = slices.DeleteFunc(m.proxyHosts, func(other record.HostID) bool { return other == host })
		for m.pingReturned(host) {
			f.send(m, proto.Pong)
		}
		if m.queueHost == host {
			m.queueHost = 0
		}
		if m.seatHost == host {
			f.seatLost(m)
		}
	}
}

func (f *forwarder) seatLost(m *member) {
	seat := m.seatThere
	m.seatHost, m.seatThere = 0, proto.Join{}
	if m.inGame && m.Level == 0 {
		f.members.disconnect(m)
		return
	}
	f.tell(m, "The host of your room has stopped, or cannot be reached.")
	f.voidGame(m)
	switch {
	case strings.HasPrefix(seat.Room, onlinePrefix) && seat.Intent == proto.Play:
		f.searcher.relocate(m, proto.Join{Intent: proto.QuickMatch})
	case isNumbered(seat.Room) && m.Level >= 2:
		f.searcher.fallBack(m, proto.Join{})
	default:
		f.tell(m, "The room opens again on another host, usually within 15 seconds, and you will be in it.")
		f.searcher.relocate(m, seat)
		if m.search != nil {
			m.search.awaitsReopening = true
		}
	}
}

// voidGame ends the game of a member whose room has gone, if they are in one.
func (e *env) voidGame(m *member) {
	if !m.inGame || m.Level == 0 {
		return
	}
	e.tell(m, "Your game is void: you have not lost it, and it does not count for you.")
	if m.Level >= 2 {
		e.send(m, proto.Stop)
	} else {
		e.send(m, proto.GiveUp)
	}
}
