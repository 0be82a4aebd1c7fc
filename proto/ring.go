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

// Lost says that the sender is out, and names the receiver's new neighbour on that side.
type Lost struct {
	Side      Side
	Successor netip.AddrPort
}

const (
	lostHead form = "I LOST TEH GAME, ALL YUR {} ARE BELONG TO {}"
	lostForm      = lostHead + " NAO"
)

func (m Lost) Append(b []byte) []byte {
	return lostForm.append(b, string(m.Side), m.Successor.String())
}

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
