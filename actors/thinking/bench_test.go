package thinking

import (
	"context"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/lolgrid/lolgrid/engine"
	"github.com/lolgrid/lolgrid/engine/bot"
	"github.com/lolgrid/lolgrid/engine/bot/search"
	"github.com/lolgrid/lolgrid/engine/coach"
	"github.com/lolgrid/lolgrid/engine/replay"
)

// load is bots of the top level, and reviews, that all want to think.
type load struct {
	budget          *Budget
	pieces, reviews atomic.Int64
	thought         atomic.Int64 // nanoseconds
}

func (l *load) timed(think func()) {
	start := time.Now()
	think()
	l.thought.Add(int64(time.Since(start)))
}

func (l *load) play(ctx context.Context, seed int, offset, period time.Duration) {
	game, planner := engine.New(engine.Setup{Mode: engine.Zen, PieceSeed: seed}), search.NewPlanner(search.Skill{}, 0)
	for next := time.Now().Add(offset); ; next = next.Add(period) {
		if sleep(ctx, time.Until(next)); ctx.Err() != nil {
			return
		}
		position := search.PositionOf(&game)
		var move search.Move
		l.budget.Think(func(effort float64) {
			planner.Skill = bot.MaxLevel.Skill(effort)
			l.timed(func() { move = planner.Choose(&position) })
		})
		keys, _ := position.AppendKeys(nil, move)
		for _, key := range append(keys, engine.HardDrop) {
			game.Press(key)
		}
		l.pieces.Add(1)
	}
}

func (l *load) review(ctx context.Context) {
	drops := slices.Repeat([]replay.Input{{Action: engine.HardDrop}}, 500)
	for ctx.Err() == nil {
		reviewer := coach.NewReviewer(replay.Track{Setup: engine.Setup{Mode: engine.Zen}, Inputs: drops})
		step := func() (more bool) {
			l.timed(func() { more = reviewer.Step() })
			return more
		}
		if l.budget.Review(ctx, step) == nil {
			l.reviews.Add(1)
		}
	}
}

// BenchmarkKeyDelay measures how late a goroutine wakes for a key while others think.
// Each iteration is one key, and they come every 5 ms.
func BenchmarkKeyDelay(b *testing.B) {
	const keyPeriod = 5 * time.Millisecond
	pps := bot.MaxLevel.Pace(0)
	period := time.Duration(float64(time.Second) / pps)
	for _, c := range []struct {
		name            string
		bots, reviewers int
		budget          *Budget
	}{
		{"idle", 0, 0, nil},
		{"budget", 1000, 10, NewBudget(0.5)},
		{"unlimited", 1000, 10, nil},
	} {
		b.Run(c.name, func(b *testing.B) {
			ctx, stop := context.WithCancel(b.Context())
			l := load{budget: c.budget}
			var all sync.WaitGroup
			for i := range c.bots {
				all.Go(func() { l.play(ctx, i, period*time.Duration(i)/time.Duration(c.bots), period) })
			}
			for range c.reviewers {
				all.Go(func() { l.review(ctx) })
			}
			var delays []time.Duration
			for b.Loop() {
				delays = append(delays, sleep(ctx, keyPeriod)-keyPeriod)
			}
			stop()
			all.Wait()

			slices.Sort(delays)
			seconds := b.Elapsed().Seconds()
			b.ReportMetric(delays[len(delays)/2].Seconds()*1000, "p50-ms")
			b.ReportMetric(delays[len(delays)*99/100].Seconds()*1000, "p99-ms")
			b.ReportMetric(time.Duration(l.thought.Load()).Seconds()/seconds, "thinkers")
			b.ReportMetric(float64(l.pieces.Load())/seconds/float64(max(c.bots, 1)), "pps")
			b.ReportMetric(float64(l.reviews.Load()), "reviews")
		})
	}
}
