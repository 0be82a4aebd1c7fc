package proto

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
)

// What a Reader takes before it gives up on the connection.
const (
	MaxLine  = 1024 // bytes, without the line's end
	MaxRows  = 256  // in one list
	maxCount = 1e9
)

// ErrLongLine ends a stream that has a line of over MaxLine bytes.
var ErrLongLine = fmt.Errorf("a line is longer than %d bytes", MaxLine)

var (
	errLongList = fmt.Errorf("a list is longer than %d rows", MaxRows)
	errBadRow   = errors.New("a list has a row that makes no sense")
)

// Reader reads one speaker's messages from a stream.
type Reader struct {
	lines   *bufio.Reader
	grammar *grammar
	fields  fields // of the latest line
}

// NewReader returns a reader of the messages that a speaker may send.
func NewReader(in io.Reader, from Speaker) *Reader {
	r := new(Reader)
	r.Reset(in, from)
	return r
}

// Reset turns a reader, or the zero Reader, to another stream.
func (r *Reader) Reset(in io.Reader, from Speaker) {
	if r.lines == nil {
		r.lines = bufio.NewReaderSize(nil, MaxLine+len("\r\n"))
	}
	r.lines.Reset(in)
	r.grammar = &grammars[from]
}

// Buffered returns how many bytes were taken from the stream beyond the last message.
func (r *Reader) Buffered() int { return r.lines.Buffered() }

// Read returns the next message. A line that is no message comes back as Unknown;
// after an error the stream is of no further use.
func (r *Reader) Read() (Message, error) {
	raw, err := r.line()
	if err != nil {
		return nil, err
	}
	trimmed := bytes.TrimSuffix(raw, []byte("."))
	for _, phrase := range r.grammar.phrases {
		if phrase.(Phrase) == Phrase(trimmed) {
			return phrase, nil
		}
	}
	m, err := r.parse(raw, trimmed)
	if errors.Is(err, errField) {
		return Unknown{string(raw)}, nil
	}
	return m, err
}

func (r *Reader) parse(line, trimmed []byte) (Message, error) {
	for _, rule := range r.grammar.verbatim {
		if r.fields.match(rule.form, line) {
			return rule.read(r, &r.fields)
		}
	}
	for _, rule := range r.grammar.rules {
		if r.fields.match(rule.form, trimmed) {
			return rule.read(r, &r.fields)
		}
	}
	for _, rule := range r.grammar.extensions {
		if r.fields.matchExtensible(rule.form, trimmed) {
			return rule.read(r, &r.fields)
		}
	}
	return nil, errField
}

// line returns the next whole line, valid until the next call. It drops a last line that
// has no line feed, since the stream was cut in it.
func (r *Reader) line() ([]byte, error) {
	line, err := r.lines.ReadSlice('\n')
	line = bytes.TrimSuffix(bytes.TrimSuffix(line, []byte("\n")), []byte("\r"))
	if len(line) > MaxLine {
		return nil, ErrLongLine
	}
	return line, err
}

func endsRows(line []byte) bool { return len(line) == 0 || string(line) == "." }

func readRows[Row any](r *Reader, f form, read func(*fields) Row) ([]Row, error) {
	var rows []Row
	for {
		line, err := r.line()
		if err != nil || endsRows(line) {
			return rows, err
		}
		if len(rows) == MaxRows {
			return nil, errLongList
		}
		ok := r.fields.matchExtensible(f, line)
		if ok {
			rows = append(rows, read(&r.fields))
		}
		if !ok || r.fields.err != nil {
			return nil, errBadRow
		}
	}
}
