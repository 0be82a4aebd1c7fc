package store

import (
	"context"
	"database/sql"
	"errors"
	"strings"
	"sync/atomic"
	"time"
	"unicode/utf8"

	"github.com/jmoiron/sqlx"
)

// A write waits this long for the others, and then 2 s more for another program's lock.
const writeTimeout = 3 * time.Second

var errDatabaseFull = errors.New("this host's database is full")

// database runs writes one at a time. Reads never wait for them.
type database struct {
	readers, writer *sqlx.DB
	maxBytes        int64
	now             func() time.Time // decides which daily is today's
	version         atomic.Uint64    // changes whenever what a read would show may have changed

	writing chan struct{} // full while a write runs
	eraser  eraser        // guarded by writing
}

// queryer is the pool of readers or a transaction.
type queryer interface {
	GetContext(ctx context.Context, dest any, query string, args ...any) error
	SelectContext(ctx context.Context, dest any, query string, args ...any) error
}

// transaction is a write in progress.
type transaction struct {
	*sqlx.Tx
	maxBytes int64
	onCommit []func() // update what is kept in memory
	erases   bool     // what it deletes must leave the database's files at once
}

// read runs queries outside any transaction.
func (db *database) read(_ context.Context, query func(queryer) error) error {
	return explain(query(db.readers))
}

// write makes all of a change or none of it, durably.
func (db *database) write(ctx context.Context, change func(*transaction) error) error {
	select {
	case db.writing <- struct{}{}:
		defer func() { <-db.writing }()
	case <-time.After(writeTimeout):
		return errBusy
	case <-ctx.Done():
		return ctx.Err()
	}
	begun, err := db.writer.BeginTxx(ctx, nil)
	if err != nil {
		return explain(err)
	}
	defer func() { _ = begun.Rollback() }() // does nothing after a commit
	tx := &transaction{Tx: begun, maxBytes: db.maxBytes}
	if err := change(tx); err != nil {
		return explain(err)
	}
	if err := tx.Commit(); err != nil {
		return explain(err)
	}
	for _, update := range tx.onCommit {
		update()
	}
	db.version.Add(1)
	db.eraser.afterWrite(context.WithoutCancel(ctx), db.writer, tx.erases)
	return nil
}

// close waits for the write in progress.
func (db *database) close() error {
	db.writing <- struct{}{}
	defer func() { <-db.writing }()
	// The writer goes last, to fold the write-ahead log into the database.
	return errors.Join(db.readers.Close(), db.writer.Close())
}

func (tx *transaction) exec(ctx context.Context, query string, args ...any) error {
	_, err := tx.ExecContext(ctx, query, args...)
	return err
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

// checkRoom returns errDatabaseFull if the database has reached its cap.
func (tx *transaction) checkRoom(ctx context.Context) error {
	return tx.checkSize(ctx, max(tx.maxBytes, minMaxBytes))
}

// checkRoomForReplay keeps the last tenth of the database for smaller things.
func (tx *transaction) checkRoomForReplay(ctx context.Context, size int) error {
	return tx.checkSize(ctx, tx.maxBytes/10*9-int64(size))
}

func (tx *transaction) checkSize(ctx context.Context, limit int64) error {
	used, err := usedBytes(ctx, tx)
	if err == nil && used >= limit {
		return errDatabaseFull
	}
	return err
}

// isStorable reports whether a column of text could hold s.
func isStorable(s string) bool { return utf8.ValidString(s) && !strings.ContainsRune(s, 0) }

// optional takes a missing row as no error.
func optional(err error) error {
	if errors.Is(err, sql.ErrNoRows) {
		return nil
	}
	return err
}
