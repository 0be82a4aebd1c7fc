package replay

import (
	"encoding/binary"
	"fmt"
	"strings"
	"time"

	"github.com/lolgrid/lolgrid/engine"
)

// Limits far above real play, which bound the memory and time that any file can cost.
const (
	maxInputs   = 1_000_000 // over a day at ten keys a second
	maxLength   = 7 * 24 * time.Hour
	maxPenalty  = 1 << 16
	maxNameSize = 255
)

// A body is a head, the name, and then one varint for each input: the milliseconds
// since the input before, above four bits of code. The code is an action, or
// penaltyCode with the lines in a second varint. Most inputs take two bytes.
const (
	codeBits    = 4
	penaltyCode = 1<<codeBits - 1
)

type head struct {
	Mode      engine.Mode
	PieceSeed int64
	HoleSeed  uint64
	Played    int64  // Unix milliseconds
	Length    uint32 // milliseconds
	Won       bool
	NameSize  uint8
}

var (
	errTooManyInputs = fmt.Errorf("%w: it has over %d inputs", errTooLarge, maxInputs)
	errTooLong       = fmt.Errorf("%w: it lasts over a week", errTooLarge)
	errIncomplete    = fmt.Errorf("%w: part of it cannot be decoded", errInvalid)
)

// check says why a replay cannot be stored or played, if it cannot.
func (r *Replay) check() error {
	switch {
	case !r.Setup.Mode.Valid():
		return fmt.Errorf("%w: there is no %v", errInvalid, r.Setup.Mode)
	case len(r.Inputs) > maxInputs:
		return errTooManyInputs
	case r.Length > maxLength:
		return errTooLong
	case r.Length < 0:
		return fmt.Errorf("%w: it ends before it starts", errInvalid)
	}
	var last time.Duration
	for i, in := range r.Inputs {
		switch {
		case in.At > maxLength:
			return errTooLong
		case in.At < last || in.At%time.Millisecond != 0:
			return fmt.Errorf("%w: input %d has an impossible time", errInvalid, i+1)
		case in.Action > engine.Hold || in.Penalty < 0 || in.Penalty > maxPenalty:
			return fmt.Errorf("%w: input %d is neither a key nor a penalty", errInvalid, i+1)
		}
		last = in.At
	}
	return nil
}

func (r *Replay) encode() []byte {
	name := strings.ToValidUTF8(r.Name[:min(len(r.Name), maxNameSize)], "")
	body, _ := binary.Append(nil, binary.BigEndian, head{ // cannot fail: a head has a fixed size
		Mode:      r.Setup.Mode,
		PieceSeed: int64(r.Setup.PieceSeed),
		HoleSeed:  r.Setup.HoleSeed,
		Played:    r.Played.UnixMilli(),
		Length:    uint32(r.Length.Milliseconds()),
		Won:       r.Won,
		NameSize:  uint8(len(name)),
	})
	body = append(body, name...)
	var last time.Duration
	for _, in := range r.Inputs {
		wait := uint64((in.At - last).Milliseconds()) << codeBits
		if in.Penalty > 0 {
			body = binary.AppendUvarint(body, wait|penaltyCode)
			body = binary.AppendUvarint(body, uint64(in.Penalty))
		} else {
			body = binary.AppendUvarint(body, wait|uint64(in.Action))
		}
		last = in.At
	}
	return body
}

func decode(body []byte) (*Replay, error) {
	var h head
	size, err := binary.Decode(body, binary.BigEndian, &h)
	nameEnd := size + int(h.NameSize)
	if err != nil || nameEnd > len(body) {
		return nil, errIncomplete
	}
	r := &Replay{
		Setup:  engine.Setup{Mode: h.Mode, PieceSeed: int(h.PieceSeed), HoleSeed: h.HoleSeed},
		Name:   string(body[size:nameEnd]),
		Played: time.UnixMilli(h.Played),
		Won:    h.Won,
		Length: time.Duration(h.Length) * time.Millisecond,
	}
	if r.Inputs, err = decodeInputs(body[nameEnd:]); err != nil {
		return nil, err
	}
	if err := r.check(); err != nil {
		return nil, err
	}
	return r, nil
}

func decodeInputs(data []byte) ([]Input, error) {
	var inputs []Input
	var at time.Duration
	for len(data) > 0 {
		word, size := binary.Uvarint(data)
		switch {
		case size <= 0:
			return nil, errIncomplete
		case word>>codeBits > uint64((maxLength - at).Milliseconds()):
			return nil, errTooLong
		case len(inputs) == maxInputs:
			return nil, errTooManyInputs
		}
		data = data[size:]
		at += time.Duration(word>>codeBits) * time.Millisecond
		in := Input{At: at, Action: engine.Action(word & penaltyCode)}
		if in.Action == penaltyCode {
			lines, size := binary.Uvarint(data)
			if size <= 0 || lines == 0 || lines > maxPenalty {
				return nil, errIncomplete
			}
			data, in = data[size:], Input{At: at, Penalty: int(lines)}
		}
		inputs = append(inputs, in)
	}
	return inputs, nil
}
