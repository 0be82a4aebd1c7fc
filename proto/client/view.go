package client

import (
	"slices"

	"github.com/lolgrid/lolgrid/proto"
)

const maxChat = 100

// View is what a screen needs of the lobby. Its texts are as the lobby sent
// them, and must be cleaned before they are drawn.
type View struct {
	Revision     int // grows with every change
	Name         proto.Name
	Joined       bool        // has been welcomed, now or before the last game
	Level        proto.Level // of the extensions that both sides speak; 0 with a 2011 lobby
	Browsing     bool        // is in the lobby, but in no room
	Err          *Error      // why the client is out of the lobby; nil while it is not
	Reconnecting bool        // the lobby was lost, and is being dialled again

	Online     proto.Online
	Queued     bool             // for a ranked duel
	Invitation proto.Invitation // the latest; it stands while its Seconds are above 0

	Room      proto.Room // of a 2011 lobby too
	Rooms     proto.Rooms
	Chat      []proto.Chat // the latest lines
	ChatCount int          // all the lines so far

	watched bool // somebody in the room gets the boards
}

// HasExtensions reports whether the lobby speaks lolgrid's extensions.
func (v *View) HasExtensions() bool { return v.Level > 0 }

// IsMaster reports whether this player may start the game.
func (v *View) IsMaster() bool { return v.Room.Master == v.Name }

// Waiting counts the players who would be in a game that started now.
func (v *View) Waiting() int { return v.count(proto.Waiting) }

// Present counts the players who are in the room.
func (v *View) Present() int { return len(v.Room.Seats) - v.count(proto.Gone) }

func (v *View) count(status proto.Status) (count int) {
	for at := range v.Room.Seats {
		if v.Room.Seats[at].Status == status {
			count++
		}
	}
	return count
}

// onlyPerson reports whether all the other players of the running game are bots.
func (v *View) onlyPerson() bool {
	return !slices.ContainsFunc(v.Room.Seats, func(seat proto.Seat) bool {
		return seat.Status == proto.Playing && seat.Kind != proto.Bot && seat.Name != v.Name
	})
}

// Seat finds a player of the room.
func (v *View) Seat(name proto.Name) (proto.Seat, bool) {
	at := slices.IndexFunc(v.Room.Seats, func(seat proto.Seat) bool { return seat.Name == name })
	if at < 0 {
		return proto.Seat{}, false
	}
	return v.Room.Seats[at], true
}

func (v *View) enter(room proto.Room) {
	if room.Name != v.Room.Name && (v.Room.Name != "" || v.Browsing || v.Online != proto.Online{}) {
		v.Chat = nil
	}
	if room.Name == v.Invitation.Room {
		v.Invitation = proto.Invitation{}
	}
	v.Room, v.Browsing = room, false
	v.watched = room.Watchers > 0 || slices.ContainsFunc(room.Seats, func(seat proto.Seat) bool {
		return seat.Kind == proto.Person && seat.Status == proto.Waiting
	})
	v.Revision++
}

// ChatSince returns the lines that have come since ChatCount had that value, as far as they are kept.
func (v *View) ChatSince(count int) []proto.Chat {
	return v.Chat[max(len(v.Chat)-(v.ChatCount-count), 0):]
}

func (v *View) addChat(chat proto.Chat) {
	v.Chat = append(v.Chat[max(len(v.Chat)+1-maxChat, 0):], chat)
	v.ChatCount++
	v.Revision++
}

// roomOf describes a 2011 lobby, which sends nothing but its list.
func roomOf(roster proto.Roster) proto.Room {
	room := proto.Room{Name: proto.MainRoom, Rules: proto.Classic}
	for at, player := range roster {
		if at == 0 {
			room.Master = player.Name
		}
		room.Seats = append(room.Seats, proto.Seat{Name: player.Name, Kind: proto.Person, Status: proto.Waiting})
	}
	return room
}
