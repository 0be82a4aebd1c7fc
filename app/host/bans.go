package host

import (
	"sync"

	"github.com/lolgrid/lolgrid/app/store"
)

// banWatcher ends the stay of a visitor who is banned.
type banWatcher struct {
	store *store.Store

	mu       sync.Mutex
	visitors map[*visitor]struct{}
}

func newBanWatcher(bans *store.Store) *banWatcher {
	return &banWatcher{store: bans, visitors: map[*visitor]struct{}{}}
}

// watch checks a visitor now, and after each ban until stop is called.
func (w *banWatcher) watch(v *visitor) (stop func()) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.visitors[v] = struct{}{}
	if v.isBanned(w.store) { // a ban may have come since they were identified
		v.end(errBanned)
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
	for v := range w.visitors {
		if v.isBanned(w.store) {
			v.end(errBanned)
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
