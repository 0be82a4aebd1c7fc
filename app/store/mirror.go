package store

import (
	"context"
	"log/slog"
	"sync"
	"time"
)

const (
	// pollInterval lets a ban hold on every host within 2 s. An idle poll reads one row.
	pollInterval = 500 * time.Millisecond
	// reloadInterval bounds how long the mirror can miss a change that was made by hand.
	reloadInterval = 10 * time.Minute
)

// mirror keeps the nicknames and bans in memory in step with the database. A write
// that changes them raises host.revision. The lock on that row puts such writes in one
// order on all hosts.
type mirror struct {
	db    *database
	names *nicknames
	bans  *banList

	mu       sync.Mutex // held for a whole refresh
	revision int64
	loaded   time.Time // when everything was last read; zero after a failure
}

// nextRevision tells every host's mirror of a change, and returns its number.
func (tx *transaction) nextRevision(ctx context.Context) (revision int64, err error) {
	tx.mirrored = true
	err = tx.GetContext(ctx, &revision, `UPDATE host SET revision = revision + 1 RETURNING revision`)
	return revision, err
}

// refresh reads what has changed. It reads everything after a failure, since the
// database may have come back with other contents.
func (m *mirror) refresh(ctx context.Context) error {
	m.mu.Lock()
	defer m.mu.Unlock()
	err := m.read(ctx, timedQueryer{m.db.readers})
	if err != nil {
		m.loaded = time.Time{}
	}
	return err
}

func (m *mirror) read(ctx context.Context, q queryer) error {
	var revision int64
	if err := q.GetContext(ctx, &revision, `SELECT revision FROM host`); err != nil {
		return err
	}
	stale := time.Since(m.loaded) > reloadInterval || revision < m.revision
	if !stale && revision == m.revision {
		return nil
	}
	if err := m.bans.load(ctx, q); err != nil {
		return err
	}
	var err error
	if stale {
		m.loaded = time.Now()
		err = m.names.loadAll(ctx, q)
	} else {
		err = m.names.loadSince(ctx, q, m.revision)
	}
	m.revision = revision
	return err
}

// poll reads other hosts' writes until ctx ends, and saves the bans that an outage held up.
func (m *mirror) poll(ctx context.Context, log *slog.Logger) {
	ticker := time.NewTicker(pollInterval)
	defer ticker.Stop()
	for reachable := true; ; {
		select {
		case <-ctx.Done():
			return
		case <-ticker.C:
		}
		err := m.refresh(ctx)
		switch {
		case ctx.Err() != nil:
		case err != nil && reachable:
			log.Error("the database cannot be read", "error", err)
		case err == nil && !reachable:
			log.Info("the database is back")
		}
		reachable = err == nil
		if reachable {
			_ = m.bans.save(ctx) // the next poll tries again
		}
	}
}
