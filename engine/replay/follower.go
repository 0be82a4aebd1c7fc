package replay

import (
	"errors"

	"github.com/lolgrid/lolgrid/engine"
)

var errOldChunk = errors.New("a part of the track came out of order")

// Follower plays a track's chunks as they arrive, to show its board live.
type Follower struct {
	cursor cursor
	inputs []Input // of the last chunk
}

// NewFollower follows a track from its start.
func NewFollower(setup engine.Setup) *Follower { return &Follower{cursor: newCursor(setup)} }

// ResumeFollower follows a track from a snapshot that [engine.Game.AppendBinary] made between two chunks.
func ResumeFollower(snapshot []byte) (*Follower, error) {
	f := new(Follower)
	if err := f.cursor.game.UnmarshalBinary(snapshot); err != nil {
		return nil, err
	}
	f.cursor.at = f.cursor.game.Now()
	return f, nil
}

// Play brings the game up to the clock of the next chunk. After an error it is unchanged.
func (f *Follower) Play(chunk Chunk) error {
	clock, inputs, err := chunk.Decode(f.inputs)
	if err != nil {
		return err
	}
	if clock < f.cursor.at || len(inputs) > 0 && inputs[0].At < f.cursor.at {
		return errOldChunk
	}
	f.inputs, f.cursor.played = inputs, 0
	for f.cursor.step(inputs, clock) {
	}
	return nil
}

// Game returns the game as it stands. It is only to be read.
func (f *Follower) Game() *engine.Game { return &f.cursor.game }

// LastDrop returns what the latest piece did.
func (f *Follower) LastDrop() engine.Drop { return f.cursor.lastDrop }

// Inputs returns the keys and penalties of the chunk just played, until the next Play.
func (f *Follower) Inputs() []Input { return f.inputs }
