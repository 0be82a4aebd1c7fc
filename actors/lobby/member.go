package lobby

import (
	"net/netip"
	"time"

	"golang.org/x/time/rate"

	"github.com/lolgrid/lolgrid/actors/lobby/peer"
	"github.com/lolgrid/lolgrid/actors/lobby/record"
	"github.com/lolgrid/lolgrid/actors/lobby/room"
	"github.com/lolgrid/lolgrid/proto"
)

// Visitor is what the host knows of a hosted player.
type Visitor struct {
	Account record.AccountID
	Address netip.Addr // where they really are; never shown to other players
	Admin   bool
	Tunnel  bool          // their game runs on their own machine
	Bot     room.PlayerID // from RunBot, for the host's own bots
}

type phase uint8

const (
	connecting phase = iota // not yet introduced
	present
	held    // dropped, and may come back to their name and seat
	leaving // a 2011 client that has been given its neighbours
)

// member is one client of the lobby. The host's bots are members, with a name and
// a seat, from before they connect.
type member struct {
	room.Player
	link       proto.LinkID
	subscriber netip.Prefix // the address that limits count against; for a host's bot, that of whoever added it

	phase     phase
	firstJoin proto.Join // asked for before the Intro; once held, where a watcher was
	heardAt   time.Duration
	due       time.Duration // for the Intro, a held member's return, or a leaving client's Ack
	asked     bool          // has yet to answer proto.AreYouThere
	askedAt   time.Duration

	room        *openRoom
	inGame      bool // from the start of a game until their Return
	reported    bool // they are in a game, but have said that it is over for them
	roomsOpened int
	online      proto.Online // as they last heard it

	invitation  invitation
	practising  bool          // is in a Practice room
	invitableAt time.Duration // for the next arrival in Play online
	queued      bool
	queuedAt    time.Duration
	duel        *duel // that is yet to begin

	chatRate    *rate.Limiter
	requestRate *rate.Limiter // for starts, pauses and lists of rooms, which cost more to serve than to ask for
	silenced    bool
	muted       map[string]bool // by key

	// Only one of several hosts uses the rest.
	homeState
	proxyState
	search    *search
	published peer.Presence   // as the other hosts last heard it
	awaited   []record.HostID // that have yet to say whether a newcomer's other connections are alive
	leaveAt   time.Duration   // when a drain sends them away
}

func (m *member) isMaster() bool { return m.room != nil && m.room.Master() == m.ID }

func (m *member) watching() bool { return m.room != nil && m.room.Watching(m.ID) }

// idle reports whether the member is in no room, and has a client that expects proto.Online there.
func (m *member) idle() bool {
	return m.phase == present && m.room == nil && m.Level >= 2 && m.seatHost == 0 && m.search == nil && !m.isProxy()
}

// seat returns the Join that leads to the member's room, on any host. It names none if they have none.
func (m *member) seat() proto.Join {
	switch {
	case m.watching():
		return proto.Join{Intent: proto.Watch, Room: m.room.name}
	case m.room != nil:
		return proto.Join{Intent: proto.Play, Room: m.room.name}
	case m.phase == held:
		return m.firstJoin
	}
	return m.seatThere
}

// waiting reports whether the member is looking for somebody to play with.
func (m *member) waiting() bool {
	alone := m.room != nil && m.room.kind == proto.OnlineRoom && m.room.summary.People == 1 && !m.watching()
	return m.phase == present && m.IsPerson() && (m.queued && !m.isProxy() || m.practising || alone)
}

func (m *member) playing() bool { return m.room != nil && m.room.Playing(m.ID) }

// availableHere reports whether an invitation would take the member from nobody on this host.
func (m *member) availableHere() bool {
	inMatch := m.room != nil && m.room.summary.InDuel && !m.watching()
	withPeople := m.playing() && m.room.summary.People > 1
	return m.phase == present && m.duel == nil && !m.invitation.stands() && !inMatch && !withPeople
}

// canComeBack reports whether the member's place is kept if their link drops.
func (m *member) canComeBack() bool {
	return m.phase == present && m.Account != 0 && m.Level >= 2 && m.IsPerson()
}

func (m *member) sharesAccount(other *member) bool {
	return m.Account != 0 && m.Account == other.Account
}

func (m *member) listenOn(port uint16) {
	m.Endpoint.Address = netip.AddrPortFrom(m.Endpoint.Address.Addr(), port)
}

func (m *member) name() proto.Name { return m.Name }
