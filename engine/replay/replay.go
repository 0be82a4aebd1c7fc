// Package replay saves a game as its setup and timed inputs, and plays it again.
package replay

import (
	"time"

	"github.com/lolgrid/lolgrid/engine"
)

// Input is one key pressed, or one penalty received.
type Input struct {
	At      time.Duration // game time, in whole milliseconds
	Action  engine.Action
	Penalty int // above 0: the lines received, and Action means nothing
}

// Replay is all it takes to play a game again.
type Replay struct {
	Setup  engine.Setup
	Name   string // the player's own text: clean it before it is drawn
	Played time.Time
	Won    bool
	Paused bool          // the player stopped the clock at some point
	Length time.Duration // game time at the end
	Inputs []Input       // oldest first
}

// Summary is how a game went.
type Summary struct {
	Mode     engine.Mode
	Name     string
	Played   time.Time
	Won      bool
	Paused   bool
	Finished bool // the goal of the mode was reached
	Length   time.Duration
	Stats    engine.Stats
}

// Summary plays the game through, so its figures are earned and not just claimed.
func (r *Replay) Summary() Summary {
	playback := NewPlayback(r)
	playback.Seek(r.Length)
	game := playback.Game()
	return Summary{
		Mode:     r.Setup.Mode,
		Name:     r.Name,
		Played:   r.Played,
		Won:      r.Won,
		Paused:   r.Paused,
		Finished: game.State() == engine.Finished,
		Length:   game.Now(),
		Stats:    game.Stats(),
	}
}

// Ranked reports whether the game can be a best: a finished sprint, or a marathon with a line.
func (s Summary) Ranked() bool {
	return s.Mode == engine.Sprint && s.Finished || s.Mode == engine.Marathon && s.Stats.Lines > 0
}

// Beats compares two games of one mode: the faster sprint wins, or the marathon
// with more lines and then the faster one. A ranked game beats any that is not.
func (s Summary) Beats(other Summary) bool {
	switch {
	case !s.Ranked() || !other.Ranked():
		return s.Ranked()
	case s.Mode == engine.Marathon && s.Stats.Lines != other.Stats.Lines:
		return s.Stats.Lines > other.Stats.Lines
	default:
		return s.Length < other.Length
	}
}
