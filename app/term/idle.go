package term

import (
	"time"

	tea "charm.land/bubbletea/v2"
)

// idleCheckMsg says that the idle timeout may have passed.
type idleCheckMsg struct{}

// IdleTimer tells when a player has pressed no key for too long, outside any game.
type IdleTimer struct {
	timeout    time.Duration
	lastActive time.Time
	check      *time.Timer
}

// NewIdleTimer starts a timer that wakes a program through send.
func NewIdleTimer(timeout time.Duration, send func(tea.Msg)) *IdleTimer {
	return &IdleTimer{timeout, time.Now(), time.AfterFunc(timeout, func() { send(idleCheckMsg{}) })}
}

// Update takes each of the program's messages, and whether the player plays or watches a game.
// It reports whether the message was the timer's own, and whether the time is up.
func (t *IdleTimer) Update(msg tea.Msg, engaged bool) (own, expired bool) {
	if engaged {
		t.lastActive = time.Now()
	}
	switch msg.(type) {
	case tea.KeyPressMsg, tea.PasteMsg:
		t.lastActive = time.Now()
	case idleCheckMsg:
		left := t.timeout - time.Since(t.lastActive)
		if left > 0 {
			t.check.Reset(left)
		}
		return true, left <= 0
	}
	return false, false
}

// Stop ends the timer.
func (t *IdleTimer) Stop() { t.check.Stop() }
