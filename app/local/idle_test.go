package local

import (
	"testing"
	"testing/synctest"
	"time"

	tea "charm.land/bubbletea/v2"

	"github.com/lolgrid/lolgrid/app/term"
)

type blankModel struct{ tea.Model }

func (m blankModel) Update(tea.Msg) (tea.Model, tea.Cmd) { return m, nil }

func TestAnIdlePlayerQuitsButNotWhileWatching(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		began, checks := time.Now(), make(chan tea.Msg, 1)
		quitter := &idleQuitter{
			Model:   blankModel{},
			engaged: func() bool { return time.Since(began) <= 2*time.Minute },
			timer:   term.NewIdleTimer(time.Minute, func(msg tea.Msg) { checks <- msg }),
		}
		for !quitter.expired {
			quitter.Update(<-checks)
		}
		if waited := time.Since(began); waited != 3*time.Minute {
			t.Errorf("quit after %v", waited)
		}
	})
}
