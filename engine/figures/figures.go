// Package figures measures a game as it is played or played back: speed,
// attack, finesse, splits, and a series for a chart.
package figures

import (
	"slices"
	"time"

	"github.com/lolgrid/lolgrid/engine"
)

// SplitLines is the number of lines from one split to the next.
const SplitLines = 10

// Figures describe a game so far. A rate is 0 while there is nothing to divide by.
type Figures struct {
	Milliseconds int64 `json:"ms"`
	Pieces       int   `json:"pieces"`
	Lines        int   `json:"lines"`
	Dug          int   `json:"dug"`    // penalty lines cleared
	Sent         int   `json:"sent"`   // attack that was left after defence
	Attack       int   `json:"attack"` // lines sent and lines cancelled
	Score        int   `json:"score"`
	Keys         int   `json:"keys"`   // presses; a held key counts once
	Faults       int   `json:"faults"` // keys beyond the fewest that reach each piece's place

	PPS float64 `json:"pps"` // pieces a second
	KPP float64 `json:"kpp"` // keys a piece
	APM float64 `json:"apm"` // attack a minute
	VS  float64 `json:"vs"`  // 100 × (attack + penalty lines cleared) a second

	// Splits are the times, in milliseconds, at which 10, 20, 30… lines
	// towards the goal were first reached.
	Splits []int64 `json:"splits"`
}

// Ahead returns the lead over another game at the latest split that both have
// reached, and whether there is one. The lead is negative when f is behind.
func (f Figures) Ahead(best Figures) (time.Duration, bool) {
	last := min(len(f.Splits), len(best.Splits)) - 1
	if last < 0 {
		return 0, false
	}
	return time.Duration(best.Splits[last]-f.Splits[last]) * time.Millisecond, true
}

// Recorder follows one game and keeps what the game itself does not. The zero value is ready.
type Recorder struct {
	keys, faults int
	splits       []int64
	series       series
}

// Key notes an action that was passed to the game.
func (r *Recorder) Key(a engine.Action) {
	if a <= engine.Hold { // not a repeat, an undo or the gravity switch
		r.keys++
	}
}

// Drop notes a drop that g has just returned.
func (r *Recorder) Drop(g *engine.Game, d engine.Drop) {
	r.faults += d.Faults
	for len(r.splits) < g.Mode().Rules().Progress(g.Stats())/SplitLines {
		r.splits = append(r.splits, g.Now().Milliseconds())
	}
	r.series.add(sampleOf(g))
}

// Figures returns the figures of g as it stands.
func (r *Recorder) Figures(g *engine.Game) Figures {
	s, seconds := g.Stats(), g.Now().Seconds()
	return Figures{
		Milliseconds: g.Now().Milliseconds(),
		Pieces:       s.Pieces,
		Lines:        s.Lines,
		Dug:          s.Dug,
		Sent:         s.Sent,
		Attack:       s.Attack(),
		Score:        s.Score,
		Keys:         r.keys,
		Faults:       r.faults,

		PPS: ratio(s.Pieces, seconds),
		KPP: ratio(r.keys, float64(s.Pieces)),
		APM: ratio(60*s.Attack(), seconds),
		VS:  ratio(100*(s.Attack()+s.Dug), seconds),

		Splits: append([]int64{}, r.splits...), // not nil, so that JSON has a list
	}
}

// Series returns at most [MaxSamples] moments of g, oldest first and ending with the present one.
func (r *Recorder) Series(g *engine.Game) []Sample {
	now := sampleOf(g)
	earlier := slices.DeleteFunc(slices.Clone(r.series.samples), func(s Sample) bool { return s.At == now.At })
	return append(earlier, now)
}

func ratio(count int, per float64) float64 {
	if per == 0 {
		return 0
	}
	return float64(count) / per
}
