package figures

import (
	"time"

	"github.com/lolgrid/lolgrid/engine"
)

// MaxSamples bounds a series, however long the game.
const MaxSamples = 256

// Sample is a game's totals at one moment. The difference between two gives a rate.
type Sample struct {
	At                           time.Duration
	Pieces, Lines, Attack, Score int
	Height                       int // of the stack, in rows
}

func sampleOf(g *engine.Game) Sample {
	s, stack := g.Stats(), g.Stack()
	return Sample{At: g.Now(), Pieces: s.Pieces, Lines: s.Lines, Attack: s.Attack(), Score: s.Score, Height: stack.Height()}
}

// series keeps a sample for every drop. Each time it fills up it discards
// every other one, and from then on keeps half as many.
type series struct {
	samples  []Sample
	drops    int
	halvings int
}

func (s *series) add(sample Sample) {
	s.drops++
	if s.drops%(1<<s.halvings) != 0 {
		return
	}
	s.samples = append(s.samples, sample)
	if len(s.samples) == MaxSamples {
		for i := range MaxSamples / 2 {
			s.samples[i] = s.samples[2*i+1]
		}
		s.samples = s.samples[:MaxSamples/2]
		s.halvings++
	}
}
