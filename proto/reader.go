package proto

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
)

// What a Reader takes before it gives up on the connection.
const (
	MaxLine  = 1024 // bytes, without the line's end
	MaxRows  = 256  // in one list
	maxCount = 1e9
)

var (
	errLongLine = fmt.Errorf("a line is longer than %d bytes", MaxLine)
	errLongList = fmt.Errorf("a list is longer than %d rows", MaxRows)
	errBadRow   = errors.New("a list has a row that makes no sense")
)

// Reader reads one speaker's messages from a stream.
type Reader struct {
	in      *bufio.Reader
	grammar *grammar
}

// NewReader reads what from says on in.
func NewReader(in io.Reader, from Speaker) *Reader {
	return &Reader{bufio.NewReaderSize(in, MaxLine+len("\r\n")), &grammars[from]}
}

// Read returns the next message. A line that is none comes back as Unknown;
// after an error the stream is of no further use.
func (r *Reader) Read() (Message, error) {
	raw, err := r.line()
	if err != nil {
		return nil, err
	}
	line := string(raw)
	m, err := r.parse(line)
	if errors.Is(err, errField) {
		return Unknown{line}, nil
	}
	return m, err
}

func (r *Reader) parse(line string) (Message, error) {
	for _, rule := range r.grammar.verbatim {
		if values, ok := rule.form.match(line); ok {
			return rule.read(r, values)
		}
	}
	line = strings.TrimSuffix(line, ".")
	if slices.Contains(r.grammar.phrases, Phrase(line)) {
		return Phrase(line), nil
	}
	for _, rule := range r.grammar.rules {
		if values, ok := rule.form.match(line); ok {
			return rule.read(r, values)
		}
	}
	return nil, errField
}

// line returns the next whole line, valid until the next call.
func (r *Reader) line() ([]byte, error) {
	line, err := r.in.ReadSlice('\n')
	line = bytes.TrimSuffix(bytes.TrimSuffix(line, []byte("\n")), []byte("\r"))
	if len(line) > MaxLine {
		return nil, errLongLine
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
		values, ok := f.match(string(line))
		if ok {
			rows = append(rows, read(values))
		}
		if !ok || values.err != nil {
			return nil, errBadRow
		}
	}
}
