// Package store is a host's database: accounts, their games and ratings, the
// leaderboards, bans and backups. It is SQLite in a data folder, or PostgreSQL
// that several hosts share. All of lolgrid's SQL is here, and each query is written
// once. What only one database understands is in its backend and its migrations.
package store

import (
	"cmp"
	"context"
	"crypto/hmac"
	"crypto/sha256"
	"errors"
	"fmt"
	"log/slog"
	"net/netip"
	"path/filepath"
	"sync"
	"time"

	"github.com/lolgrid/lolgrid/actors/lobby/record"
)

const maxReaders = 4

// DefaultMaxBytes is the cap of a database whose Options give none.
const DefaultMaxBytes = 1 << 30

// minMaxBytes leaves space for some accounts under any cap.
const minMaxBytes = 1 << 20

// Options say how to open a Store. The zero value has the defaults.
type Options struct {
	// MaxBytes caps the database. New replays are refused from nine tenths of it, and
	// new accounts and larger settings from all of it. Bans, and the results and
	// leaderboard rows of existing accounts, are always stored.
	MaxBytes int64
	// MayStore, if set, takes bytes from the allowance of a player's address, or reports
	// false. It decides who keeps the replay of a room's game, and must not block.
	MayStore func(address netip.Addr, bytes int) bool
	// Log, if set, is told when PostgreSQL goes away and comes back.
	Log *slog.Logger
}

// Store is an open database, safe for concurrent use. A write is durable when it returns.
// During an outage its errors wrap record.ErrUnavailable. It need not be reopened afterwards.
type Store struct {
	db       *database
	secret   []byte
	hostKey  []byte
	mayStore func(netip.Addr, int) bool

	names        *nicknames
	bans         *banList
	mirror       *mirror
	leaderboards *leaderboardCache

	stopPolling context.CancelFunc
	polling     sync.WaitGroup
}

var _ record.Store = (*Store)(nil)

// Open opens the database in dir with the default Options.
func Open(dir string) (*Store, error) { return Options{}.Open(context.Background(), dir) }

// Open opens the SQLite database in dir, creating or upgrading it as needed.
// Only one Store can have it open.
func (o Options) Open(ctx context.Context, dir string) (*Store, error) {
	if err := checkNotURL(dir); err != nil {
		return nil, err
	}
	s, err := o.openFolder(ctx, dir)
	if err != nil {
		return nil, fmt.Errorf("cannot open %s: %w", filepath.Join(dir, databaseFile), explain(err))
	}
	return s, nil
}

func (o Options) openFolder(ctx context.Context, dir string) (*Store, error) {
	db, err := openSQLite(ctx, dir)
	if err != nil {
		return nil, err
	}
	s := o.newStore(db)
	if err := s.load(ctx); err != nil {
		return nil, errors.Join(err, s.Close())
	}
	return s, nil
}

// OpenPostgres opens the database at a postgres:// URL, creating or upgrading its
// tables as needed. Any number of hosts can do so at once. No error shows the password.
func (o Options) OpenPostgres(ctx context.Context, url string) (*Store, error) {
	db, err := openPostgres(ctx, url)
	if err != nil {
		return nil, fmt.Errorf("cannot open the database: %w", err)
	}
	s := o.newStore(db)
	s.hostKey, err = loadHostKey(ctx, db)
	if err == nil {
		err = s.load(ctx)
	}
	if err != nil {
		return nil, fmt.Errorf("cannot open the database: %w", errors.Join(err, s.Close()))
	}
	ctx, s.stopPolling = context.WithCancel(context.WithoutCancel(ctx))
	s.polling.Go(func() { s.mirror.poll(ctx, cmp.Or(o.Log, slog.New(slog.DiscardHandler))) })
	return s, nil
}

func (o Options) newStore(db *database) *Store {
	names, bans := new(nicknames), &banList{db: db, added: make(chan struct{}, 1)}
	s := &Store{
		db: db, mayStore: o.MayStore, names: names, bans: bans,
		mirror:       &mirror{db: db, names: names, bans: bans},
		leaderboards: &leaderboardCache{db: db, bans: bans, cached: make(map[leaderboardKey]cachedLeaderboard)},
		stopPolling:  func() {},
	}
	db.maxBytes, db.now = cmp.Or(o.MaxBytes, DefaultMaxBytes), time.Now
	db.afterMirrored = func(ctx context.Context) { _ = s.mirror.refresh(ctx) } // the next refresh makes up for a failure
	return s
}

func (s *Store) load(ctx context.Context) error {
	if err := s.db.readers.GetContext(ctx, &s.secret, `SELECT secret FROM host`); err != nil {
		return err
	}
	if err := updateNameKeys(ctx, s.db); err != nil {
		return err
	}
	return s.mirror.refresh(ctx)
}

// Close waits for the writes in progress, and closes the database.
func (s *Store) Close() error {
	s.stopPolling()
	s.polling.Wait()
	return errors.Join(s.bans.save(context.Background()), s.db.close())
}

// Ping reports whether the database can be read, and a data folder written.
func (s *Store) Ping(ctx context.Context) error {
	return s.db.read(func(q queryer) error {
		if err := q.GetContext(ctx, new(int), `SELECT count(*) FROM host`); err != nil {
			return err
		}
		if folder, ok := s.db.backend.(*sqliteFolder); ok {
			return folder.checkWritable()
		}
		return nil
	})
}

// HostKey returns the ssh host key, as PEM, that all hosts of a PostgreSQL database
// show. It is nil for a data folder, which has its key at HostKeyPath.
func (s *Store) HostKey() []byte { return s.hostKey }

// ClusterSecret returns 32 bytes that only the hosts of this database know.
func (s *Store) ClusterSecret() []byte {
	mac := hmac.New(sha256.New, s.secret)
	mac.Write([]byte("cluster"))
	return mac.Sum(nil)
}
