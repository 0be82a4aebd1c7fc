package host

import (
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	tea "charm.land/bubbletea/v2"

	"github.com/lolgrid/lolgrid/app"
)

// blockQueue makes the queue stand still, as a garbage collection does, until release is called.
func (h *testHost) blockQueue() (release func()) {
	q := h.limiter.queue
	synctest.Wait()
	for range cap(q) {
		q <- struct{}{}
	}
	return func() {
		for range cap(q) {
			<-q
		}
		synctest.Wait()
	}
}

// tickingModel hands its send function to the test.
type tickingModel struct {
	model
	send *func(tea.Msg)
}

func (m tickingModel) Attach(send func(tea.Msg)) { *m.send = send }

func TestKeysAndGravityWaitTheirTurn(t *testing.T) {
	var send func(tea.Msg)
	newModel := func(config app.Config) model { return tickingModel{newFakeModel(config), &send} }
	inMemoryWith(t, newModel, unchanged, func(h *testHost) {
		s := h.visit("").see("kitteh")
		time.Sleep(time.Second)
		release := h.blockQueue()
		s.press("x")
		go send(app.Tick{})
		synctest.Wait()
		if text := s.text(); strings.Contains(text, "\nx") || strings.Contains(text, "app.Tick") {
			h.Errorf("something passed the queue:\n%s", text)
		}
		release()
		s.see("\nx", "app.Tick")
	})
}

func TestInputThatCameDuringAWaitDoesNotWaitAgain(t *testing.T) {
	inMemory(t, unchanged, func(h *testHost) {
		listener := must(h.memory.Join().Listen(h.Context(), 0))
		defer listener.Close()
		client, conn := h.dial(listener.Addr()), must(h.limitListener(listener, nil).Accept())
		defer conn.Close()
		var count atomic.Int32
		go func() {
			for {
				if _, err := conn.Read(make([]byte, 1)); err != nil {
					return
				}
				count.Add(1)
			}
		}()
		write := func(want int32) {
			must(client.Write([]byte("x")))
			synctest.Wait()
			if count.Load() != want {
				h.Errorf("%d bytes were read, want %d", count.Load(), want)
			}
		}
		write(1)
		defer h.blockQueue()()
		write(2)
		time.Sleep(2 * readTurn)
		write(2)
	})
}
