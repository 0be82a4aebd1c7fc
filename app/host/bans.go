package host

import (
	"context"
	"sync"
)

// banWatch knows the visitors whom a new ban may have to end.
type banWatch struct {
	mu       sync.Mutex
	visitors map[*visitor]context.CancelFunc
}

// watch gives a visitor their context that is done once they are banned.
func (w *banWatch) watch(v *visitor) (stop func()) {
	w.mu.Lock()
	defer w.mu.Unlock()
	v.banned, w.visitors[v] = context.WithCancel(context.Background())
	return func() {
		w.mu.Lock()
		defer w.mu.Unlock()
		delete(w.visitors, v)
	}
}

// enforceBans ends the visits of those whom any host bans, until this one stops.
func (h *Host) enforceBans() {
	for {
		select {
		case <-h.store.BansAdded():
		case <-h.stopped.Done():
			return
		}
		h.lobby.EnforceBans()
		h.bans.mu.Lock()
		for v, ban := range h.bans.visitors {
			if !v.identity.Admin && h.store.Banned(v.identity.Account, v.identity.Address) {
				ban()
			}
		}
		h.bans.mu.Unlock()
	}
}
