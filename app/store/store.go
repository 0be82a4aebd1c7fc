// Package store is a host's database: accounts, their games and ratings, the
// leaderboards, bans and backups. All of lolgrid's SQL is here.
package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"sync"
	"sync/atomic"

	"github.com/lolgrid/lolgrid/actors/lobby/record"
	"github.com/lolgrid/lolgrid/proto"
)

const (
	databaseFile = "lolgrid.db"
	hostKeyFile  = "ssh_host_ed25519_key"
	maxReaders   = 4
)

// HostKeyPath is where a data folder keeps its ssh host key.
func HostKeyPath(dir string) string { return filepath.Join(dir, hostKeyFile) }

// Store is an open database, safe for concurrent use. Writes take turns and are
// durable when they return. Reads never wait for them.
type Store struct {
	readers, writer *sql.DB
	turn            chan struct{} // full while a write runs
	secret          []byte
	tops            atomic.Pointer[sync.Map] // of Leaders; each write puts an empty one in its place

	mu     sync.RWMutex                // guards the copies in memory, and is never held across I/O
	owners map[string]record.AccountID // by proto.Name.Key
	bans   banList
}

// Open opens the database in dir, creating or upgrading it as needed.
func Open(dir string) (*Store, error) {
	path := filepath.Join(dir, databaseFile)
	s, err := open(path)
	if err != nil {
		return nil, fmt.Errorf("cannot open %s: %w", path, explain(err))
	}
	return s, nil
}

func open(path string) (*Store, error) {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return nil, err
	}
	// SQLite gives its other files the permissions of this one.
	if err := createPrivate(path); err != nil && !errors.Is(err, os.ErrExist) {
		return nil, err
	}
	if err := checkVersion(path); err != nil {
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
	s := &Store{readers: readers, writer: writer, turn: make(chan struct{}, 1)}
	s.tops.Store(new(sync.Map))
	if err := s.load(); err != nil {
		return nil, errors.Join(err, s.Close())
	}
	return s, nil
}

func (s *Store) load() (err error) {
	if err := migrate(s.writer); err != nil {
		return err
	}
	if err := get(s.readers, `SELECT secret FROM host`).Scan(&s.secret); err != nil {
		return err
	}
	if s.bans, err = readBans(s.readers); err != nil {
		return err
	}
	s.owners = make(map[string]record.AccountID)
	var (
		key   string
		owner record.AccountID
	)
	return each(s.readers, `SELECT nickname_key, id FROM accounts WHERE nickname_key IS NOT NULL`)(
		func() { s.owners[key] = owner }, &key, &owner)
}

// Close waits for the write in progress, and closes the database.
func (s *Store) Close() error {
	s.turn <- struct{}{}
	defer func() { <-s.turn }()
	// The writer goes last, to fold the write-ahead log into the database.
	return errors.Join(s.readers.Close(), s.writer.Close())
}

// Ping reports whether the database can be read.
func (s *Store) Ping(ctx context.Context) error {
	return explain(s.readers.QueryRowContext(ctx, `SELECT count(*) FROM host`).Scan(new(int)))
}

// Owner is the account that has claimed a nickname, or 0. It never waits on the disk.
func (s *Store) Owner(name proto.Name) record.AccountID {
	key := name.Key()
	s.mu.RLock()
	defer s.mu.RUnlock()
	return s.owners[key]
}

// createPrivate makes an empty file, unless the name is taken.
func createPrivate(path string) error {
	return writePrivate(path, func(io.Writer) error { return nil })
}
