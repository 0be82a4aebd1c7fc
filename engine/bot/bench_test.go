package bot

import (
	"fmt"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/lolgrid/lolgrid/engine"
)

// freshSeed returns a new seed and prints it, so that a failure can be played again.
func freshSeed(b *testing.B) uint64 {
	b.Helper()
	seed := rand.Uint64N(1 << 31)
	b.Logf("seed %d", seed)
	return seed
}

// BenchmarkPiece gives the cost of thinking about one piece and playing it.
func BenchmarkPiece(b *testing.B) {
	for level := MinLevel; level <= MaxLevel; level++ {
		b.Run(fmt.Sprint("level", level), func(b *testing.B) {
			seed := freshSeed(b)
			p := newPlayer(level, 0, engine.Classic, int(seed), seed)
			b.ReportAllocs()
			for b.Loop() {
				if !p.playing() {
					seed++
					p = newPlayer(level, 0, engine.Classic, int(seed), seed)
				}
				p.play(p.game.Stats().Pieces + 1)
			}
		})
	}
}

func BenchmarkDuels(b *testing.B) {
	const duels, bar = 100, 70
	for level := MinLevel + 1; level <= MaxLevel; level++ {
		b.Run(fmt.Sprintf("level%d_against_%d", level, level-1), func(b *testing.B) {
			for b.Loop() {
				seed, wins, total := freshSeed(b), 0, time.Duration(0)
				for i := range uint64(duels) {
					won, length := duel(level, level-1, seed+i)
					total += length
					if won {
						wins++
					}
				}
				if wins < bar {
					b.Errorf("won %d of %d, want at least %d", wins, duels, bar)
				}
				b.ReportMetric(float64(wins), "wins/100")
				b.ReportMetric(total.Seconds()/duels, "s/duel")
			}
		})
	}
}

func BenchmarkLevel5Attack(b *testing.B) {
	const games, piecesEach, bar = 20, 1000, 0.2
	for b.Loop() {
		seed, sent, pieces := freshSeed(b), 0, 0
		for i := range uint64(games) {
			stats := newPlayer(MaxLevel, 0, engine.Classic, int(seed+i), seed+i).play(piecesEach)
			sent, pieces = sent+stats.Sent, pieces+stats.Pieces
		}
		rate := float64(sent) / float64(pieces)
		if rate < bar {
			b.Errorf("sent %.3f lines a piece, want at least %v", rate, bar)
		}
		b.ReportMetric(rate, "sent/piece")
	}
}

// BenchmarkLevel5Survival plays with no gravity and no penalties.
func BenchmarkLevel5Survival(b *testing.B) {
	const bar = 100_000
	for b.Loop() {
		seed := freshSeed(b)
		p := newPlayer(MaxLevel, 0, engine.Classic, int(seed), seed)
		for p.playing() && p.game.Stats().Lines < bar {
			p.press()
		}
		if !p.playing() {
			b.Errorf("topped out after %d lines, want %d", p.game.Stats().Lines, bar)
		}
		b.ReportMetric(float64(p.game.Stats().Lines), "lines")
	}
}
