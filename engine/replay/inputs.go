package replay

import (
	"encoding/binary"
	"time"

	"github.com/lolgrid/lolgrid/engine"
)

// inputFormat is a way to write inputs. Each is one varint: the milliseconds since
// the input before, above some bits of code. The code is an action, or all ones
// for a penalty, whose lines follow in a second varint. Most inputs take two bytes.
type inputFormat struct {
	codeBits  int
	hasSender bool // a penalty ends with a signed byte: the seat that sent it
}

var (
	inputsV1 = inputFormat{codeBits: 4}
	inputsV2 = inputFormat{codeBits: 5, hasSender: true}
)

func (f inputFormat) penaltyCode() uint64 { return 1<<f.codeBits - 1 }

// decode appends the inputs in data, of which there may be up to limit.
func (f inputFormat) decode(inputs []Input, data []byte, limit int) ([]Input, error) {
	var at time.Duration
	for r := (reader{data: data}); len(r.data) > 0; limit-- {
		word := r.uvarint()
		wait, code := word>>f.codeBits, word&f.penaltyCode()
		switch {
		case wait > uint64((maxLength - at).Milliseconds()):
			return nil, errTooLong
		case limit == 0:
			return nil, errTooManyInputs
		}
		at += time.Duration(wait) * time.Millisecond
		in := Input{At: at, Action: engine.Action(code)}
		if code == f.penaltyCode() {
			in = f.decodePenalty(&r, at)
		}
		if r.failed {
			return nil, errIncomplete
		}
		inputs = append(inputs, in)
	}
	return inputs, nil
}

func (f inputFormat) decodePenalty(r *reader, at time.Duration) Input {
	lines := r.uvarint()
	if lines == 0 || lines > maxPenalty {
		r.failed = true
	}
	in := Input{At: at, Penalty: int(lines), From: Nobody}
	if f.hasSender {
		in.From = int(int8(r.take(1)[0]))
	}
	return in
}

// Log holds inputs in about two bytes each, a sixteenth of what a slice takes.
// The zero value is empty.
type Log struct {
	data  []byte
	count int
	last  time.Duration
}

// Append adds inputs, which must be valid and no older than those before.
func (l *Log) Append(inputs ...Input) {
	for _, in := range inputs {
		wait := uint64((in.At - l.last).Milliseconds()) << inputsV2.codeBits
		if in.Penalty > 0 {
			l.data = binary.AppendUvarint(l.data, wait|inputsV2.penaltyCode())
			l.data = binary.AppendUvarint(l.data, uint64(in.Penalty))
			l.data = append(l.data, byte(in.From))
		} else {
			l.data = binary.AppendUvarint(l.data, wait|uint64(in.Action))
		}
		l.last = in.At
	}
	l.count += len(inputs)
}

// Len returns the number of inputs.
func (l *Log) Len() int { return l.count }

// Inputs returns all the inputs.
func (l *Log) Inputs() []Input {
	inputs, _ := inputsV2.decode(make([]Input, 0, l.count), l.data, l.count) // cannot fail: Append wrote the data
	return inputs
}

func appendInputs(data []byte, inputs []Input) []byte {
	log := Log{data: data}
	log.Append(inputs...)
	return log.data
}
