package store

import (
	"context"
	"database/sql"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"sync"
	"time"

	"github.com/pressly/goose/v3"
	"modernc.org/sqlite"
	codes "modernc.org/sqlite/lib"
)

// A write waits this long for its turn, and then 2 s more for another program's lock.
const turnTimeout = 3 * time.Second

const (
	readOnly  = "mode=ro&_pragma=busy_timeout(2000)"
	readWrite = "_txlock=immediate&_pragma=busy_timeout(2000)&_pragma=journal_mode(WAL)&_pragma=synchronous(FULL)" +
		"&_pragma=foreign_keys(ON)&_pragma=secure_delete(ON)"
)

var (
	errFull    = errors.New("the host's disk is full")
	errBusy    = errors.New("the host's database is locked or too busy")
	errDamaged = errors.New("the database is damaged, or is not lolgrid's")
)

func connect(path, options string, connections int) (*sql.DB, error) {
	db, err := sql.Open("sqlite", "file:"+url.PathEscape(path)+"?"+options)
	if err != nil {
		return nil, err
	}
	db.SetMaxOpenConns(connections)
	db.SetMaxIdleConns(connections)
	return db, nil
}

// explain puts SQLite's errors in plain words.
func explain(err error) error {
	cause, ok := errors.AsType[*sqlite.Error](err)
	if !ok {
		return err
	}
	switch primary := uint8(cause.Code()); primary {
	case codes.SQLITE_FULL:
		return errFull
	case codes.SQLITE_BUSY, codes.SQLITE_LOCKED:
		return errBusy
	case codes.SQLITE_CORRUPT, codes.SQLITE_NOTADB:
		return errDamaged
	}
	return fmt.Errorf("the host's database failed: %w", err)
}

//go:embed migrations/*.sql
var migrations embed.FS

func migrator(db *sql.DB) (*goose.Provider, error) {
	files, err := fs.Sub(migrations, "migrations")
	if err != nil {
		return nil, err
	}
	return goose.NewProvider(goose.DialectSQLite3, db, files)
}

func migrate(db *sql.DB) error {
	provider, err := migrator(db)
	if err != nil {
		return err
	}
	_, err = provider.Up(context.Background())
	return err
}

// checkVersion refuses a database from a newer release. It has a read-only
// connection to itself, as even closing a writable one can change the file.
func checkVersion(path string) error {
	db, err := connect(path, readOnly, 1)
	if err != nil {
		return err
	}
	defer db.Close()
	var versioned bool
	err = get(db, `SELECT count(*) FROM sqlite_schema WHERE name = 'goose_db_version'`).Scan(&versioned)
	if err != nil || !versioned {
		return err
	}
	var version int
	if err := get(db, `SELECT coalesce(max(version_id), 0) FROM goose_db_version`).Scan(&version); err != nil {
		return err
	}
	provider, err := migrator(db)
	if err != nil {
		return err
	}
	if known := len(provider.ListSources()); version > known {
		return fmt.Errorf("the database is from a newer lolgrid (its version is %d, and this release knows %d): upgrade lolgrid to use it", version, known)
	}
	return nil
}

// source is a pool of connections or a transaction.
type source interface {
	QueryContext(ctx context.Context, query string, args ...any) (*sql.Rows, error)
	QueryRowContext(ctx context.Context, query string, args ...any) *sql.Row
}

func get(from source, query string, args ...any) *sql.Row {
	return from.QueryRowContext(context.Background(), query, args...)
}

// optional takes a missing row as no error.
func optional(err error) error {
	if errors.Is(err, sql.ErrNoRows) {
		return nil
	}
	return err
}

// each prepares to scan every row of a query into columns, with a visit after each.
func each(from source, query string, args ...any) func(visit func(), columns ...any) error {
	return func(visit func(), columns ...any) error {
		rows, err := from.QueryContext(context.Background(), query, args...)
		if err != nil {
			return err
		}
		defer rows.Close()
		for rows.Next() {
			if err := rows.Scan(columns...); err != nil {
				return err
			}
			visit()
		}
		return rows.Err()
	}
}

// transaction is a write in progress.
type transaction struct {
	*sql.Tx
	mirrors []func()
}

func (tx *transaction) exec(query string, args ...any) error {
	_, err := tx.ExecContext(context.Background(), query, args...)
	return err
}

// mirror updates the store's copies in memory, if the write succeeds.
func (tx *transaction) mirror(update func()) { tx.mirrors = append(tx.mirrors, update) }

// write makes all of a change or none of it.
func (s *Store) write(change func(*transaction) error) error {
	select {
	case s.turn <- struct{}{}:
		defer func() { <-s.turn }()
	case <-time.After(turnTimeout):
		return errBusy
	}
	begun, err := s.writer.BeginTx(context.Background(), nil)
	if err != nil {
		return explain(err)
	}
	defer func() { _ = begun.Rollback() }() // does nothing after a commit
	tx := &transaction{Tx: begun}
	if err := change(tx); err != nil {
		return explain(err)
	}
	if err := tx.Commit(); err != nil {
		return explain(err)
	}
	s.tops.Store(new(sync.Map))
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, update := range tx.mirrors {
		update()
	}
	return nil
}
