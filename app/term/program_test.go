package term

import (
	"context"
	"sync/atomic"
	"testing"
	"testing/synctest"

	tea "charm.land/bubbletea/v2"

	"github.com/lolgrid/lolgrid/actors/background"
)

// slowNews can wait, and its Update lasts until it is closed.
type slowNews chan struct{}

func (slowNews) CanWait() bool { return true }

// countingModel counts its updates. It is never shown on a terminal.
type countingModel struct {
	Model
	updates atomic.Int32
}

func (*countingModel) Attach(func(tea.Msg)) {}
func (*countingModel) Init() tea.Cmd        { return nil }

func (m *countingModel) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	m.updates.Add(1)
	if news, ok := msg.(slowNews); ok {
		<-news
	}
	return m, nil
}

func TestNewsHoldsTheGateWhileItIsHandledAndKeysSkipIt(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		ctx, stop := context.WithCancel(t.Context())
		gate, news := background.NewGate(2, nil), make(slowNews)
		var first, second countingModel
		a, b := Start(ctx, &first, gate), Start(ctx, &second, gate)
		expect := func(when string, want int32) {
			synctest.Wait()
			if got := second.updates.Load(); got != want {
				t.Errorf("%s, the second model has had %d updates, want %d", when, got, want)
			}
		}
		go a.Send(news)
		synctest.Wait()
		go b.Send(news)
		expect("while the first handles its news", 0)
		b.Send(tea.KeyPressMsg{Code: 'x'})
		expect("after a key", 1)
		close(news)
		expect("after the first is done", 2)
		stop()
		_, _ = a.Wait(), b.Wait()
	})
}
