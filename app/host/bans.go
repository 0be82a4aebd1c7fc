package host

import (
	"context"
	"sync"

	"github.com/lolgrid/lolgrid/app/store"
)

// banWatcher tells the host's visitors when they are banned.
type banWatcher struct {
	store *store.Store

	mu       sync.Mutex
	visitors map[*visitor]context.CancelFunc // each cancels its visitor's banned
}

func newBanWatcher(bans *store.Store) *banWatcher {
	return &banWatcher{store: bans, visitors: map[*visitor]context.CancelFunc{}}
}

// watch sets v.banned, and keeps it up to date until stop is called.
func (w *banWatcher) watch(v *visitor) (stop func()) {
	w.mu.Lock()
	defer w.mu.Unlock()
	v.banned, w.visitors[v] = context.WithCancel(context.Background())
	if v.isBanned(w.store) { // a ban may have come since they were identified
		w.visitors[v]()
	}
	return func() {
		w.mu.Lock()
		defer w.mu.Unlock()
		delete(w.visitors, v)
	}
}

func (w *banWatcher) checkAll() {
	w.mu.Lock()
	defer w.mu.Unlock()
	for v, cancel := range w.visitors {
		if v.isBanned(w.store) {
			cancel()
		}
	}
}

// enforceBans ends the visits of those whom any host bans, until this one stops.
func (h *Host) enforceBans() {
	for {
		select {
		case <-h.store.BansAdded():
			h.lobby.EnforceBans()
			h.bans.checkAll()
		case <-h.stopped.Done():
			return
		}
	}
}
