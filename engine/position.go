package engine

import (
	"encoding/binary"
	"errors"
	"math"
	"slices"
)

// Position is a moment of a game that a zen game can start from: the cells, the
// pieces in play and to come, and the chain. Queued penalties are left behind.
// The zero value is no position; any other is valid.
type Position struct {
	data string // a storedPosition, and then the rows in use from the floor up, two cells to a byte
}

// storedPosition is the start of a position's binary form, big-endian.
type storedPosition struct {
	Current, Held                 Cell
	HoldUsed, BackToBack, Gravity bool
	Combo                         uint8
	Lines                         uint32

	Next      [Previews]Cell
	Generator uint16
	UseBag    bool
	Shuffle   [pcgSize]byte
	Bag       [kinds]Cell
	Left      uint8
}

const storedRowSize = Width / 2

var errPosition = errors.New("the start position is not one that a game can reach")

// Position returns the game as it stands, with the falling piece back at the top.
func (g *Game) Position() Position {
	d := &g.dealer
	data := appendFixed(nil, storedPosition{
		Current: g.current, Held: g.held, HoldUsed: g.holdUsed,
		BackToBack: g.backToBack, Gravity: g.rules.Zen && g.gravity,
		Combo: uint8(min(g.stats.Combo, math.MaxUint8)),
		Lines: uint32(min(int64(g.earlierLines)+int64(g.stats.Lines), math.MaxInt32)),

		Next: d.next, Generator: uint16(d.generator), UseBag: d.useBag,
		Shuffle: marshalPCG(d.shuffle), Bag: d.bag, Left: uint8(d.left),
	})
	for _, row := range slices.Backward(g.field[len(g.field)-g.stack.Height():]) {
		for pair := range slices.Chunk(row[:], 2) {
			data = append(data, byte(pair[0].Unshaded()<<4|pair[1].Unshaded()))
		}
	}
	return Position{string(data)}
}

// Lines returns the lines cleared up to the position, in all the games that led to it.
func (p Position) Lines() int {
	stored, _, _ := p.decode()
	return int(stored.Lines)
}

// decode returns the position's layout, and the stored fields that are not part of one.
func (p Position) decode() (storedPosition, layout, error) {
	var s storedPosition
	size, err := binary.Decode([]byte(p.data), binary.BigEndian, &s)
	if err != nil || !s.valid() {
		return s, layout{}, errPosition
	}
	l := layout{
		dealer:  dealer{next: s.Next, generator: int(s.Generator), useBag: s.UseBag, bag: s.Bag, left: int(s.Left)},
		current: s.Current, held: s.Held, holdUsed: s.HoldUsed,
		backToBack: s.BackToBack, stats: Stats{Combo: int(s.Combo)},
	}
	if l.dealer.shuffle.UnmarshalBinary(s.Shuffle[:]) != nil || !l.field.decode([]byte(p.data[size:])) {
		return s, layout{}, errPosition
	}
	l.stack = stackOf(l.field[:])
	return s, l, nil
}

func (s *storedPosition) valid() bool {
	if int(s.Left) > kinds || s.Generator == 0 || s.Generator >= modulus || s.Held > O || s.Lines > math.MaxInt32 {
		return false
	}
	pieces := slices.Concat([]Cell{s.Current}, s.Next[:], s.Bag[:s.Left])
	return !slices.ContainsFunc(pieces, func(c Cell) bool { return !c.isPiece() })
}

// decode fills an empty field, and reports whether the data holds whole rows, none of them full.
func (f *field) decode(data []byte) bool {
	if len(data)%storedRowSize != 0 || len(data) > len(f)*storedRowSize {
		return false
	}
	for i, pair := range data {
		row, x := &f[len(f)-1-i/storedRowSize], i%storedRowSize*2
		row[x], row[x+1] = Cell(pair>>4), Cell(pair&0xf)
	}
	return !slices.ContainsFunc(f[:], func(row [Width]Cell) bool {
		return slices.Min(row[:]) != Empty || slices.Max(row[:]) > Penalty
	})
}
