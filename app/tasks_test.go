package app

import (
	"context"
	"slices"
	"testing"
	"testing/synctest"

	tea "charm.land/bubbletea/v2"

	"github.com/lolgrid/lolgrid/app/profile"
	"github.com/lolgrid/lolgrid/app/screen/dialog"
	"github.com/lolgrid/lolgrid/app/ui"
)

// listener keeps the texts that it is sent.
type listener struct {
	dialog.Wait
	chatCount []string
}

func (l *listener) Update(_ *ui.Env, msg tea.Msg) ui.Request {
	if text, ok := msg.(string); ok {
		l.chatCount = append(l.chatCount, text)
	}
	return nil
}

func TestATaskHoldsUpNoCommandAndEndsWithItsScreen(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		m, inbox, screen := New(Config{Profile: profile.InMemory()}), make(chan tea.Msg, 8), &listener{}
		m.Attach(func(msg tea.Msg) { inbox <- msg })
		defer m.Close()
		do := func(request ui.Request) {
			m.do(screen, request)
			for synctest.Wait(); len(inbox) > 0; synctest.Wait() {
				m.Update(<-inbox)
			}
		}
		cancelled := 0
		endless := ui.Task{Run: func(ctx context.Context, report func(tea.Msg)) (tea.Msg, error) {
			report("justStarted")
			<-ctx.Done()
			cancelled++
			return "too late", nil
		}}
		m.open(screen)
		do(endless)
		do(ui.Command{Run: func(context.Context) (tea.Msg, error) { return "command", nil }})
		do(endless)
		do(ui.Pop{})
		if want := []string{"justStarted", "command", "justStarted"}; !slices.Equal(screen.chatCount, want) || cancelled != 2 {
			t.Errorf("chatCount %q, and %d tasks were cancelled", screen.chatCount, cancelled)
		}
	})
}
