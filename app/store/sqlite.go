package store

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"github.com/gofrs/flock"
	"github.com/jmoiron/sqlx"
	"github.com/pressly/goose/v3"
)

const (
	databaseFile = "lolgrid.db"
	lockFile     = "lolgrid.lock"
	probeFile    = "lolgrid.probe"
	hostKeyFile  = "ssh_host_ed25519_key"

	probeBytes = 256 << 10
)

// On macOS only fullfsync makes the drive itself write what it was sent.
const (
	readOnly  = "mode=ro&_pragma=busy_timeout(2000)"
	readWrite = "_txlock=immediate&_pragma=busy_timeout(2000)&_pragma=journal_mode(WAL)&_pragma=synchronous(FULL)" +
		"&_pragma=foreign_keys(ON)&_pragma=secure_delete(ON)&_pragma=fullfsync(ON)"
)

// HostKeyPath is where a data folder keeps its ssh host key.
func HostKeyPath(dir string) string { return filepath.Join(dir, hostKeyFile) }

// checkNotURL keeps a URL that was typed in the wrong place, with its password, out of
// errors, logs and the names of folders.
func checkNotURL(dir string) error {
	if strings.Contains(dir, "://") {
		return errors.New("--data takes a folder; to use PostgreSQL type --database, and back it up with pg_dump")
	}
	return nil
}

// sqliteFolder is the backend of one host, which has its data folder to itself.
type sqliteFolder struct {
	dir      string
	fileLock *flock.Flock
	writer   *sqlx.DB
	eraser   eraser // only the one write in progress uses it
	probing  sync.Mutex
}

func openSQLite(ctx context.Context, dir string) (*database, error) {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, err
	}
	lock := flock.New(filepath.Join(dir, lockFile))
	locked, err := lock.TryLock()
	if err != nil {
		return nil, err
	}
	if !locked {
		return nil, errors.New("another lolgrid host is using this data folder; stop it, or give this one another folder")
	}
	path := filepath.Join(dir, databaseFile)
	writer, err := openWriter(ctx, path)
	if err != nil {
		return nil, errors.Join(err, lock.Unlock())
	}
	// An upgrade or a crash can leave erased data in the log.
	folder := &sqliteFolder{dir: dir, fileLock: lock, writer: writer, eraser: eraser{inLog: true}}
	readers, err := newSQLitePool(path, readOnly, maxReaders)
	if err != nil {
		return nil, errors.Join(err, folder.close())
	}
	return &database{backend: folder, readers: readers, writing: make(chan struct{}, 1)}, nil
}

// openWriter creates or upgrades the database as needed.
func openWriter(ctx context.Context, path string) (*sqlx.DB, error) {
	// SQLite gives its other files the permissions of this one.
	if err := createPrivateFile(path); err != nil && !errors.Is(err, os.ErrExist) {
		return nil, err
	}
	if err := checkVersion(ctx, path); err != nil {
		return nil, err
	}
	writer, err := newSQLitePool(path, readWrite, 1)
	if err != nil {
		return nil, err
	}
	if err := migrate(ctx, writer, goose.DialectSQLite3, "migrations"); err != nil {
		return nil, errors.Join(err, writer.Close())
	}
	return writer, nil
}

func newSQLitePool(path, options string, connections int) (*sqlx.DB, error) {
	db, err := sqlx.Open("sqlite", "file:"+url.PathEscape(path)+"?"+options)
	if err != nil {
		return nil, err
	}
	db.SetMaxOpenConns(connections)
	db.SetMaxIdleConns(connections)
	return db, nil
}

// checkVersion refuses a database from a newer release. It has a read-only
// connection to itself, as even closing a writable one can change the file.
func checkVersion(ctx context.Context, path string) error {
	db, err := newSQLitePool(path, readOnly, 1)
	if err != nil {
		return err
	}
	defer db.Close()
	var versioned bool
	err = db.GetContext(ctx, &versioned, `SELECT count(*) FROM sqlite_schema WHERE name = 'goose_db_version'`)
	if err != nil || !versioned {
		return err
	}
	_, err = readVersion(ctx, db, schemaVersion)
	return err
}

func (f *sqliteFolder) begin(ctx context.Context) (*sqlx.Tx, error) {
	return f.writer.BeginTxx(ctx, nil)
}

// lockClause is empty, as SQLite runs one write at a time.
func (*sqliteFolder) lockClause() string { return "" }

func (f *sqliteFolder) committed(ctx context.Context, erased bool) {
	f.eraser.afterWrite(ctx, f.writer, erased)
}

func (*sqliteFolder) usedBytes(ctx context.Context, q queryer) (int64, error) {
	return bytesInUse(ctx, q)
}

// bytesInUse is the size of the database without its free pages.
func bytesInUse(ctx context.Context, q queryer) (size int64, err error) {
	err = q.GetContext(ctx, &size, `
		SELECT (page_count - freelist_count) * page_size FROM pragma_page_count, pragma_freelist_count, pragma_page_size`)
	return size, err
}

// checkWritable writes a file. A write to the database would prove less, as it reuses space in the log.
func (f *sqliteFolder) checkWritable() error {
	f.probing.Lock()
	defer f.probing.Unlock()
	probe := filepath.Join(f.dir, probeFile)
	defer os.Remove(probe)
	if err := os.WriteFile(probe, make([]byte, probeBytes), 0o600); err != nil {
		return fmt.Errorf("the host's disk is full or cannot be written: %w", err)
	}
	return nil
}

func (f *sqliteFolder) close() error { return errors.Join(f.writer.Close(), f.fileLock.Unlock()) }

// createPrivateFile makes an empty file, unless the name is taken.
func createPrivateFile(path string) error {
	return writePrivateFile(path, func(io.Writer) error { return nil })
}
