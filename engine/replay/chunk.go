package replay

import (
	"encoding/binary"
	"errors"
	"time"
)

// A chunk of this many inputs is never larger than MaxChunkSize. That is 960 bytes
// as base64, which leaves room for the rest of a 1,024-byte line.
const (
	MaxChunkInputs = 64
	MaxChunkSize   = 720
)

var errBadChunk = errors.New("a part of the track cannot be decoded")

// Chunk is a part of a track as it is sent: the track's clock in milliseconds, as
// a varint, and then the inputs since the chunk before. It says that the track has
// no other input before that clock.
type Chunk []byte

// NewChunk encodes up to MaxChunkInputs inputs, oldest first and none later than the clock.
func NewChunk(clock time.Duration, inputs []Input) Chunk {
	return appendInputs(binary.AppendUvarint(nil, uint64(clock.Milliseconds())), inputs)
}

// Decode returns the chunk's clock and inputs. The inputs overwrite buffer, which may be nil.
func (c Chunk) Decode(buffer []Input) (clock time.Duration, inputs []Input, err error) {
	r := reader{data: c}
	ms := r.uvarint()
	if r.failed || len(c) > MaxChunkSize || ms > uint64(maxLength.Milliseconds()) {
		return 0, nil, errBadChunk
	}
	clock = time.Duration(ms) * time.Millisecond
	inputs, err = inputsV2.decode(buffer[:0], r.data, MaxChunkInputs)
	if err != nil || checkInputs(inputs) != nil || len(inputs) > 0 && inputs[len(inputs)-1].At > clock {
		return 0, nil, errBadChunk
	}
	return clock, inputs, nil
}
