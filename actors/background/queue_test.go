package background

import (
	"runtime"
	"sync"
	"sync/atomic"
	"testing"
)

func TestManyCallersPassBetweenTwoTurnsOfLongWork(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	const callers, atLeast = 1000, 10
	q := NewQueue(1)
	var passed atomic.Int32
	var running sync.WaitGroup
	for range callers {
		running.Go(func() {
			q.Wait()
			passed.Add(1)
		})
	}
	// This goroutine is the long work. It yields where the scheduler would preempt it.
	turns := 0
	for ; passed.Load() < callers; turns++ {
		runtime.Gosched()
	}
	running.Wait()
	if turns > callers/atLeast {
		t.Errorf("%d callers passed in %d turns, want at least %d in each", callers, turns, atLeast)
	}
}
