//go:build !unix

package local

import tea "charm.land/bubbletea/v2"

func canSuspend() bool { return false }

// suspender does nothing on a system without job control.
type suspender struct{}

func (*suspender) filter(_ tea.Model, msg tea.Msg) tea.Msg { return msg }

func (*suspender) watch(*tea.Program) (stop func()) { return func() {} }
