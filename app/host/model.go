package host

import (
	"context"

	tea "charm.land/bubbletea/v2"

	"github.com/lolgrid/lolgrid/app"
	"github.com/lolgrid/lolgrid/app/term"
)

const (
	closingNotice app.Notice = "This host is shutting down. A running game may finish first."
	guestNotice   app.Notice = "This host cannot open your account just now, so you are a guest and nothing will be saved."
)

// model is *app.Model, or a fake in tests.
type model interface {
	term.Model
	Close()
}

func newAppModel(config app.Config) model { return app.New(config) }

// hostedModel adds the host's concerns to a visitor's model: its notices, the shutdown
// and the idle timeout.
type hostedModel struct {
	model
	host        *Host
	loginFailed bool
	end         context.CancelCauseFunc

	idle        *term.IdleTimer
	stopClosing func() bool
}

func (m *hostedModel) Attach(send func(tea.Msg)) {
	m.idle = term.NewIdleTimer(m.host.config.Limits.Idle, send)
	m.stopClosing = context.AfterFunc(m.host.closing, func() {
		send(closingNotice)
		send(app.Closing{})
	})
	m.model.Attach(func(msg tea.Msg) {
		// Ticks wait too, or they would take the CPU from keys that came earlier.
		if _, isTick := msg.(app.Tick); isTick {
			m.host.limiter.queue.Wait()
		}
		send(msg)
	})
}

func (m *hostedModel) Init() tea.Cmd {
	if m.loginFailed {
		return tea.Batch(m.model.Init(), func() tea.Msg { return guestNotice })
	}
	return m.model.Init()
}

func (m *hostedModel) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	isTimer, expired := m.idle.Update(msg, m.Engaged())
	if expired {
		m.end(errIdle)
	}
	position, isPosition := msg.(tea.CursorPositionMsg)
	switch {
	case isPosition && term.DrawsWide(position):
		msg = app.WideAmbiguous{}
	case isPosition, isTimer:
		return m, nil
	}
	_, cmd := m.model.Update(msg)
	return m, cmd
}

func (m *hostedModel) Close() {
	m.idle.Stop()
	m.stopClosing()
	m.model.Close()
}
