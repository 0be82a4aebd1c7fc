package local

import (
	"errors"

	tea "charm.land/bubbletea/v2"

	"github.com/lolgrid/lolgrid/app/term"
)

var errIdle = errors.New("you were idle for too long; come back any time")

// idleQuitter applies a host's idle timeout to a model that runs here. The host cannot,
// since the client sends the same pings whether or not anybody is at the keyboard.
type idleQuitter struct {
	tea.Model
	engaged func() bool
	timer   *term.IdleTimer
	expired bool
}

func (q *idleQuitter) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	switch own, expired := q.timer.Update(msg, q.engaged()); {
	case expired:
		q.expired = true
		return q, tea.Quit
	case own:
		return q, nil
	}
	_, cmd := q.Model.Update(msg)
	return q, cmd
}
