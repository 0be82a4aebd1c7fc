package coach

import (
	"time"

	"github.com/lolgrid/lolgrid/engine"
	"github.com/lolgrid/lolgrid/engine/replay"
)

// playedPiece is one piece of a track, from its spawn to its drop.
type playedPiece struct {
	before engine.Game
	drop   engine.Drop
	at     time.Duration // of the drop
}

// nextPiece plays a track up to its next drop. It returns false at the end of the track.
func nextPiece(track *replay.Stepper) (playedPiece, bool) {
	game := track.Game()
	before := *game
	for step := range track.Steps {
		switch {
		case step.Pressed && step.Action == engine.Undo && game.Mode().Rules().Zen:
			before = *game
		case step.Locked && !step.Drop.Returned:
			return playedPiece{before, step.Drop, game.Now()}, true
		}
	}
	return playedPiece{}, false
}
