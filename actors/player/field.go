package player

import (
	"slices"
	"time"

	"github.com/lolgrid/lolgrid/actors/internal/wireboard"
	"github.com/lolgrid/lolgrid/engine/replay"
	"github.com/lolgrid/lolgrid/proto"
	"github.com/lolgrid/lolgrid/proto/ring"
)

// Field is every board of a room's game, as far as one player or watcher knows them.
// It follows the game to its end, also after the player is out. A seat is an index into Players.
type Field struct {
	Players   []*Competitor // in ring order
	Own       int           // this player's seat; proto.Nobody for a watcher
	KnockOuts []int         // the seats that are out, in the order in which they went
	Refereed  bool
	Stored    bool // the host keeps this player's replay
	Revision  int  // grows whenever anything changes but this player's own board

	id     string
	played time.Time
	ring   *ring.Ring // nil if the game is refereed or only watched
}

func newField(played time.Time, deal proto.Deal) *Field {
	f := &Field{Own: proto.Nobody, Refereed: deal.Refereed, Stored: deal.Stored, id: deal.ID, played: played}
	for _, seat := range deal.Seats[:min(len(deal.Seats), proto.MaxSeats)] {
		f.Players = append(f.Players, newCompetitor(seat))
	}
	return f
}

// Seat returns the seat of the player with exactly that name, or proto.Nobody.
func (f *Field) Seat(name proto.Name) int {
	return slices.IndexFunc(f.Players, func(c *Competitor) bool { return c.Name == name })
}

// Starboard returns the seat that a player attacks: the next opponent who is still in.
// It is proto.Nobody if there is none.
func (f *Field) Starboard(seat int) int {
	if seat == f.Own && f.ring != nil && f.ring.Starboard().Linked {
		return f.Seat(f.ring.Starboard().Name)
	}
	return f.nextOpponent(seat, 1)
}

// Larboard returns the nearest opponent who attacks a player, or proto.Nobody.
func (f *Field) Larboard(seat int) int {
	if seat == f.Own && f.ring != nil && f.ring.Larboard().Linked {
		return f.Seat(f.ring.Larboard().Name)
	}
	return f.nextOpponent(seat, len(f.Players)-1)
}

// KOs counts the players whom a seat has knocked out.
func (f *Field) KOs(seat int) (count int) {
	for _, c := range f.Players {
		if c.KnockedOutBy == seat {
			count++
		}
	}
	return count
}

// Replay returns the game so far. It belongs to this player, or for a watcher to the
// first seat. A board that was not seen from its start is untracked.
func (f *Field) Replay() *replay.Replay {
	tracks := make([]replay.Track, len(f.Players))
	for seat, c := range f.Players {
		tracks[seat] = c.track()
	}
	r := &replay.Replay{ID: f.id, Played: f.played}
	if f.Own != proto.Nobody {
		r.Paused = f.Players[f.Own].round.wasPaused
	}
	r.SetTracks(tracks, max(f.Own, 0))
	return r
}

func (f *Field) nextOpponent(seat, step int) int {
	for other := (seat + step) % len(f.Players); other != seat; other = (other + step) % len(f.Players) {
		if c := f.Players[other]; !c.Out && c.opposes(f.Players[seat]) {
			return other
		}
	}
	return proto.Nobody
}

func (f *Field) has(seat int) bool { return seat >= 0 && seat < len(f.Players) }

// sit gives this player's own round its seat.
func (f *Field) sit(name proto.Name, round *Round) {
	if seat := f.Seat(name); f.has(seat) {
		f.Own, f.ring, f.Players[seat].round, round.field = seat, round.Ring(), round, f
	}
}

// hear takes what the lobby says of the game.
func (f *Field) hear(message proto.Message) {
	f.Revision++
	switch m := message.(type) {
	case proto.Tracks:
		for _, chunk := range m {
			if f.has(chunk.Seat) {
				f.Players[chunk.Seat].play(chunk)
			}
		}
	case proto.Boards:
		for _, board := range m {
			f.setBoard(board.Name, board.Board)
		}
	case proto.Out:
		if f.has(m.Seat) && (f.has(m.By) || m.By == proto.Nobody) {
			f.markOut(m.Seat)
			f.Players[m.Seat].KnockedOutBy, f.Players[m.Seat].Failure = m.By, m.Failure
		}
	case proto.Placed:
		f.place(m)
	}
}

func (f *Field) place(placed proto.Placed) {
	if !f.has(placed.Seat) {
		return
	}
	f.Players[placed.Seat].Place, f.Players[placed.Seat].Won = placed.Place, placed.Won
	if !placed.Won {
		f.markOut(placed.Seat)
	}
}

// followRing takes in what only the player's own links tell.
func (f *Field) followRing() {
	if f.ring == nil {
		return
	}
	for _, side := range [...]*ring.Neighbour{f.ring.Starboard(), f.ring.Larboard()} {
		if side.Linked {
			f.setBoard(side.Name, side.Board)
		}
	}
	for name, out := range f.ring.Players() {
		if out {
			f.markOut(f.Seat(name))
		}
	}
}

func (f *Field) setBoard(name proto.Name, wire proto.Board) {
	seat := f.Seat(name)
	if !f.has(seat) || f.Players[seat].Game() != nil {
		return
	}
	if board := wireboard.Decode(wire); board != f.Players[seat].board {
		f.Players[seat].board = board
		f.Revision++
	}
}

func (f *Field) markOut(seat int) {
	if f.has(seat) && !f.Players[seat].Out {
		f.Players[seat].Out, f.KnockOuts = true, append(f.KnockOuts, seat)
		f.Revision++
	}
}
