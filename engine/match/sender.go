package match

import (
	"slices"
	"time"

	"github.com/lolgrid/lolgrid/engine/replay"
)

const (
	batchInterval     = 50 * time.Millisecond
	heartbeatInterval = time.Second
)

// Sender cuts a player's track into chunks. Inputs wait until 50 ms after the last
// chunk, and with no inputs the clock alone goes out each second. Its times are the
// track's. The zero value is ready.
type Sender struct {
	waiting []replay.Input
	sentAt  time.Duration
	flush   bool
	again   bool // another chunk is due a millisecond after the flush
}

// Add records a key or a penalty.
func (s *Sender) Add(in replay.Input) { s.waiting = append(s.waiting, in) }

// Flush makes a chunk due at once. Call it when others wait for the track: after a
// drop, at the end of the game, and before resigning or pausing.
func (s *Sender) Flush() { s.flush = true }

// RivalOut flushes now, and again a millisecond later. The referee places the rival only
// once this track's clock has passed theirs, and the first flush may only equal it.
func (s *Sender) RivalOut() { s.flush, s.again = true, true }

// Deadline returns the time from which a chunk is due.
func (s *Sender) Deadline() time.Duration {
	switch {
	case s.flush:
		return s.sentAt
	case s.again:
		return s.sentAt + time.Millisecond
	case len(s.waiting) > 0:
		return s.sentAt + batchInterval
	}
	return s.sentAt + heartbeatInterval
}

// Next returns a chunk that is due, or nil. Call it until nil, with the game advanced to the clock.
func (s *Sender) Next(clock time.Duration) replay.Chunk {
	if clock < s.Deadline() {
		return nil
	}
	inputs := s.waiting
	s.again = s.again && s.flush
	s.flush = len(inputs) > replay.MaxChunkInputs
	if s.flush {
		inputs = inputs[:replay.MaxChunkInputs]
		clock = inputs[len(inputs)-1].At
	}
	chunk := replay.NewChunk(clock, inputs)
	s.waiting, s.sentAt = slices.Delete(s.waiting, 0, len(inputs)), clock
	return chunk
}
