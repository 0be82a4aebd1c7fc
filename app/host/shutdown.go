package host

import (
	"context"
	"sync"
)

// Shutdown tells everybody, and lets running games go on until the grace time is
// over or ctx ends. It returns when everything has stopped.
func (h *Host) Shutdown(ctx context.Context) (err error) {
	h.shutdown.Do(func() {
		ctx, cancel := context.WithTimeout(ctx, h.config.Grace)
		defer cancel()
		h.log.Info("shutting down", "visitors", h.passes.taken(), "grace", h.config.Grace)
		h.closing.begin()
		context.AfterFunc(ctx, h.evicting.begin)
		h.server.Drain(ctx)
		h.sessions.wait()

		closeAll(h.ports.ssh)
		h.server.Close()
		h.closed.begin()
		h.connections.wait()
		_ = h.web.Close()
		h.serving.Wait()
		h.limiter.refusing.Wait()
		err = h.store.Close()
	})
	return err
}

// crowd is a WaitGroup that turns newcomers away once somebody waits on it.
type crowd struct {
	mu      sync.Mutex
	awaited bool
	present sync.WaitGroup
}

func (c *crowd) enter() bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	if !c.awaited {
		c.present.Add(1)
	}
	return !c.awaited
}

func (c *crowd) leave() { c.present.Done() }

func (c *crowd) wait() {
	c.mu.Lock()
	c.awaited = true
	c.mu.Unlock()
	c.present.Wait()
}

// stage is a step of the shutdown. Its context is done once it has begun.
type stage struct {
	context.Context
	begin context.CancelFunc
}

func newStage() stage {
	ctx, cancel := context.WithCancel(context.Background())
	return stage{ctx, cancel}
}

func (s stage) begun() bool { return s.Err() != nil }
