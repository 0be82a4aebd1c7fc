package store

import (
	"context"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"net/url"

	"github.com/jmoiron/sqlx"
	"github.com/pressly/goose/v3"
	"modernc.org/sqlite"
	codes "modernc.org/sqlite/lib"

	"github.com/lolgrid/lolgrid/actors/lobby/record"
)

// On macOS only fullfsync makes the drive itself write what it was sent.
const (
	readOnly  = "mode=ro&_pragma=busy_timeout(2000)"
	readWrite = "_txlock=immediate&_pragma=busy_timeout(2000)&_pragma=journal_mode(WAL)&_pragma=synchronous(FULL)" +
		"&_pragma=foreign_keys(ON)&_pragma=secure_delete(ON)&_pragma=fullfsync(ON)"
)

var (
	errDiskFull = fmt.Errorf("%w: its disk is full", record.ErrUnavailable)
	errBusy     = fmt.Errorf("%w: it is locked or too busy", record.ErrUnavailable)
	errDamaged  = errors.New("the database is damaged, or is not lolgrid's")
)

func connect(path, options string, connections int) (*sqlx.DB, error) {
	db, err := sqlx.Open("sqlite", "file:"+url.PathEscape(path)+"?"+options)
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
		return errDiskFull
	case codes.SQLITE_BUSY, codes.SQLITE_LOCKED:
		return errBusy
	case codes.SQLITE_CORRUPT, codes.SQLITE_NOTADB:
		return errDamaged
	}
	return fmt.Errorf("the host's database failed: %w", err)
}

//go:embed migrations/*.sql
var migrations embed.FS

func migrator(db *sqlx.DB) (*goose.Provider, error) {
	files, err := fs.Sub(migrations, "migrations")
	if err != nil {
		return nil, err
	}
	return goose.NewProvider(goose.DialectSQLite3, db.DB, files)
}

func migrate(ctx context.Context, db *sqlx.DB) error {
	provider, err := migrator(db)
	if err != nil {
		return err
	}
	_, err = provider.Up(ctx)
	return err
}

// checkVersion refuses a database from a newer release. It has a read-only
// connection to itself, as even closing a writable one can change the file.
func checkVersion(ctx context.Context, path string) error {
	db, err := connect(path, readOnly, 1)
	if err != nil {
		return err
	}
	defer db.Close()
	var versioned bool
	err = db.GetContext(ctx, &versioned, `SELECT count(*) FROM sqlite_schema WHERE name = 'goose_db_version'`)
	if err != nil || !versioned {
		return err
	}
	var version int
	if err := db.GetContext(ctx, &version, `SELECT coalesce(max(version_id), 0) FROM goose_db_version`); err != nil {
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

// usedBytes is the size of the database without the pages that it can use again.
func usedBytes(ctx context.Context, q queryer) (size int64, err error) {
	err = q.GetContext(ctx, &size, `
		SELECT (page_count - freelist_count) * page_size FROM pragma_page_count, pragma_freelist_count, pragma_page_size`)
	return size, err
}
