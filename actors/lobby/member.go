package lobby

import (
	"net/netip"
	"time"

	"golang.org/x/time/rate"

	"github.com/lolgrid/lolgrid/actors/lobby/record"
	"github.com/lolgrid/lolgrid/actors/lobby/room"
	"github.com/lolgrid/lolgrid/proto"
)

// Visitor is what the host knows of a hosted player.
type Visitor struct {
	Account  record.AccountID
	Nickname proto.Name // that a tunnel's account has claimed
	Address  netip.Addr // where they really are; never shown to other players
	Admin    bool
	Tunnel   bool          // their game runs on their own machine
	Bot      room.PlayerID // from RunBot, for the host's own bots
}

type phase uint8

const (
	connecting phase = iota // not yet introduced
	present
	leaving // a 2011 client that has been given its neighbours
)

// member is one client of the lobby. The host's bots are members, with a name and
// a seat, from before they connect.
type member struct {
	room.Player
	link     proto.LinkID
	address  netip.Addr   // where they really are
	owner    netip.Prefix // charged for what they cause; for a host's bot, whoever added it
	nickname proto.Name

	phase     phase
	firstJoin proto.Join // asked for before the Intro
	heardAt   time.Duration
	due       time.Duration // for the Intro, or for a leaving client's Ack

	room        *openRoom
	inGame      bool // from the start of a game until their Return
	roomsOpened int
	online      proto.Online // as they last heard it

	chatRate    *rate.Limiter
	requestRate *rate.Limiter // for starts, pauses and lists of rooms, which cost more to serve than to ask for
	silenced    bool
	muted       map[string]bool // by key
}

func (m *member) isMaster() bool { return m.room != nil && m.room.Master() == m.ID }

func (m *member) watching() bool { return m.room != nil && m.room.Watching(m.ID) }

// idle reports whether the member is in no room, and has a client that expects proto.Online there.
func (m *member) idle() bool { return m.phase == present && m.room == nil && m.Level >= 2 }

// waiting reports whether the member is looking for somebody to play with.
func (m *member) waiting() bool { return m.room != nil && m.Matched && !m.inGame && m.IsPerson() }

func (m *member) listenOn(port uint16) {
	m.Endpoint.Address = netip.AddrPortFrom(m.Endpoint.Address.Addr(), port)
}

func (m *member) name() proto.Name { return m.Name }
