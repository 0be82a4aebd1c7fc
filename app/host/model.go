package host

import (
	"context"
	"time"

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

// idleCheckMsg says that the idle timeout may have passed.
type idleCheckMsg struct{}

// hostedModel adds the host's concerns to a visitor's model: its notices, the shutdown
// and the idle timeout.
type hostedModel struct {
	model
	host        *Host
	loginFailed bool
	end         context.CancelCauseFunc

	lastActive  time.Time
	idleCheck   *time.Timer
	stopClosing func() bool
}

func (m *hostedModel) Attach(send func(tea.Msg)) {
	m.lastActive = time.Now()
	m.idleCheck = time.AfterFunc(m.host.config.Limits.Idle, func() { send(idleCheckMsg{}) })
	m.stopClosing = context.AfterFunc(m.host.closing, func() {
		send(closingNotice)
		send(app.Closing{})
	})
	m.model.Attach(send)
}

func (m *hostedModel) Init() tea.Cmd {
	if m.loginFailed {
		return tea.Batch(m.model.Init(), func() tea.Msg { return guestNotice })
	}
	return m.model.Init()
}

func (m *hostedModel) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	if m.Engaged() {
		m.lastActive = time.Now()
	}
	switch input := msg.(type) {
	case tea.KeyPressMsg, tea.PasteMsg:
		m.lastActive = time.Now()
	case tea.CursorPositionMsg:
		if !term.DrawsWide(input) {
			return m, nil
		}
		msg = app.WideAmbiguous{}
	case idleCheckMsg:
		if left := m.host.config.Limits.Idle - time.Since(m.lastActive); left > 0 {
			m.idleCheck.Reset(left)
		} else {
			m.end(errIdle)
		}
		return m, nil
	}
	_, cmd := m.model.Update(msg)
	return m, cmd
}

func (m *hostedModel) Close() {
	m.idleCheck.Stop()
	m.stopClosing()
	m.model.Close()
}
