package app

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"runtime/debug"
	"sync"
)

// jobs is the model's slow work, which must never hold up Update.
type jobs struct {
	running sync.WaitGroup
	last    chan struct{} // closed when the latest queued job is done
	pending int
}

// maxPending is more jobs than a person's keys start while the disk keeps up.
const maxPending = 16

var errBusy = errors.New("too much is still being saved or loaded; try again in a moment")

func (j *jobs) busy() bool { return j.pending >= maxPending }

// finished is a job's result. It runs in Update, and so may touch the model.
type finished func()

// spawn runs work on its own goroutine. Unlike a tea.Cmd it is waited for at
// the end, so quitting loses no save.
func (m *Model) spawn(work func()) {
	m.jobs.running.Go(func() {
		defer func() {
			if cause := recover(); cause != nil {
				slog.Error("a job panicked", "cause", cause, "stack", string(debug.Stack()))
				m.send(Notice(fmt.Sprint("Something went wrong: ", cause)))
			}
		}()
		work()
	})
}

// queue runs work after all that was queued before it, then hands its result
// to done. It never refuses, so it is only for work that keys cannot multiply.
func queue[T any](m *Model, work func(context.Context) (T, error), done func(T, error)) {
	before, over := m.jobs.last, make(chan struct{})
	m.jobs.last = over
	m.jobs.pending++
	m.spawn(func() {
		defer close(over)
		if before != nil {
			<-before
		}
		result, err := work(context.Background())
		m.send(finished(func() {
			m.jobs.pending--
			done(result, err)
		}))
	})
}

// fetch queues work whose failure only needs telling.
func fetch[T any](m *Model, failure string, work func(context.Context) (T, error), done func(T)) {
	if m.jobs.busy() {
		m.warn(failure, errBusy)
		return
	}
	queue(m, work, func(result T, err error) {
		if err != nil {
			m.warn(failure, err)
		} else {
			done(result)
		}
	})
}

// attempt is fetch for work with no result.
func attempt(m *Model, failure string, work func(context.Context) error, done func()) {
	fetch(m, failure, func(ctx context.Context) (struct{}, error) { return struct{}{}, work(ctx) }, func(struct{}) { done() })
}
