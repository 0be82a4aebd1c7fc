//go:build unix

package bot_test

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"syscall"
	"testing"
	"time"

	"github.com/lolgrid/lolgrid/actors/tbp"
	"github.com/lolgrid/lolgrid/engine"
	"github.com/lolgrid/lolgrid/engine/bot"
	"github.com/lolgrid/lolgrid/engine/bot/search"
)

// Each iteration of these benchmarks is one game, so -benchtime=100x plays a hundred.
var (
	rivalCommand = flag.String("rival", "", "a Tetris Bot Protocol program to measure too; it must think only when asked for a move")
	effort       = flag.Float64("effort", 1, "the share of its search that the top level uses")
	blind        = flag.Bool("blind", false, "hide the penalty queue from our bot, as the protocol hides it from the rival")
	firstSeed    = flag.Uint64("seed", 0, "of the first game (default: a fresh one)")
)

// seeds returns a new seed for each game, and prints the first so that a run can be played again.
func seeds(b *testing.B) func() uint64 {
	b.Helper()
	seed := *firstSeed
	if seed == 0 {
		seed = rand.Uint64N(1 << 31)
	}
	b.Logf("seed %d", seed)
	return func() uint64 {
		seed++
		return seed - 1
	}
}

func cpuTime() time.Duration {
	var usage syscall.Rusage
	_ = syscall.Getrusage(syscall.RUSAGE_SELF, &usage) // fails only for a bad argument
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}

// contestant is a chooser whose CPU time is measured.
type contestant struct {
	choose func(*search.Position) search.Move
	spent  func() time.Duration // ends the contestant
	moves  int
}

func (c *contestant) Choose(p *search.Position) (search.Move, bool) {
	c.moves++
	return c.choose(p), true
}

// player starts a game at three pieces a second.
func (c *contestant) player(mode engine.Mode, pieceSeed, holeSeed uint64) *player {
	return &player{bot: bot.WithChooser(c, 3), game: engine.New(engine.Setup{Mode: mode, PieceSeed: int(pieceSeed), HoleSeed: holeSeed})}
}

func (c *contestant) report(b *testing.B, unit string) {
	b.ReportMetric(c.spent().Seconds()*1000/float64(c.moves), unit)
}

func ours(level bot.Level) *contestant {
	planner, spent := search.NewPlanner(level.Skill(*effort), 0), time.Duration(0)
	return &contestant{spent: func() time.Duration { return spent }, choose: func(p *search.Position) search.Move {
		defer func(start time.Duration) { spent += cpuTime() - start }(cpuTime())
		seen := *p
		if *blind {
			seen.Incoming = 0
		}
		return planner.Choose(&seen)
	}}
}

func rival(b *testing.B) *contestant {
	if *rivalCommand == "" {
		b.Skip("name a program with -rival")
	}
	process, err := tbp.StartProcess(*rivalCommand, os.Stderr)
	if err != nil {
		b.Fatal(err)
	}
	client, err := tbp.Connect(b.Context(), process)
	if err != nil {
		b.Fatal(err)
	}
	b.Cleanup(client.Close)
	return &contestant{spent: process.CPUTime, choose: func(p *search.Position) search.Move {
		move, err := client.Suggest(b.Context(), p)
		if err != nil {
			b.Fatal(err)
		}
		return move
	}}
}

// forEach runs a benchmark for the levels from 5 up, and for the rival.
func forEach(b *testing.B, measure func(*testing.B, *contestant)) {
	for level := bot.Level(5); level <= bot.MaxLevel; level++ {
		b.Run(fmt.Sprint("level", level), func(b *testing.B) { measure(b, ours(level)) })
	}
	b.Run("rival", func(b *testing.B) { measure(b, rival(b)) })
}

// BenchmarkAttack plays games of 1,000 pieces alone.
func BenchmarkAttack(b *testing.B) {
	forEach(b, func(b *testing.B, c *contestant) {
		seed, attack, lost := seeds(b), 0, 0
		for b.Loop() {
			p := c.player(engine.Modern2, seed(), 0)
			p.play(1000)
			attack += p.plainAttack
			if !p.playing() {
				lost++
			}
		}
		b.ReportMetric(float64(attack)/float64(c.moves), "attack/piece")
		b.ReportMetric(float64(lost), "lost")
		c.report(b, "cpu-ms/piece")
	})
}

func BenchmarkCheese(b *testing.B) {
	forEach(b, func(b *testing.B, c *contestant) {
		seed, pieces, dug := seeds(b), 0, 0
		for b.Loop() {
			s := seed()
			stats := c.player(engine.Cheese100, s, s).play(2000)
			pieces, dug = pieces+stats.Pieces, dug+stats.Dug
		}
		b.ReportMetric(100*float64(pieces)/float64(dug), "pieces/100lines")
		c.report(b, "cpu-ms/piece")
	})
}

// BenchmarkRivalDuels plays the top level against the rival, at one pace and with the same pieces.
func BenchmarkRivalDuels(b *testing.B) {
	we, they, seed, wins := ours(bot.MaxLevel), rival(b), seeds(b), 0
	for b.Loop() {
		s := seed()
		first, second := we.player(engine.Modern2, s, s), they.player(engine.Modern2, s, ^s)
		seats := [2]*player{first, second}
		if ring(seats[s%2], seats[1-s%2]) == first {
			wins++
		}
	}
	b.ReportMetric(100*float64(wins)/float64(b.N), "wins/100")
	b.ReportMetric(float64(we.moves)/float64(b.N), "pieces/duel")
	we.report(b, "cpu-ms/piece")
	they.report(b, "rival-cpu-ms/piece")
}

// BenchmarkLevelDuels plays each level against the one below, each at its own pace.
func BenchmarkLevelDuels(b *testing.B) {
	for _, mode := range []engine.Mode{engine.Classic, engine.Modern2} {
		for level := bot.MinLevel + 1; level <= bot.MaxLevel; level++ {
			b.Run(fmt.Sprintf("%v/level%d", mode, level), func(b *testing.B) {
				seed, wins, total := seeds(b), 0, time.Duration(0)
				for b.Loop() {
					won, length := duel(mode, level, level-1, seed())
					total += length
					if won {
						wins++
					}
				}
				b.ReportMetric(100*float64(wins)/float64(b.N), "wins/100")
				b.ReportMetric(total.Seconds()/float64(b.N), "s/duel")
			})
		}
	}
}
