// Package proto is lolspeak: every lobby and ring message as a typed value,
// its framing, and the events and effects that the state machines below this
// package exchange with whoever owns the sockets.
package proto

import (
	"errors"
	"net/netip"
	"slices"
	"strconv"
	"strings"
)

// Message is one thing said on a connection: a line, or a line and its rows.
type Message interface {
	// Append adds the message's wire form to b.
	Append(b []byte) []byte
}

// errField marks a line that has a message's form but a field that makes no sense.
var errField = errors.New("bad field")

// A form is the text of a line, with {} for each field. One form serves both
// writing and reading, so the two cannot drift apart.
type form string

const slot = "{}"

func (f form) append(b []byte, fields ...string) []byte {
	rest := string(f)
	for _, field := range fields {
		var text string
		text, rest, _ = strings.Cut(rest, slot)
		b = append(append(b, text...), field...)
	}
	return append(append(b, rest...), '\n')
}

// match splits line into the form's fields. The last field is the greedy one.
func (f form) match(line string) (*fields, bool) {
	text, rest, open := strings.Cut(string(f), slot)
	line, ok := strings.CutPrefix(line, text)
	if !ok {
		return nil, false
	}
	found := new(fields)
	for open && ok {
		var value string
		if text, rest, open = strings.Cut(rest, slot); open {
			value, line, ok = strings.Cut(line, text)
		} else {
			value, ok = strings.CutSuffix(line, text)
		}
		found.values = append(found.values, value)
	}
	return found, ok && (len(found.values) > 0 || line == "")
}

// fields hands out a line's values in order, and remembers a bad one.
type fields struct {
	values []string
	err    error
}

func (f *fields) text() string {
	value := f.values[0]
	f.values = f.values[1:]
	return value
}

func (f *fields) require(ok bool) {
	if !ok {
		f.err = errField
	}
}

func (f *fields) name() Name { return Name(f.text()) }

func (f *fields) number(most int) int {
	n, err := strconv.ParseUint(f.text(), 10, 31)
	f.require(err == nil && int(n) <= most)
	return int(n)
}

func (f *fields) count() int { return f.number(maxCount) }

func (f *fields) flag() bool { return f.number(1) == 1 }

func (f *fields) port() uint16 {
	port, err := strconv.ParseUint(f.text(), 10, 16)
	f.require(err == nil && port > 0)
	return uint16(port)
}

func (f *fields) address() netip.AddrPort {
	address, err := netip.ParseAddrPort(f.text())
	f.require(err == nil)
	return netip.AddrPortFrom(address.Addr().Unmap(), address.Port())
}

// word reads a field that must be one of the choices.
func word[T ~string](f *fields, choices ...T) T {
	value := T(f.text())
	f.require(slices.Contains(choices, value))
	return value
}

func flag(on bool) string {
	if on {
		return "1"
	}
	return "0"
}
