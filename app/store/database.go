package store

import (
	"context"
	"database/sql"
	"errors"
	"math/rand/v2"
	"strings"
	"sync/atomic"
	"time"
	"unicode/utf8"

	"github.com/jmoiron/sqlx"
)

const (
	queueTimeout     = 3 * time.Second // how long a write waits for earlier ones
	statementTimeout = 10 * time.Second
	writeTimeout     = 30 * time.Second // for a whole write, with its retries

	maxAttempts = 8 // of a write that conflicts with others
	retryDelay  = 10 * time.Millisecond
)

// backend is what differs between SQLite and PostgreSQL.
type backend interface {
	begin(ctx context.Context) (*sqlx.Tx, error)
	// lockClause ends a SELECT that keeps other writes off the rows that it finds, until the
	// transaction ends. It is empty if there are no other writes.
	lockClause() string
	// committed is called after each write. If erased is set, no copy of the rows that
	// it deleted should stay on the disk.
	committed(ctx context.Context, erased bool)
	usedBytes(ctx context.Context, q queryer) (int64, error)
	close() error
}

// database runs reads and writes on either backend. Reads never wait for writes.
type database struct {
	backend  backend
	readers  *sqlx.DB
	leases   *sqlx.DB      // on PostgreSQL, a connection of their own, so that no load lets one run out
	writing  chan struct{} // holds a value for each write in progress
	maxBytes int64
	now      func() time.Time // decides which daily is today's
	writes   atomic.Uint64    // counts this host's changes, so that a cache can tell that it is stale

	// afterMirrored is called after each write that changed nicknames or bans.
	afterMirrored func(ctx context.Context)
}

// queryer is the pool of readers or a transaction.
type queryer interface {
	GetContext(ctx context.Context, dest any, query string, args ...any) error
	SelectContext(ctx context.Context, dest any, query string, args ...any) error
}

// timedQueryer gives up on a database that does not answer.
type timedQueryer struct{ q queryer }

func (t timedQueryer) GetContext(ctx context.Context, dest any, query string, args ...any) error {
	ctx, cancel := context.WithTimeout(ctx, statementTimeout)
	defer cancel()
	return t.q.GetContext(ctx, dest, query, args...)
}

func (t timedQueryer) SelectContext(ctx context.Context, dest any, query string, args ...any) error {
	ctx, cancel := context.WithTimeout(ctx, statementTimeout)
	defer cancel()
	return t.q.SelectContext(ctx, dest, query, args...)
}

// transaction is a write in progress. On PostgreSQL others run beside it, so it locks
// an account before it touches any of that account's rows.
type transaction struct {
	timedQueryer
	tx *sqlx.Tx
	db *database

	used     int64 // the database's size when it was first asked for, or 0
	erases   bool  // what it deletes must leave the database's files at once
	mirrored bool  // it changes nicknames or bans
}

// read runs statements on the pool of readers, outside any transaction.
func (db *database) read(query func(queryer) error) error {
	return explain(query(timedQueryer{db.readers}))
}

// write makes all of a change or none of it, durably. If it conflicts with another
// write, change is called again, so it must not build on what an earlier call set.
func (db *database) write(ctx context.Context, change func(*transaction) error) error {
	ctx, cancel := context.WithTimeout(ctx, writeTimeout)
	defer cancel()
	select {
	case db.writing <- struct{}{}:
		defer func() { <-db.writing }()
	case <-time.After(queueTimeout):
		return errBusy
	case <-ctx.Done():
		return explain(ctx.Err())
	}
	for attempts := 1; ; attempts++ {
		err := db.attempt(ctx, change)
		if err != nil && ctx.Err() != nil {
			err = ctx.Err()
		}
		if !isConflict(err) || attempts == maxAttempts {
			return explain(err)
		}
		time.Sleep(rand.N(retryDelay))
	}
}

func (db *database) attempt(ctx context.Context, change func(*transaction) error) error {
	begun, err := db.backend.begin(ctx)
	if err != nil {
		return err
	}
	defer func() { _ = begun.Rollback() }() // does nothing after a commit
	tx := &transaction{timedQueryer: timedQueryer{begun}, tx: begun, db: db}
	if err := change(tx); err != nil {
		return err
	}
	if err := begun.Commit(); err != nil {
		return err
	}
	ctx = context.WithoutCancel(ctx)
	if tx.mirrored {
		db.afterMirrored(ctx)
	}
	db.writes.Add(1)
	db.backend.committed(ctx, tx.erases)
	return nil
}

// close waits for the writes in progress.
func (db *database) close() error {
	for range cap(db.writing) {
		db.writing <- struct{}{}
		defer func() { <-db.writing }()
	}
	var err error
	if db.leases != nil {
		err = db.leases.Close()
	}
	// SQLite's writer goes last, to fold the write-ahead log into the database.
	return errors.Join(err, db.readers.Close(), db.backend.close())
}

func (tx *transaction) exec(ctx context.Context, query string, args ...any) error {
	ctx, cancel := context.WithTimeout(ctx, statementTimeout)
	defer cancel()
	_, err := tx.tx.ExecContext(ctx, query, args...)
	return err
}

// lock keeps other writes off the rows that a SELECT finds.
func (tx *transaction) lock(ctx context.Context, query string, args ...any) error {
	if clause := tx.db.backend.lockClause(); clause != "" {
		return tx.exec(ctx, query+clause, args...)
	}
	return nil
}

// execAll runs statements that take the same arguments.
func (tx *transaction) execAll(ctx context.Context, queries []string, args ...any) error {
	for _, query := range queries {
		if err := tx.exec(ctx, query, args...); err != nil {
			return err
		}
	}
	return nil
}

// checkSpace returns errDatabaseFull if the database has reached its cap.
func (tx *transaction) checkSpace(ctx context.Context) error {
	return tx.checkSize(ctx, max(tx.db.maxBytes, minMaxBytes))
}

// checkSpaceForReplay keeps the last tenth of the database for smaller things.
func (tx *transaction) checkSpaceForReplay(ctx context.Context, size int) error {
	return tx.checkSize(ctx, tx.db.maxBytes/10*9-int64(size))
}

func (tx *transaction) checkSize(ctx context.Context, limit int64) (err error) {
	if tx.used == 0 {
		tx.used, err = tx.db.backend.usedBytes(ctx, tx)
	}
	if err == nil && tx.used >= limit {
		return errDatabaseFull
	}
	return err
}

// isFull is checkSpace for a write that goes on either way.
func (tx *transaction) isFull(ctx context.Context) (bool, error) {
	err := tx.checkSpace(ctx)
	if errors.Is(err, errDatabaseFull) {
		return true, nil
	}
	return false, err
}

// isStorable reports whether PostgreSQL would accept s as text.
func isStorable(s string) bool { return utf8.ValidString(s) && !strings.ContainsRune(s, 0) }

func ignoreNoRows(err error) error {
	if errors.Is(err, sql.ErrNoRows) {
		return nil
	}
	return err
}
