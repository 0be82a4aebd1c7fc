package background

import (
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"
)

// block starts work that lasts until release is closed, and counts it while it runs.
func block(g *Gate, running *atomic.Int32, release <-chan struct{}) {
	go g.Do(func() {
		running.Add(1)
		<-release
		running.Add(-1)
	})
	synctest.Wait()
}

func TestAGateLeavesOneCoreFree(t *testing.T) {
	for cores, want := range map[int]int{1: 1, 2: 1, 4: 3} {
		synctest.Test(t, func(t *testing.T) {
			g, release := NewGate(cores, nil), make(chan struct{})
			var running atomic.Int32
			for range 5 {
				block(g, &running, release)
			}
			if int(running.Load()) != want || g.Waiting() != 5-want {
				t.Errorf("with %d cores, %d run and %d wait", cores, running.Load(), g.Waiting())
			}
			close(release)
			synctest.Wait()
			if running.Load() != 0 || g.Waiting() != 0 {
				t.Errorf("with %d cores, work was left over", cores)
			}
		})
	}
}

func TestStuckWorkHoldsUpTheRestForOneTurn(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		g, release, start := NewGate(2, nil), make(chan struct{}), time.Now()
		var running atomic.Int32
		block(g, &running, release)
		g.Do(func() {})
		if waited := time.Since(start); waited != maxTurn {
			t.Errorf("waited %v", waited)
		}
		close(release)

		release = make(chan struct{})
		defer close(release)
		block(g, &running, release)
		block(g, &running, release)
		if running.Load() != 1 {
			t.Errorf("%d run at once, after the stuck work has ended", running.Load())
		}
	})
}

func TestWorkThatPanicsCostsOneTurn(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		g, ran := NewGate(2, nil), false
		func() {
			defer func() { _ = recover() }()
			g.Do(func() { panic("oops") })
		}()
		g.Do(func() { ran = true })
		if !ran {
			t.Error("the next work did not run")
		}
	})
}

func TestAGroupHasOnePlaceInTheQueue(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		g, release := NewGate(2, nil), make(chan struct{})
		crowd, other := g.ForGroup(), g.ForGroup()
		var running, othersRunning atomic.Int32
		const ahead = 4
		for range ahead {
			block(g, &running, release)
		}
		for range 100 {
			block(crowd, &running, release)
		}
		time.Sleep(ahead*maxTurn - time.Millisecond)
		block(other, &othersRunning, release)
		if g.Waiting() != 2 {
			t.Errorf("%d calls wait, want one of each group", g.Waiting())
		}
		time.Sleep(2 * maxTurn)
		if othersRunning.Load() != 1 {
			t.Error("the other group waited for more than one of the crowd")
		}
		close(release)
	})
}

func TestWorkWaitsInTheQueueOfKeys(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		keys, passed := make(Queue, 1), make(chan string, 2)
		keys <- struct{}{} // holds the queue up
		key := func() { keys.Wait(); passed <- "key" }
		work := func() { NewGate(2, keys).Do(func() { passed <- "work" }) }
		for _, arrive := range []func(){key, work} {
			go arrive()
			synctest.Wait()
		}
		if len(passed) > 0 {
			t.Errorf("the %s passed a queue that stood still", <-passed)
		}
		<-keys
		synctest.Wait()
		if len(passed) != 2 {
			t.Errorf("%d of 2 passed the queue", len(passed))
		}
	})
}
