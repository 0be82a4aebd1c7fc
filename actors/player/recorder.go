package player

import (
	"time"

	"github.com/lolgrid/lolgrid/engine"
	"github.com/lolgrid/lolgrid/engine/match"
	"github.com/lolgrid/lolgrid/engine/replay"
)

// inputLog keeps a track's inputs in a few bytes each, since a host holds thousands.
type inputLog struct {
	packed []replay.Chunk
	newest []replay.Input
}

func (l *inputLog) add(input replay.Input) {
	l.newest = append(l.newest, input)
	if len(l.newest) == replay.MaxChunkInputs {
		l.packed, l.newest = append(l.packed, replay.NewChunk(input.At, l.newest)), l.newest[:0]
	}
}

func (l *inputLog) len() int { return len(l.packed)*replay.MaxChunkInputs + len(l.newest) }

func (l *inputLog) inputs() []replay.Input {
	var all, buffer []replay.Input
	for _, chunk := range l.packed {
		_, buffer, _ = chunk.Decode(buffer) // add made it, so it is sound
		all = append(all, buffer...)
	}
	return append(all, l.newest...)
}

// recorder keeps a player's own track, and cuts it into chunks for a referee.
type recorder struct {
	keeps, sends bool

	log    inputLog
	sender match.Sender
	chunks []replay.Chunk // cut, and not yet taken
}

func (r *recorder) add(input replay.Input) {
	if r.keeps {
		r.log.add(input)
	}
	if r.sends {
		r.sender.Add(input)
	}
}

// flush makes a chunk due at once, because others wait for it.
func (r *recorder) flush() { r.sender.Flush() }

// cut makes the chunks that are due by the track's clock.
func (r *recorder) cut(clock time.Duration) {
	for r.sends {
		chunk := r.sender.Next(clock)
		if chunk == nil {
			return
		}
		r.chunks = append(r.chunks, chunk)
	}
}

func (r *recorder) takeChunks() []replay.Chunk {
	chunks := r.chunks
	r.chunks = nil
	return chunks
}

// deadline returns the track's time of the next chunk.
func (r *recorder) deadline() time.Duration {
	if !r.sends {
		return engine.Never
	}
	return r.sender.Deadline()
}
