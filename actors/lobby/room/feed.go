package room

import (
	"slices"
	"time"

	"github.com/lolgrid/lolgrid/actors/internal/wireboard"
	"github.com/lolgrid/lolgrid/proto"
)

// How long a chunk waits for others, so that n tracks cost each follower one message.
// With the time to deliver and draw a batch, screens are at most 50 and 250 ms behind.
const (
	fastInterval = 35 * time.Millisecond // in a duel, and for those who do not play
	slowInterval = 225 * time.Millisecond

	// watcherCost stretches both in a room with very many watchers.
	watcherCost = 250 * time.Microsecond
)

// maxWaitingChunks keeps a batch within one message, and well within a link's outbox.
const maxWaitingChunks = proto.MaxRows / 2

// feed is what a game has for those who follow it.
type feed struct {
	chunks         proto.Tracks // since the last flush; each member has been sent a first part
	fastAt, slowAt time.Duration
	nextFast       time.Duration   // the earliest fast batch; a chunk that comes later goes at once
	verdicts       []proto.Message // every Out and Placed so far
}

// broadcaster shows the game to the room: as tracks at level 2, and otherwise as boards.
type broadcaster struct{ *state }

// deal makes a level 2 member follow the game from its start.
func (b broadcaster) deal(m *member, seats []proto.DealtSeat) {
	g := b.game
	m.following, m.chunksSent = g, len(g.feed.chunks)
	stored := b.config.KeepsRatings && g.storable() && m.entry != nil && m.hasAccount()
	b.send(m, proto.Deal{ID: string(g.id), Refereed: g.refereed, Stored: stored, Seats: seats})
}

// dealAll tells the room of a game that is about to start. A bot hears only of its own games.
func (b broadcaster) dealAll() {
	seats := b.dealtSeats()
	for m := range b.members.connected() {
		if m.Level >= 2 && (m.IsPerson() || m.playing()) {
			b.deal(m, seats)
		}
	}
}

func (b broadcaster) dealtSeats() []proto.DealtSeat {
	seats := make([]proto.DealtSeat, len(b.game.entries))
	for i, e := range b.game.entries {
		seats[i] = proto.DealtSeat{Name: e.Name, Kind: e.Kind, Team: e.team}
		if e.tracked() {
			seats[i].Setup, _ = e.setup.MarshalBinary() // The referee has accepted it.
		}
	}
	return seats
}

// catchUp gives a member the running game as it stands.
func (b broadcaster) catchUp(m *member) {
	g := b.game
	if m.Level >= 2 && m.IsPerson() && m.following != g {
		b.deal(m, b.dealtSeats())
		var snapshots proto.Tracks
		for _, e := range g.entries {
			if snapshot, err := g.tracks.Snapshot(e.seat); err == nil && e.tracked() {
				snapshots = append(snapshots, proto.SeatChunk{Seat: e.seat, Snapshot: true, Data: snapshot})
			}
		}
		b.send(m, snapshots)
		b.send(m, g.feed.verdicts...)
	}
	if m.Level == 1 {
		b.refreshBoards()
	}
	b.sendBoards(m, func(*entry) bool { return true })
}

func (b broadcaster) addChunk(e *entry, chunk []byte) {
	f := &b.game.feed
	f.chunks = append(f.chunks, proto.SeatChunk{Seat: e.seat, Data: chunk})
	if f.slowAt == proto.Never {
		f.slowAt = b.after(slowInterval)
	}
	if f.fastAt == proto.Never && (b.duel() || b.members.anyConnected((*member).onlooker)) {
		f.fastAt = max(f.nextFast, b.now)
	}
	if len(f.chunks) >= maxWaitingChunks {
		b.flush()
	}
	if b.members.level1 > 0 {
		b.scheduleBoards()
	}
}

func (b broadcaster) after(interval time.Duration) time.Duration {
	interval = max(interval, time.Duration(b.members.watchers.Len())*watcherCost)
	return b.now + time.Duration(float64(interval)*b.slowdown)
}

func (b broadcaster) duel() bool {
	return count(b.game.entries, func(e *entry) bool { return e.playing }) <= 2
}

// addVerdict sends an Out or a Placed, after the moves that led to it.
func (b broadcaster) addVerdict(verdict proto.Message) {
	b.flush()
	b.game.feed.verdicts = append(b.game.feed.verdicts, verdict)
	for m := range b.members.connected() {
		if m.following == b.game {
			b.send(m, verdict)
		}
	}
}

func (b broadcaster) step() {
	switch f := &b.game.feed; {
	case b.now >= f.slowAt:
		b.flush()
	case b.now >= f.fastAt:
		f.fastAt, f.nextFast = proto.Never, b.after(fastInterval)
		duel := b.duel()
		for m := range b.members.connected() {
			if duel || m.onlooker() {
				b.sendChunks(m)
			}
		}
	}
	if b.now >= b.unsent.boardsAt {
		b.sendFreshBoards()
	}
}

func (b broadcaster) flush() {
	f := &b.game.feed
	if len(f.chunks) == 0 {
		return
	}
	for m := range b.members.connected() {
		b.sendChunks(m)
		m.chunksSent = 0
	}
	f.chunks, f.fastAt, f.slowAt = nil, proto.Never, proto.Never
}

func (b broadcaster) sendChunks(m *member) {
	if m.following != b.game || !m.IsPerson() {
		return
	}
	chunks := b.game.feed.chunks[m.chunksSent:]
	m.chunksSent += len(chunks)
	if slices.ContainsFunc(chunks, func(c proto.SeatChunk) bool { return !m.playing() || c.Seat != m.entry.seat }) {
		b.send(m, chunks)
	}
}

// takeBoard takes the board of a player who sends no track: their own, or one that a
// neighbour passes on for a 2011 client.
func (b broadcaster) takeBoard(m *member, board proto.PlayerBoard) {
	if !m.playing() {
		return
	}
	if e := b.game.entryNamed(board.Name); e != nil && (e.Level == 0 || e == m.entry && !e.tracked()) {
		e.board, e.fresh = board.Board, true
		b.scheduleBoards()
	}
}

func (b broadcaster) scheduleBoards() {
	b.unsent.boardsAt = min(b.unsent.boardsAt, b.after(proto.BoardInterval))
}

func (b broadcaster) sendFreshBoards() {
	b.unsent.boardsAt = proto.Never
	if b.game.running() {
		b.refreshBoards()
	}
	for m := range b.members.connected() {
		b.sendBoards(m, func(e *entry) bool { return e.fresh })
	}
	for _, e := range b.game.entries {
		e.fresh = false
	}
}

// refreshBoards reads the boards off the tracks.
func (b broadcaster) refreshBoards() {
	for _, e := range b.game.entries {
		if !e.tracked() {
			continue
		}
		if board := wireboard.Encode(b.game.tracks.Game(e.seat).Board()); board != e.board {
			e.board, e.fresh = board, true
		}
	}
}

// sendBoards sends those of the wanted boards that the member cannot get from tracks.
func (b broadcaster) sendBoards(m *member, wanted func(*entry) bool) {
	if m.Kind != proto.Person || m.Level < 2 && m.playing() {
		return
	}
	var boards proto.Boards
	for _, e := range b.game.entries {
		if wanted(e) && (m.Level < 2 || !e.tracked()) {
			boards = append(boards, proto.PlayerBoard{Name: e.Name, Board: e.board})
		}
	}
	if len(boards) > 0 {
		b.send(m, boards)
	}
}
