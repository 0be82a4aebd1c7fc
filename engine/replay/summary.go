package replay

import (
	"strings"
	"time"

	"github.com/lolgrid/lolgrid/engine"
)

// namedOpponents is as many names as a row of a list has room for.
const namedOpponents = 3

// Summary is how a game went for its owner. Profiles and databases store it as
// JSON, so those names never change.
type Summary struct {
	Mode     engine.Mode   `json:"Mode"`
	Name     string        `json:"Name"`
	Played   time.Time     `json:"Played"`
	Won      bool          `json:"Won"`
	Paused   bool          `json:"Paused"`
	Finished bool          `json:"Finished"` // the goal of the mode was reached
	Length   time.Duration `json:"Length"`   // with what a referee added
	Stats    engine.Stats  `json:"Stats"`

	// These are set only for a game with several boards.
	Place     int    `json:"Place,omitempty"`
	Players   int    `json:"Players,omitempty"`
	Opponents string `json:"Opponents,omitempty"` // the first three names, with commas between
}

// Summary plays the owner's track through, so a file cannot claim figures that its inputs do not give.
func (r *Replay) Summary() Summary {
	c := newCursor(r.Setup)
	for c.step(r.Inputs, r.Length) {
	}
	result := c.game.Result()
	s := Summary{
		Mode:     result.Mode,
		Name:     r.Name,
		Played:   r.Played,
		Won:      r.Won,
		Paused:   r.Paused,
		Finished: result.Finished,
		Length:   result.Length + r.Added,
		Stats:    result.Stats,
	}
	if len(r.Others) > 0 {
		s.Place, s.Players, s.Opponents = r.Place, len(r.Others)+1, r.Opponents()
	}
	return s
}

// Opponents returns the first three names of other teams, with commas between.
func (r *Replay) Opponents() string {
	var names []string
	for _, t := range r.Others {
		if len(names) < namedOpponents && (t.Team == 0 || t.Team != r.Team) {
			names = append(names, t.Name)
		}
	}
	return strings.Join(names, ", ")
}

// Result returns the part of the summary that games are compared by.
func (s Summary) Result() engine.Result {
	return engine.Result{Mode: s.Mode, Finished: s.Finished, Length: s.Length, Stats: s.Stats}
}

// Ranked reports whether the game can be a personal best.
func (s Summary) Ranked() bool { return s.Result().Ranked() }

// Beats reports whether the game is better than another of its mode.
func (s Summary) Beats(other Summary) bool { return s.Result().Beats(other.Result()) }
