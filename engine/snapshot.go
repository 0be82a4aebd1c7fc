package engine

import (
	"encoding/binary"
	"errors"
	"slices"
	"time"
)

// storedGame is the start of a game's binary form, big-endian.
// The queued penalties follow, and then the game's [Position].
type storedGame struct {
	Mode     Mode
	State    State
	Kind     Cell
	X, Y     int8
	Facing   uint8
	LastMove LastMove
	Resting  bool
	Lowest   int8
	Queued   uint8

	Now, PullAt, LockAt time.Duration
	Holes               [pcgSize]byte
	Counters            [16]int32
	Shades              [Width]uint32 // which a Position leaves out
}

type storedPenalty struct {
	Lines  int32
	WaitMS int32 // from the game's time until it may land
}

var (
	errSnapshot    = errors.New("the snapshot is not of a game that can be reached")
	errZenSnapshot = errors.New("a zen game has no snapshot, only a position")
)

// counters lists the fields of a game that are stored as numbers of 0 or more.
func counters(g *Game) [16]*int {
	s := &g.stats
	return [...]*int{
		&s.Pieces, &s.Lines, &s.Sent, &s.Combo, &s.Received, &s.Cancelled, &s.Landed, &s.Dug, &s.Score,
		&g.keys, &g.spawns, &g.fall.resets, &g.handicap.percent, &g.handicap.credit, &g.cheese.dealt, &g.cheese.hole,
	}
}

// AppendBinary appends a snapshot of under 700 bytes, from which a watcher can
// follow a running game. It is exact if the inputs came on whole milliseconds.
func (g *Game) AppendBinary(data []byte) ([]byte, error) {
	if g.rules.Zen {
		return nil, errZenSnapshot
	}
	s := storedGame{
		Mode: g.mode, State: g.state,
		Kind: g.piece.Kind, X: g.piece.x, Y: g.piece.y, Facing: g.piece.facing, LastMove: g.lastMove,
		Resting: g.fall.resting, Lowest: int8(g.fall.lowest), Queued: uint8(g.queue.size),
		Now: g.now, PullAt: g.fall.pullAt, LockAt: g.fall.lockAt, Holes: marshalPCG(g.holes), Shades: g.field.shades(),
	}
	for i, counter := range counters(g) {
		s.Counters[i] = int32(*counter)
	}
	data = appendFixed(data, s)
	for _, p := range g.queue.entries[:g.queue.size] {
		data = appendFixed(data, storedPenalty{int32(p.lines), int32((p.readyAt - g.now).Milliseconds())})
	}
	return append(data, g.Position().data...), nil
}

// UnmarshalBinary reads what AppendBinary wrote. It refuses a game that would be unsafe to play on.
func (g *Game) UnmarshalBinary(data []byte) error {
	var s storedGame
	size, err := binary.Decode(data, binary.BigEndian, &s)
	if err != nil || !s.valid() {
		return errSnapshot
	}
	penalties := make([]storedPenalty, s.Queued)
	queueSize, err := binary.Decode(data[size:], binary.BigEndian, penalties)
	if err != nil || slices.ContainsFunc(penalties, func(p storedPenalty) bool { return p.Lines <= 0 }) {
		return errSnapshot
	}
	_, start, err := Position{string(data[size+queueSize:])}.decode()
	if err != nil {
		return errSnapshot
	}

	read := Game{
		mode: s.Mode, rules: s.Mode.Rules(), state: s.State, now: s.Now, layout: start,
		piece: s.piece(), lastMove: s.LastMove, gravity: true,
		fall: fall{pullAt: s.PullAt, lockAt: s.LockAt, resting: s.Resting, lowest: int(s.Lowest)},
	}
	read.field.shade(s.Shades)
	for i, counter := range counters(&read) {
		*counter = int(s.Counters[i])
	}
	for _, p := range penalties {
		read.queue.push(penalty{int(p.Lines), s.Now + time.Duration(p.WaitMS)*time.Millisecond})
	}
	if read.holes.UnmarshalBinary(s.Holes[:]) != nil || !playable(&read) {
		return errSnapshot
	}
	*g = read
	return nil
}

func (s *storedGame) piece() Piece { return Piece{Kind: s.Kind, x: s.X, y: s.Y, facing: s.Facing} }

func (s *storedGame) valid() bool {
	const latest = Never / 2 // leaves room to add delays
	var empty Stack
	return s.Mode.Valid() && !s.Mode.Rules().Zen && s.State <= Finished && s.LastMove <= TurnedByLastKick &&
		s.Kind.isPiece() && s.piece() == PieceAt(s.Kind, int(s.Facing), s.piece().Box()) &&
		s.Y >= -Height && empty.Fits(s.piece()) &&
		s.Queued <= maxQueued && slices.Min(s.Counters[:]) >= 0 &&
		min(s.Now, s.PullAt, s.LockAt) >= 0 && max(s.Now, s.PullAt, s.LockAt) <= latest
}

// playable reports whether the fields of a game agree as far as further play depends on it.
func playable(g *Game) bool {
	if g.state != Playing {
		return true
	}
	return g.stack.Fits(g.piece) && g.fall.resting == (g.stack.gap(g.piece) == 0) &&
		g.fall.resets <= maxResets && g.Deadline() > g.now &&
		g.handicap.percent <= MaxHandicap && g.handicap.credit < 100 && g.cheese.hole < Width
}
