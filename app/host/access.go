package host

import (
	"context"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/lolgrid/lolgrid/actors/lobby/record"
	"github.com/lolgrid/lolgrid/app/store"
)

// keyCheckInterval is how long a visit may outlast its ssh key or its account.
const keyCheckInterval = 20 * time.Second

// accessWatcher ends the visit of anyone who is banned or signed out, through any host.
type accessWatcher struct {
	store *store.Store

	mu       sync.Mutex
	visitors map[*visitor]struct{}
}

func newAccessWatcher(s *store.Store) *accessWatcher {
	return &accessWatcher{store: s, visitors: map[*visitor]struct{}{}}
}

// watch includes a visitor in the checks until stop is called.
func (w *accessWatcher) watch(v *visitor) (stop func()) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.visitors[v] = struct{}{}
	w.checkBan(v) // a ban may have come since they were identified
	return func() {
		w.mu.Lock()
		defer w.mu.Unlock()
		delete(w.visitors, v)
	}
}

func (w *accessWatcher) all() []*visitor {
	w.mu.Lock()
	defer w.mu.Unlock()
	return slices.Collect(maps.Keys(w.visitors))
}

func (w *accessWatcher) checkBan(v *visitor) {
	if v.isBanned(w.store) {
		v.end(errBanned)
	}
}

// checkKeys asks about all the ssh keys together, which costs far less than a query for each.
// An outage signs nobody out.
func (w *accessWatcher) checkKeys(ctx context.Context) error {
	byKey := map[record.KeyID][]*visitor{}
	for _, v := range w.all() {
		if v.account != nil {
			byKey[v.account.Key()] = append(byKey[v.account.Key()], v)
		}
	}
	signedOut, err := w.store.SignedOut(ctx, slices.Collect(maps.Keys(byKey)))
	for _, key := range signedOut {
		for _, v := range byKey[key] {
			v.end(errSignedOut)
		}
	}
	return err
}

// enforceAccess runs the checks until the host stops.
func (h *Host) enforceAccess() {
	h.connections.every(h.stopped, keyCheckInterval, func() {
		if err := h.access.checkKeys(h.stopped); err != nil && !h.stopped.started() {
			h.log.Error("cannot check the visitors' ssh keys", "error", err)
		}
	})
	for {
		select {
		case <-h.store.BansAdded():
			h.lobby.EnforceBans()
			for _, v := range h.access.all() {
				h.access.checkBan(v)
			}
		case <-h.stopped.Done():
			return
		}
	}
}
