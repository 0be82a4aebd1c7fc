package proto

import "strconv"

// MainRoom is where a client lands unless it asks for another room.
const MainRoom = "main"

// MaxSeats is the most players in a room.
const MaxSeats = 32

// Rules names the rules of a room's games.
type Rules string

// Modern rules need a room with no 2011 client in it.
const (
	Classic Rules = "classic"
	Modern  Rules = "modern"
)

// Room describes the room that a client is in.
type Room struct {
	Name     string
	Master   Name
	Rules    Rules
	Private  bool
	Playing  bool
	Hosted   bool // the running or last game is wholly in the lobby's process
	Watchers int
	Seats    []Seat

	// From level 2.
	Unrated string // a sentence that says why the running, last or next game is unrated
	Stopped bool   // the last game was stopped, and has no places
}

// RoomLevel1 returns the room without what a level 1 client cannot read.
func RoomLevel1(room Room) Room {
	room.Unrated, room.Stopped = "", false
	return room
}

// Seat is a player of a Room.
type Seat struct {
	Name   Name
	Kind   Kind
	Status Status
	Wins   int // in this room
	Place  int // in the running or last game; 0 if not known
	KOs    int // likewise
	Sent   int // likewise
}

// Kind is what sits in a Seat.
type Kind string

// The kinds of player.
const (
	Person      Kind = "person"
	Bot         Kind = "bot"
	Classic2011 Kind = "2011" // a client without the extensions
)

// Status is what the player in a Seat is doing.
type Status string

// A Gone player took part in the running or last game, and has left the room.
const (
	Waiting Status = "waiting"
	Playing Status = "playing"
	Gone    Status = "gone"
)

const (
	roomForm form = "UR IN {}\t{}\t{}\t{}\t{}\t{}\t{}"
	seatForm form = "{}\t{}\t{}\t{}\t{}\t{}\t{}"
)

func (m Room) Append(b []byte) []byte {
	b = roomForm.append(b, m.Name, string(m.Master), string(m.Rules),
		flag(m.Private), flag(m.Playing), flag(m.Hosted), strconv.Itoa(m.Watchers))
	if m.Unrated != "" || m.Stopped {
		b = appendColumns(b, m.Unrated, flag(m.Stopped))
	}
	for _, s := range m.Seats {
		b = seatForm.append(b, string(s.Name), string(s.Kind), string(s.Status),
			strconv.Itoa(s.Wins), strconv.Itoa(s.Place), strconv.Itoa(s.KOs), strconv.Itoa(s.Sent))
	}
	return append(b, '\n')
}

func (r *Reader) room(f *fields) (Message, error) {
	room := Room{
		Name: f.text(), Master: f.name(), Rules: anyWord[Rules](f),
		Private: f.flag(), Playing: f.flag(), Hosted: f.flag(), Watchers: f.count(),
	}
	if f.more() {
		room.Unrated = f.text()
	}
	if f.more() {
		room.Stopped = f.flag()
	}
	if f.err != nil {
		return nil, f.err
	}
	var err error
	room.Seats, err = readRows(r, seatForm, func(f *fields) Seat {
		return Seat{
			f.name(), anyWord[Kind](f), anyWord[Status](f),
			f.count(), f.count(), f.count(), f.count(),
		}
	})
	return room, err
}

// Rooms lists public rooms, at most MaxRows of them.
type Rooms []Listing

// Listing is one row of Rooms.
type Listing struct {
	Name              string
	Rules             Rules
	Playing           bool
	Players, Watchers int
}

const (
	roomsForm   form = "ROOMZ LIST R:"
	listingForm form = "{}\t{}\t{}\t{}\t{}"
)

func (m Rooms) Append(b []byte) []byte {
	b = roomsForm.append(b)
	for _, l := range m {
		b = listingForm.append(b, l.Name, string(l.Rules), flag(l.Playing), strconv.Itoa(l.Players), strconv.Itoa(l.Watchers))
	}
	return append(b, '\n')
}

func (r *Reader) rooms(*fields) (Message, error) {
	listings, err := readRows(r, listingForm, func(f *fields) Listing {
		return Listing{f.text(), anyWord[Rules](f), f.flag(), f.count(), f.count()}
	})
	return Rooms(listings), err
}
