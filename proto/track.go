package proto

import (
	"encoding/base64"
	"strconv"
)

// Nobody stands for no seat. A seat is otherwise an index into Deal.Seats.
const Nobody = -1

// Deal describes a game, before its start or when a client begins to watch it. From here
// on a player sends its Track. Level 2.
type Deal struct {
	ID       string
	Refereed bool // the host stands between the players, and alone says who is out
	Stored   bool // the host keeps this player's replay, so the player need not
	Seats    []DealtSeat
}

// DealtSeat is one player of a Deal. They are in ring order.
type DealtSeat struct {
	Name  Name
	Kind  Kind
	Team  int    // 0 for none
	Setup []byte // the engine's; empty for a player who sends no track
}

const (
	dealForm      form = "TEH GAME IZ {}\t{}\t{}"
	dealtSeatForm form = "{}\t{}\t{}\t{}"
)

func (m Deal) Append(b []byte) []byte {
	b = dealForm.append(b, m.ID, flag(m.Refereed), flag(m.Stored))
	for _, s := range m.Seats {
		b = dealtSeatForm.append(b, string(s.Name), string(s.Kind), strconv.Itoa(s.Team), encodeBytes(s.Setup))
	}
	return append(b, '\n')
}

func (r *Reader) deal(f *fields) (Message, error) {
	deal := Deal{ID: f.text(), Refereed: f.flag(), Stored: f.flag()}
	if f.err != nil {
		return nil, f.err
	}
	var err error
	deal.Seats, err = readRows(r, dealtSeatForm, func(f *fields) DealtSeat {
		return DealtSeat{f.name(), anyWord[Kind](f), f.number(MaxSeats), f.bytes()}
	})
	return deal, err
}

// Track is the next chunk of a player's own track: its inputs, and its clock. Level 2.
type Track struct{ Chunk []byte }

const trackForm form = "MAH MOOVZ {}"

func (m Track) Append(b []byte) []byte { return trackForm.append(b, encodeBytes(m.Chunk)) }

func readTrack(f *fields) Message { return Track{f.bytes()} }

// Tracks passes on what other players have played, at most MaxRows chunks at once. Level 2.
type Tracks []SeatChunk

// SeatChunk is the next part of one seat's track.
type SeatChunk struct {
	Seat     int
	Snapshot bool // Data is the whole board, for a client that has missed the start
	Data     []byte
}

const (
	tracksForm    form = "TEH MOOVZ R:"
	seatChunkForm form = "{}\t{}\t{}"
)

func (m Tracks) Append(b []byte) []byte {
	b = tracksForm.append(b)
	for _, c := range m {
		b = seatChunkForm.append(b, strconv.Itoa(c.Seat), flag(c.Snapshot), encodeBytes(c.Data))
	}
	return append(b, '\n')
}

func (r *Reader) tracks(*fields) (Message, error) {
	chunks, err := readRows(r, seatChunkForm, func(f *fields) SeatChunk {
		return SeatChunk{f.seat(), f.flag(), f.bytes()}
	})
	return Tracks(chunks), err
}

// Out tells a room that a player is out of the game. Level 2.
type Out struct {
	Seat    int
	By      int    // who earned the knock-out, or Nobody
	Failure string // a sentence, if the referee refused the player's track
}

const outForm form = "PWND {}\t{}\t{}\t"

func (m Out) Append(b []byte) []byte {
	return outForm.append(b, strconv.Itoa(m.Seat), strconv.Itoa(m.By), m.Failure)
}

func readOut(f *fields) Message { return Out{f.seat(), f.seat(), f.text()} }

// Placed tells a room a player's final place in the game. Level 2.
type Placed struct {
	Seat, Place int
	Won         bool
}

const placedForm form = "TEH PLACE OF {} IZ {}, WON {}"

func (m Placed) Append(b []byte) []byte {
	return placedForm.append(b, strconv.Itoa(m.Seat), strconv.Itoa(m.Place), flag(m.Won))
}

func readPlaced(f *fields) Message { return Placed{f.seat(), f.number(MaxSeats), f.flag()} }

func encodeBytes(data []byte) string { return base64.RawStdEncoding.EncodeToString(data) }

func (f *fields) bytes() []byte {
	data, err := base64.RawStdEncoding.AppendDecode(nil, f.raw())
	f.require(err == nil)
	return data
}

func (f *fields) seat() int {
	seat := f.signed()
	f.require(seat >= Nobody && seat < MaxSeats)
	return seat
}
