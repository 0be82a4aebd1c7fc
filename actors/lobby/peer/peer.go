// Package peer holds what the lobbies of several hosts say to each other.
//
// A player is a member of the lobby that they connected to, their home. Another lobby
// that has their room, their place in the queue or their duel keeps a proxy for them.
//
// Adjacent releases share these messages. A receiver skips a message or a field that it
// does not know, so add them freely, but never rename one or change its meaning.
package peer

import (
	"net/netip"
	"time"

	"github.com/lolgrid/lolgrid/actors/lobby/record"
	"github.com/lolgrid/lolgrid/actors/lobby/room"
	"github.com/lolgrid/lolgrid/proto"
)

// Message is one of the types in Messages. Those between two hosts arrive in order.
type Message interface{ message() }

// Messages has a value of each type.
var Messages = []Message{
	Status{}, Heartbeat{}, FellBehind{},
	Presence{}, Absence{}, Room{}, Rated{}, Arrived{}, Adopt{}, CheckAccount{}, AccountChecked{}, GiveUpSeats{},
	Introduce{}, Enter{}, Forward{}, Enqueue{}, Depart{},
	Deliver{}, Bounce{}, Move{}, Disconnect{}, LeftQueue{}, Ring{},
}

// Person names a member across hosts: by their home, and their id there.
type Person struct {
	Home record.HostID
	ID   room.PlayerID
}

// Search is a player's request for a room, which may pass through several lobbies.
type Search struct {
	Join     proto.Join
	Fallback proto.Join    // the room that they left for it, if any
	Required bool          // they are disconnected if it fails
	Hops     int           // lobbies that have passed it on
	Left     time.Duration // the time for which it may still wait
}

// What a lobby tells the others of itself.
type (
	// Status is sent whenever it changes.
	Status struct {
		Online  proto.Online
		Open    bool       // it holds its lease, and is not draining
		Address netip.Addr // of its machine
	}
	// Heartbeat comes every second. A link's own pings are answered even if its lobby stands still.
	Heartbeat struct{}
	// FellBehind comes before messages that have had to wait for the sender.
	FellBehind struct{}
	// Presence describes a member or a proxy, in place of any earlier one with that id.
	Presence struct {
		ID       room.PlayerID
		Person   Person
		Name     proto.Name
		Key      string
		Kind     proto.Kind
		Account  record.AccountID
		Room     string // empty for none
		RoomHost record.HostID
		Busy     bool // cannot take an invitation
		Held     bool // their link has dropped, and the room waits for them
		Watches  bool
	}
	// Absence withdraws a Presence.
	Absence struct{ ID room.PlayerID }
	// Room describes a public room. One with nobody in it has closed.
	Room struct {
		Name    string
		Summary room.Summary
		Invites bool // Play online may send a person there
	}
	// Rated is an account's new rating.
	Rated struct {
		Account record.AccountID
		Rating  record.Rating
	}
	// Arrived says that a person has come to a room of Play online.
	Arrived struct {
		Name    proto.Name
		Account record.AccountID
		Room    string
	}
	// Adopt asks a host to take a room that a draining one has saved.
	Adopt struct{ Room string }

	// CheckAccount asks a home to drop an account's dead connections. AccountChecked answers it.
	CheckAccount struct{ Account record.AccountID }
	// AccountChecked comes after any Presence or Absence that the CheckAccount led to.
	AccountChecked struct{ Account record.AccountID }
	// GiveUpSeats frees what is held for an account, except in one room.
	GiveUpSeats struct {
		Account record.AccountID
		Except  string
	}
)

// ToProxy is a message from a home about one of its members.
type ToProxy interface {
	Member() room.PlayerID
	toProxy()
}

// ToHome is a message from a proxy.
type ToHome interface {
	Member() room.PlayerID
	toHome()
}

// From a home to a proxy. Each id is the member's at home.
type (
	// Introduce makes a proxy, or brings it up to date.
	Introduce struct {
		Player   room.Player
		Silenced bool
		Muted    []string
	}
	// Enter makes a proxy the one that finds the member's room, and then has their seat.
	Enter struct {
		ID     room.PlayerID
		Search Search
		InGame bool // they have yet to say Return
	}
	// Forward is a message of the client's.
	Forward struct {
		ID     room.PlayerID
		Line   []byte
		ToSeat bool // it is for whichever lobby has their seat
	}
	// Enqueue puts a proxy in the queue for ranked duels.
	Enqueue struct {
		ID     room.PlayerID
		Waited time.Duration
	}
	// Depart ends a proxy.
	Depart struct {
		ID     room.PlayerID
		Reason Departure
	}
)

// Departure says why a member has left their home.
type Departure uint8

// The departures.
const (
	Left     Departure = iota
	Dropped            // their link ended with no goodbye
	HomeLost           // their host has stopped, or is about to
)

// From a proxy to its home.
type (
	// Deliver is a message for the client.
	Deliver struct {
		ID     room.PlayerID
		Lines  []byte
		Pong   bool
		Starts bool // it begins a game of theirs
	}
	// Bounce returns a Forward for a seat that the proxy no longer has.
	Bounce struct {
		ID   room.PlayerID
		Line []byte
	}
	// Move passes a search on to a host. The proxy has given up its seat.
	Move struct {
		ID     room.PlayerID
		To     record.HostID
		Search Search
	}
	// Disconnect closes the client's link.
	Disconnect struct{ ID room.PlayerID }
)

// LeftQueue goes either way between a home and the proxy that Enqueue made.
type LeftQueue struct{ Person Person }

// Ring asks a home to do a room's work on its players' ring links. One field is set.
type Ring struct {
	Route       *room.Route
	RouteToHost *room.RouteToHost
	Call        *room.Call
	Penalty     *room.Penalty
	CutLinks    *room.CutLinks
	Release     *room.Release
}

func (Status) message()         {}
func (Heartbeat) message()      {}
func (FellBehind) message()     {}
func (Presence) message()       {}
func (Absence) message()        {}
func (Room) message()           {}
func (Rated) message()          {}
func (Arrived) message()        {}
func (Adopt) message()          {}
func (CheckAccount) message()   {}
func (AccountChecked) message() {}
func (GiveUpSeats) message()    {}
func (Introduce) message()      {}
func (Enter) message()          {}
func (Forward) message()        {}
func (Enqueue) message()        {}
func (Depart) message()         {}
func (Deliver) message()        {}
func (Bounce) message()         {}
func (Move) message()           {}
func (Disconnect) message()     {}
func (LeftQueue) message()      {}
func (Ring) message()           {}

func (m Enter) Member() room.PlayerID      { return m.ID }
func (m Forward) Member() room.PlayerID    { return m.ID }
func (m Enqueue) Member() room.PlayerID    { return m.ID }
func (m Depart) Member() room.PlayerID     { return m.ID }
func (m Deliver) Member() room.PlayerID    { return m.ID }
func (m Bounce) Member() room.PlayerID     { return m.ID }
func (m Move) Member() room.PlayerID       { return m.ID }
func (m Disconnect) Member() room.PlayerID { return m.ID }

func (Enter) toProxy()     {}
func (Forward) toProxy()   {}
func (Enqueue) toProxy()   {}
func (Depart) toProxy()    {}
func (Deliver) toHome()    {}
func (Bounce) toHome()     {}
func (Move) toHome()       {}
func (Disconnect) toHome() {}
