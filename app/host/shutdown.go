package host

import (
	"context"
	"sync"
	"time"

	"github.com/lolgrid/lolgrid/proto"
)

// Shutdown tells everybody, and lets running games go on until the grace time is
// over or ctx ends. It returns when everything has stopped.
func (h *Host) Shutdown(ctx context.Context) (err error) {
	h.shutdown.Do(func() {
		ctx, cancel := context.WithTimeout(ctx, h.config.Grace)
		defer cancel()
		h.log.Info("shutting down", "visitors", h.visitorSlots.taken(), "grace", h.config.Grace)
		h.closing.start()
		h.lobby.Drain(ctx)
		// Only now may sessions be cut, or the lobby would take their players for quitters.
		context.AfterFunc(ctx, h.graceOver.start)
		h.lobbyDrained.start()
		h.sessions.drain()

		if h.listeners.ssh != nil {
			_ = h.listeners.ssh.Close()
		}
		h.lobby.Close()
		h.stopped.start()
		h.connections.drain()
		_ = h.web.Close()
		h.background.Wait()
		err = h.store.Close()
	})
	return err
}

// drainGroup is a WaitGroup that refuses additions once somebody waits on it.
type drainGroup struct {
	mu       sync.Mutex
	draining bool
	running  sync.WaitGroup
}

func (g *drainGroup) add() bool {
	g.mu.Lock()
	defer g.mu.Unlock()
	if !g.draining {
		g.running.Add(1)
	}
	return !g.draining
}

func (g *drainGroup) done() { g.running.Done() }

// every calls do after each interval, until ctx ends or the group drains. No goroutine
// waits between the calls, since each one makes every garbage collection longer.
func (g *drainGroup) every(ctx context.Context, interval time.Duration, do func()) {
	var timer *time.Timer
	timer = time.AfterFunc(proto.Never, func() {
		if ctx.Err() == nil && g.add() {
			defer g.done()
			do()
			timer.Reset(interval)
		}
	})
	timer.Reset(interval)
	context.AfterFunc(ctx, func() { timer.Stop() })
}

func (g *drainGroup) drain() {
	g.mu.Lock()
	g.draining = true
	g.mu.Unlock()
	g.running.Wait()
}

// shutdownPhase is a context that ends with errClosing once that phase has started.
type shutdownPhase struct {
	context.Context
	start context.CancelFunc
}

func newShutdownPhase() shutdownPhase {
	ctx, cancel := context.WithCancelCause(context.Background())
	return shutdownPhase{ctx, func() { cancel(errClosing) }}
}

func (p shutdownPhase) started() bool { return p.Err() != nil }
