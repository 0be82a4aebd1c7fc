package proto

import (
	"errors"
	"fmt"
	"net/netip"
	"strconv"
	"strings"
)

// Hello opens a link to starboard.
type Hello struct{ Name Name }

const helloForm form = "HOHAI!!! I IZ {}"

func (m Hello) Append(b []byte) []byte { return helloForm.append(b, string(m.Name)) }

func readHello(f *fields) Message { return Hello{f.name()} }

// Greeting answers a Hello.
type Greeting struct{ Name Name }

const greetingForm form = "GRT! ME WUZ WAITIN 4 U TO PLAY WIF!! MAH NAYMZ {}"

func (m Greeting) Append(b []byte) []byte { return greetingForm.append(b, string(m.Name)) }

func readGreeting(f *fields) Message { return Greeting{f.name()} }

// The size of a board.
const (
	BoardWidth  = 10
	BoardHeight = 20
)

// Board is a player's locked cells, top row first. A cell is an index into
// Letters, so the zero Board is empty.
type Board [BoardHeight][BoardWidth]uint8

// Letters spells the cells: empty, the seven pieces, and a penalty brick.
const Letters = ".iszjltop"

const emptyRow = ".........."

var cellOf = func() (cells [256]uint8) {
	for cell := range len(Letters) {
		cells[Letters[cell]] = uint8(cell)
	}
	return cells
}()

const boardForm form = "MAH BORD LOOKZ LIEK DIS"

var errBoard = errors.New("a board must be 20 rows of 10 letters out of " + Letters)

func (m Board) Append(b []byte) []byte {
	b = boardForm.append(b)
	for y := range m {
		b = append(m.appendRow(b, y), '\n')
	}
	return append(b, '\n')
}

func (m *Board) appendRow(b []byte, y int) []byte {
	if m[y] == [BoardWidth]uint8{} {
		return append(b, emptyRow...)
	}
	for _, cell := range m[y] {
		b = append(b, Letters[cell])
	}
	return b
}

// setRow fills an empty row, and reports whether the letters spell one.
func (m *Board) setRow(y int, row []byte) bool {
	if len(row) != BoardWidth {
		return false
	}
	if string(row) == emptyRow {
		return true
	}
	for x, letter := range row {
		if m[y][x] = cellOf[letter]; Letters[m[y][x]] != letter {
			return false
		}
	}
	return true
}

func (r *Reader) board(*fields) (Message, error) {
	var board Board
	for y := 0; ; y++ {
		row, err := r.line()
		switch {
		case err != nil:
			return nil, err
		case y == BoardHeight && endsRows(row):
			return board, nil
		case y == BoardHeight || !board.setRow(y, row):
			return nil, errBoard
		}
	}
}

// Penalty attacks starboard with so many lines.
type Penalty int

// MaxPenalty is the most lines that one Penalty may carry.
const MaxPenalty = 999

const penaltyForm form = "YO DAWG, I HEARD U LIEK PENALTIEZ! HERE IZ {} ONES 4 U!1!"

func (m Penalty) Append(b []byte) []byte { return penaltyForm.append(b, strconv.Itoa(int(m))) }

func (*Reader) penalty(f *fields) (Message, error) {
	lines := f.number(MaxPenalty)
	if f.err != nil {
		return nil, fmt.Errorf("a penalty must be 0 to %d lines", MaxPenalty)
	}
	return Penalty(lines), nil
}

// Side is a direction around the ring.
type Side string

// A player dials and attacks starboard, and is called by larboard.
const (
	Starboard Side = "STARBOARD"
	Larboard  Side = "LARBOARD"
)

// Lost leaves the ring, and names who is now on that side of the listener.
type Lost struct {
	Side Side
	Heir netip.AddrPort
}

const (
	lostHead form = "I LOST TEH GAME, ALL YUR {} ARE BELONG TO {}"
	lostForm      = lostHead + " NAO"
)

func (m Lost) Append(b []byte) []byte { return lostForm.append(b, string(m.Side), m.Heir.String()) }

func readLost(f *fields) Message { return Lost{word(f, Starboard, Larboard), f.address()} }

// wrappedLost reads a Lost whose NAO stands alone on the next line.
func (r *Reader) wrappedLost(f *fields) (Message, error) {
	lost := readLost(f)
	if f.err != nil {
		return nil, f.err
	}
	next, err := r.line()
	if err == nil && strings.TrimSuffix(string(next), ".") != "NAO" {
		err = errors.New("an I LOST must end in NAO")
	}
	return lost, err
}
