package proto

import (
	"slices"
	"strconv"
)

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

	RoomDetails
}

// RoomDetails is what level 2 adds to a Room.
type RoomDetails struct {
	Unrated   string // a sentence that says why the running, last or next game is unrated
	Stopped   bool   // the last game was stopped, and has no places
	Kind      RoomKind
	FirstTo   int  // wins that make a champion; 0 for no end
	Teams     int  // 0 for none
	Countdown int  // seconds until a game starts by itself; 0 if none will
	Champion  Name // who won the match that just ended; with teams, one of that team
}

// RoomKind says who runs a room.
type RoomKind string

// The kinds of room. Only a custom room is run by its master; the host runs the others.
const (
	CustomRoom RoomKind = ""
	OnlineRoom RoomKind = "online" // Play online
	RankedRoom RoomKind = "ranked" // a ranked duel
)

// RoomLevel1 returns the room without what a level 1 client cannot read.
func RoomLevel1(room Room) Room {
	room.RoomDetails, room.Seats = RoomDetails{}, slices.Clone(room.Seats)
	for i := range room.Seats {
		room.Seats[i].SeatDetails = SeatDetails{}
	}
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

	SeatDetails
}

// SeatDetails is what level 2 adds to a Seat. Zero is none, or not known.
type SeatDetails struct {
	Presence     Presence
	Score        int // wins in this match
	Team         int
	Handicap     int // per cent of penalty lines spared
	BotLevel     int // of one of the lobby's bots
	Rating       int
	Provisional  bool
	RatingChange int  // in the last game
	APM          int  // attack a minute in the last game
	RoundTrip    int  // milliseconds
	Page         Name // the name under which the host has the player's page
}

// Presence says whether a player wants to be in the next game.
type Presence string

// A countdown starts when all who are not away are ready. Whoever is away is left out of the game.
const (
	Here  Presence = ""
	Ready Presence = "ready"
	Away  Presence = "away"
)

// Kind says what sort of player is in a Seat.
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
	if d := m.RoomDetails; d != (RoomDetails{}) {
		b = appendColumns(b, d.Unrated, flag(d.Stopped), string(d.Kind),
			strconv.Itoa(d.FirstTo), strconv.Itoa(d.Teams), strconv.Itoa(d.Countdown), string(d.Champion))
	}
	for _, s := range m.Seats {
		b = seatForm.append(b, string(s.Name), string(s.Kind), string(s.Status),
			strconv.Itoa(s.Wins), strconv.Itoa(s.Place), strconv.Itoa(s.KOs), strconv.Itoa(s.Sent))
		if d := s.SeatDetails; d != (SeatDetails{}) {
			b = appendColumns(b, string(d.Presence), strconv.Itoa(d.Score), strconv.Itoa(d.Team), strconv.Itoa(d.Handicap),
				strconv.Itoa(d.BotLevel), strconv.Itoa(d.Rating), flag(d.Provisional), strconv.Itoa(d.RatingChange),
				strconv.Itoa(d.APM), strconv.Itoa(d.RoundTrip), string(d.Page))
		}
	}
	return append(b, '\n')
}

func (r *Reader) room(f *fields) (Message, error) {
	room := Room{
		Name: f.text(), Master: f.name(), Rules: anyWord[Rules](f),
		Private: f.flag(), Playing: f.flag(), Hosted: f.flag(), Watchers: f.count(),
	}
	if f.more(7) {
		room.RoomDetails = RoomDetails{f.text(), f.flag(), anyWord[RoomKind](f), f.count(), f.count(), f.count(), f.name()}
	}
	if f.err != nil {
		return nil, f.err
	}
	var err error
	room.Seats, err = readRows(r, seatForm, readSeat)
	return room, err
}

func readSeat(f *fields) Seat {
	seat := Seat{
		Name: f.name(), Kind: anyWord[Kind](f), Status: anyWord[Status](f),
		Wins: f.count(), Place: f.count(), KOs: f.count(), Sent: f.count(),
	}
	if f.more(11) {
		seat.SeatDetails = SeatDetails{
			anyWord[Presence](f), f.count(), f.count(), f.count(), f.count(), f.count(), f.flag(), f.signed(), f.count(), f.count(), f.name(),
		}
	}
	return seat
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
