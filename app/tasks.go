package app

import (
	"context"
	"slices"

	tea "charm.land/bubbletea/v2"

	"github.com/lolgrid/lolgrid/app/ui"
)

// tasks runs the screens' long work, at most one task for each screen.
type tasks struct{ running []*task }

type task struct {
	owner  ui.Screen
	cancel context.CancelFunc
}

// taskMsg is a task's report or its result.
type taskMsg struct {
	task *task
	msg  tea.Msg
}

func (t *tasks) start(jobs *jobs, owner ui.Screen, work ui.Task) {
	t.cancel(owner)
	ctx, cancel := context.WithCancel(context.Background())
	started := &task{owner, cancel}
	t.running = append(t.running, started)
	report := func(msg tea.Msg) {
		if ctx.Err() == nil {
			jobs.send(taskMsg{started, msg})
		}
	}
	jobs.spawn(func() {
		result, err := work.Run(ctx, report)
		if err != nil {
			result = failure(work.Failure, err)
		}
		report(result)
	})
}

// cancel ends the tasks of these screens.
func (t *tasks) cancel(owners ...ui.Screen) {
	t.running = slices.DeleteFunc(t.running, func(each *task) bool {
		if !slices.Contains(owners, each.owner) {
			return false
		}
		each.cancel()
		return true
	})
}

// wanted is false for a message that was on its way when its task was cancelled.
func (t *tasks) wanted(msg taskMsg) bool { return slices.Contains(t.running, msg.task) }
