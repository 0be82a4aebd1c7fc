//go:build unix

package local

import (
	"os"
	"os/signal"
	"sync"
	"sync/atomic"

	tea "charm.land/bubbletea/v2"
	"golang.org/x/sys/unix"

	"github.com/lolgrid/lolgrid/app"
)

// canSuspend reports whether a shell with job control started this process.
// Otherwise nothing would resume it.
func canSuspend() bool {
	session, err := unix.Getsid(0)
	group, _ := unix.Getpgid(0)
	return err == nil && session != group
}

// suspender makes SIGTSTP restore the terminal before the process stops.
//
// Bubble Tea suspends by releasing the terminal and then raising SIGTSTP. A Go
// program that has caught that signal can never again be stopped by it, so the
// second one is answered with SIGSTOP.
type suspender struct{ releasing atomic.Bool }

// filter is for tea.WithFilter.
func (s *suspender) filter(_ tea.Model, msg tea.Msg) tea.Msg {
	if _, ok := msg.(tea.SuspendMsg); ok {
		s.releasing.Store(true)
	}
	return msg
}

// watch handles SIGTSTP until stop is called.
func (s *suspender) watch(program *tea.Program) (stop func()) {
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, unix.SIGTSTP)
	var running sync.WaitGroup
	running.Go(func() {
		for range signals {
			if s.releasing.Swap(false) {
				_ = unix.Kill(os.Getpid(), unix.SIGSTOP) // a process may always signal itself
			} else if canSuspend() {
				running.Go(func() { program.Send(app.Suspend{}) }) // Send waits while the program is suspending
			}
		}
	})
	return func() {
		signal.Stop(signals)
		close(signals)
		running.Wait()
	}
}
