// Package store is a host's database: accounts, their games and ratings, the
// leaderboards, bans and backups. All of lolgrid's SQL is here, and what only
// SQLite understands is in sqlite.go, erase.go, backup.go and the migrations.
package store

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/netip"
	"os"
	"path/filepath"
	"sync"
	"time"

	"github.com/gofrs/flock"

	"github.com/lolgrid/lolgrid/actors/lobby/record"
)

const (
	databaseFile = "lolgrid.db"
	lockFile     = "lolgrid.lock"
	probeFile    = "lolgrid.probe"
	hostKeyFile  = "ssh_host_ed25519_key"

	maxReaders = 4
	probeBytes = 256 << 10
)

// DefaultMaxBytes is the cap of a database whose Options give none.
const DefaultMaxBytes = 1 << 30

// minMaxBytes leaves room for some accounts under any cap.
const minMaxBytes = 1 << 20

// HostKeyPath is where a data folder keeps its ssh host key.
func HostKeyPath(dir string) string { return filepath.Join(dir, hostKeyFile) }

// Options say how to open a Store. The zero value has the defaults.
type Options struct {
	// MaxBytes caps the database. New replays are refused from nine tenths of it, and
	// new accounts and larger settings from all of it. Bans, and the results and
	// leaderboard rows of existing accounts, are always stored.
	MaxBytes int64
	// MayStore, if set, takes bytes from the allowance of a player's address, or reports
	// false. It decides who keeps the replay of a room's game, and must not block.
	MayStore func(address netip.Addr, bytes int) bool
}

// Store is an open database, safe for concurrent use. A write is durable when it returns.
type Store struct {
	db       *database
	dir      string
	lock     *flock.Flock
	secret   []byte
	mayStore func(netip.Addr, int) bool

	names  *nicknames
	bans   *banList
	boards *boardCache

	probing sync.Mutex
}

var _ record.Store = (*Store)(nil)

// Open opens the database in dir with the default Options.
func Open(dir string) (*Store, error) { return Options{}.Open(context.Background(), dir) }

// Open opens the database in dir, creating or upgrading it as needed. Only one
// Store can have it open, since each keeps names and bans in memory.
func (o Options) Open(ctx context.Context, dir string) (*Store, error) {
	s, err := o.open(ctx, dir)
	if err != nil {
		return nil, fmt.Errorf("cannot open %s: %w", filepath.Join(dir, databaseFile), explain(err))
	}
	return s, nil
}

func (o Options) open(ctx context.Context, dir string) (*Store, error) {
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
	db, err := openDatabase(ctx, filepath.Join(dir, databaseFile), cmp.Or(o.MaxBytes, DefaultMaxBytes))
	if err != nil {
		return nil, errors.Join(err, lock.Unlock())
	}
	s := &Store{db: db, dir: dir, lock: lock, mayStore: o.MayStore, names: new(nicknames), bans: &banList{db: db}}
	s.boards = &boardCache{db: db, bans: s.bans, boards: make(map[boardKey]cachedBoard)}
	if err := s.load(ctx); err != nil {
		return nil, errors.Join(err, s.Close())
	}
	return s, nil
}

func openDatabase(ctx context.Context, path string, maxBytes int64) (*database, error) {
	// SQLite gives its other files the permissions of this one.
	if err := createPrivate(path); err != nil && !errors.Is(err, os.ErrExist) {
		return nil, err
	}
	if err := checkVersion(ctx, path); err != nil {
		return nil, err
	}
	readers, err := connect(path, readOnly, maxReaders)
	if err != nil {
		return nil, err
	}
	writer, err := connect(path, readWrite, 1)
	if err != nil {
		return nil, errors.Join(err, readers.Close())
	}
	// An upgrade or a crash can leave erased data in the log.
	return &database{readers: readers, writer: writer, maxBytes: maxBytes, now: time.Now, writing: make(chan struct{}, 1), eraser: eraser{inLog: true}}, nil
}

func (s *Store) load(ctx context.Context) error {
	if err := migrate(ctx, s.db.writer); err != nil {
		return err
	}
	return s.db.write(ctx, func(tx *transaction) error {
		if err := tx.GetContext(ctx, &s.secret, `SELECT secret FROM host`); err != nil {
			return err
		}
		if err := s.bans.load(ctx, tx); err != nil {
			return err
		}
		return s.names.load(ctx, tx)
	})
}

// Close waits for the write in progress, and closes the database.
func (s *Store) Close() error {
	return errors.Join(s.bans.save(context.Background()), s.db.close(), s.lock.Unlock())
}

// Ping reports whether the database can be read, and its disk has room to write.
func (s *Store) Ping(ctx context.Context) error {
	if err := s.db.readers.GetContext(ctx, new(int), `SELECT count(*) FROM host`); err != nil {
		return explain(err)
	}
	// A write to the database would prove less, as it reuses space in the log.
	s.probing.Lock()
	defer s.probing.Unlock()
	probe := filepath.Join(s.dir, probeFile)
	defer os.Remove(probe)
	if err := os.WriteFile(probe, make([]byte, probeBytes), 0o600); err != nil {
		return fmt.Errorf("the host's disk is full or cannot be written: %w", err)
	}
	return nil
}

// createPrivate makes an empty file, unless the name is taken.
func createPrivate(path string) error {
	return writePrivate(path, func(io.Writer) error { return nil })
}
