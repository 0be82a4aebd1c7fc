package app

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"runtime/debug"
	"sync"

	tea "charm.land/bubbletea/v2"

	"github.com/lolgrid/lolgrid/app/ui"
)

// maxPending bounds the queue. A person reaches it only if the disk or the host stalls.
const maxPending = 16

var errBusy = errors.New("too much is still being saved or loaded; try again in a moment")

// jobs runs the model's slow work. Unlike Bubble Tea it keeps commands in order
// and waits for them at the end, so that quitting loses no save.
type jobs struct {
	send    func(tea.Msg)
	running sync.WaitGroup
	last    chan struct{} // closed when the latest queued command is done
	pending int
	closing bool // lifts maxPending, so that the last saves are not refused
}

// jobDoneMsg is the outcome of a command.
type jobDoneMsg struct {
	owner   ui.Screen // nil for the root model's own
	failure string
	result  tea.Msg
	err     error
}

func (j *jobs) busy() bool { return j.pending >= maxPending && !j.closing }

// command queues a command, or says that too many are waiting.
func (j *jobs) command(owner ui.Screen, command ui.Command) ui.Request {
	if j.busy() {
		return failure(command.Failure, errBusy)
	}
	j.queue(owner, command)
	return nil
}

// queue ignores maxPending, so it is only for work that is bounded in another way.
func (j *jobs) queue(owner ui.Screen, command ui.Command) {
	previous, finished := j.last, make(chan struct{})
	j.last = finished
	j.pending++
	j.spawn(func() {
		defer close(finished)
		done := jobDoneMsg{owner: owner, failure: command.Failure, err: errors.New("something went wrong")}
		defer func() { j.send(done) }() // also after a panic
		if previous != nil {
			<-previous
		}
		done.result, done.err = command.Run(context.Background())
	})
}

// spawn runs work on a goroutine that the model waits for when it closes.
func (j *jobs) spawn(work func()) {
	j.running.Go(func() {
		defer func() {
			if cause := recover(); cause != nil {
				slog.Error("a job panicked", "cause", cause, "stack", string(debug.Stack()))
				j.send(Notice(fmt.Sprint("Something went wrong: ", cause)))
			}
		}()
		work()
	})
}
