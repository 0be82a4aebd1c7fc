package app

import (
	"fmt"
	"log/slog"
	"runtime/debug"
	"sync"
)

// jobs is the model's slow work, which must never hold up Update.
type jobs struct {
	running sync.WaitGroup
	last    chan struct{} // closed when the latest queued job is done
}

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
// to done.
func queue[T any](m *Model, work func() (T, error), done func(T, error)) {
	before, over := m.jobs.last, make(chan struct{})
	m.jobs.last = over
	m.spawn(func() {
		defer close(over)
		if before != nil {
			<-before
		}
		result, err := work()
		m.send(finished(func() { done(result, err) }))
	})
}

// fetch queues work whose failure only needs telling.
func fetch[T any](m *Model, failure string, work func() (T, error), done func(T)) {
	queue(m, work, func(result T, err error) {
		if err != nil {
			m.warn(failure, err)
		} else {
			done(result)
		}
	})
}

// attempt queues work that has no result but its error.
func attempt(m *Model, work func() error, done func(error)) {
	queue(m, func() (struct{}, error) { return struct{}{}, work() }, func(_ struct{}, err error) { done(err) })
}

func (m *Model) saveSettings() {
	if !m.unsaved {
		return
	}
	m.unsaved = false
	settings := m.settings
	attempt(m, func() error { return m.config.Profile.SaveSettings(settings) }, func(err error) {
		if err != nil {
			m.warn("Settings not saved", err)
		}
	})
}
