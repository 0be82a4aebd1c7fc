package thinking

import (
	"context"
	"errors"
	"slices"
	"sync"
	"testing"
	"testing/synctest"
	"time"
)

// runBots has bots think for up to 2 ms, four times a second, and returns the cores that they used.
// Thinking is a sleep on the test's own clock.
func runBots(budget *Budget, bots int, length time.Duration) (cores float64) {
	const period = 250 * time.Millisecond
	var all sync.WaitGroup
	spent := make([]time.Duration, bots)
	for i := range bots {
		all.Go(func() {
			time.Sleep(period * time.Duration(i) / time.Duration(bots))
			for range length / period {
				var took time.Duration
				budget.Think(func(effort float64) {
					took = time.Duration(effort * float64(2*time.Millisecond))
					time.Sleep(took)
				})
				spent[i] += took
				time.Sleep(period - took)
			}
		})
	}
	all.Wait()
	for _, d := range spent {
		cores += d.Seconds() / length.Seconds()
	}
	return cores
}

// steps returns a review of so many steps of a millisecond each.
func steps(n int) func() bool {
	return func() bool {
		time.Sleep(time.Millisecond)
		n--
		return n > 0
	}
}

func TestBotsThinkFullyUntilTheBudgetIsSpent(t *testing.T) {
	for _, c := range []struct {
		budget *Budget
		bots   int
		cores  float64
	}{
		{NewBudget(0.5), 25, 0.2},
		{NewBudget(0.5), 250, 0.5},
		{nil, 250, 2},
	} {
		synctest.Test(t, func(t *testing.T) {
			if got := runBots(c.budget, c.bots, 10*time.Second); got < 0.98*c.cores || got > 1.02*c.cores {
				t.Errorf("%d bots used %.3f cores, want %v", c.bots, got, c.cores)
			}
		})
	}
}

func TestReviewsTakeTurnsWithinTheBudget(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		budget, start := NewBudget(0.25), time.Now()
		var all sync.WaitGroup
		ends := make([]time.Duration, 3)
		for i := range ends {
			all.Go(func() {
				if err := budget.Review(t.Context(), steps(250)); err != nil {
					t.Error(err)
				}
				ends[i] = time.Since(start)
			})
			synctest.Wait()
		}
		all.Wait()
		if want := []time.Duration{time.Second, 2 * time.Second, 3 * time.Second}; !slices.Equal(ends, want) {
			t.Errorf("the reviews ended at %v, want %v", ends, want)
		}
	})
}

func TestAReviewAndBusyBotsShareTheBudget(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		budget, stepped := NewBudget(0.5), 0
		ctx, cancel := context.WithTimeout(t.Context(), 10*time.Second)
		defer cancel()
		var bots sync.WaitGroup
		var botCores float64
		bots.Go(func() { botCores = runBots(budget, 250, 10*time.Second) })
		err := budget.Review(ctx, func() bool {
			time.Sleep(time.Millisecond)
			stepped++
			return true
		})
		bots.Wait()
		reviewCores := float64(stepped) / 10_000
		if !errors.Is(err, context.DeadlineExceeded) || botCores < 0.23 || reviewCores < 0.23 || botCores+reviewCores > 0.52 {
			t.Errorf("bots used %.3f cores, and the review %.3f until %v", botCores, reviewCores, err)
		}
	})
}

func TestAWaitingReviewCanBeCancelled(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		budget := NewBudget(1)
		var first sync.WaitGroup
		first.Go(func() { _ = budget.Review(t.Context(), steps(1000)) })
		synctest.Wait()
		ctx, cancel := context.WithTimeout(t.Context(), time.Millisecond)
		defer cancel()
		err := budget.Review(ctx, func() bool {
			t.Error("it ran before its turn")
			return false
		})
		if !errors.Is(err, context.DeadlineExceeded) {
			t.Errorf("got %v", err)
		}
		first.Wait()
	})
}
