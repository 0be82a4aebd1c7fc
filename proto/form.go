// Package proto is lolspeak: every lobby and ring message as a typed value,
// its framing, and the events and effects that a protocol state machine exchanges
// with whoever owns the sockets.
package proto

import (
	"bytes"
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

// fields hands out a line's values in order, and remembers a bad one.
type fields struct {
	values [][]byte // valid until the next line is read
	extra  []byte   // the columns after those of the form, each with its leading tab
	next   int
	err    error
}

// match splits line into the fields of a form. The last field takes the rest of the line.
func (f *fields) match(shape form, line []byte) bool {
	*f = fields{values: f.values[:0]}
	text, rest, open := strings.Cut(string(shape), slot)
	line, ok := bytes.CutPrefix(line, []byte(text))
	for open && ok {
		var value []byte
		text, rest, open = strings.Cut(rest, slot)
		if open {
			value, line, ok = bytes.Cut(line, []byte(text))
		} else {
			value, ok = bytes.CutSuffix(line, []byte(text))
		}
		f.values = append(f.values, value)
	}
	return ok && (len(f.values) > 0 || len(line) == 0)
}

// matchExtensible is match for the extensions, whose lines may end in further columns.
func (f *fields) matchExtensible(shape form, line []byte) bool {
	end, tabsToGo := 0, strings.Count(string(shape), "\t")
	for column := range bytes.SplitSeq(line, []byte("\t")) {
		end += len(column)
		if tabsToGo <= 0 && f.match(shape, line[:end]) {
			f.extra = line[end:]
			return true
		}
		tabsToGo--
		end++
	}
	return false
}

// more reports whether at least count further columns follow, and makes them the next fields.
func (f *fields) more(count int) bool {
	if bytes.Count(f.extra, []byte("\t")) < count {
		return false
	}
	for column := range bytes.SplitSeq(f.extra[1:], []byte("\t")) {
		f.values = append(f.values, column)
	}
	return true
}

// appendColumns adds further columns to the line that b ends in.
func appendColumns(b []byte, columns ...string) []byte {
	b = b[:len(b)-1]
	for _, column := range columns {
		b = append(append(b, '\t'), column...)
	}
	return append(b, '\n')
}

func (f *fields) raw() []byte {
	f.next++
	return f.values[f.next-1]
}

func (f *fields) text() string { return string(f.raw()) }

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

func (f *fields) signed() int {
	n, err := strconv.ParseInt(f.text(), 10, 32)
	f.require(err == nil)
	return int(n)
}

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
	value := f.raw()
	at := slices.IndexFunc(choices, func(choice T) bool { return string(choice) == string(value) })
	f.require(at >= 0)
	return choices[max(at, 0)]
}

// anyWord reads a field to which a later level may add words.
func anyWord[T ~string](f *fields) T { return T(Clean(f.text())) }

func flag(on bool) string {
	if on {
		return "1"
	}
	return "0"
}
