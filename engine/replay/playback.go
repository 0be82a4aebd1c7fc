package replay

import (
	"time"

	"github.com/lolgrid/lolgrid/engine"
)

// Playback shows a replay at any moment.
//
// Its cost grows with the number of inputs and not with the time they claim to
// span, because a game left alone tops out after a few dozen pieces.
type Playback struct {
	replay *Replay
	game   engine.Game
	at     time.Duration
	played int // how many inputs the game has had
}

// NewPlayback returns a playback at the start of r.
func NewPlayback(r *Replay) *Playback {
	return &Playback{replay: r, game: engine.New(r.Setup)}
}

// Game returns the game as it stands at the last Seek. It is only to be read.
func (p *Playback) Game() *engine.Game { return &p.game }

// Seek goes to a game time, which is kept within the replay. Going back plays
// again from the start: the engine is fast enough to need no snapshots.
func (p *Playback) Seek(at time.Duration) {
	at = max(0, min(at, p.replay.Length))
	if at < p.at {
		p.game, p.played = engine.New(p.replay.Setup), 0
	}
	p.at = at
	for _, in := range p.replay.Inputs[p.played:] {
		if in.At > at {
			break
		}
		p.advance(in.At)
		if in.Penalty > 0 {
			p.game.Receive(in.Penalty)
		} else {
			p.game.Press(in.Action)
		}
		p.played++
	}
	p.advance(at)
}

func (p *Playback) advance(to time.Duration) {
	for locked := true; locked; {
		_, locked = p.game.Advance(to)
	}
}
