package store

import (
	"cmp"
	"context"
	"crypto/ed25519"
	"crypto/rand"
	"database/sql"
	"encoding/pem"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"sync"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/stdlib"
	"github.com/jmoiron/sqlx"
	"github.com/pressly/goose/v3"
	"golang.org/x/crypto/ssh"
)

const (
	maxWriters     = 6
	connectTimeout = 5 * time.Second
	// maxConnectionAge lets connections follow a database that has moved to another server.
	maxConnectionAge = 5 * time.Minute
	// sizeTTL is how long the size of the tables is cached, since it is slow to measure.
	sizeTTL = 5 * time.Second
)

// postgres is the backend that several hosts share. It keeps no state in a
// session, so it works behind a pooler in transaction mode.
type postgres struct {
	writers *sqlx.DB

	mu       sync.Mutex
	size     int64
	measured time.Time
}

// databaseURL allows at most one @, before any path. Otherwise part of an unescaped password
// would be taken for the name of the server or the database, which errors show.
var databaseURL = regexp.MustCompile(`^postgres(ql)?://([^@/?#]*@)?[^@]*$`)

func parseURL(url string) (*pgx.ConnConfig, error) {
	config, err := pgx.ParseConfig(url)
	if err != nil || !databaseURL.MatchString(url) { // the error may quote the password
		return nil, errors.New("the database's URL must look like postgres://USER:PASSWORD@HOST:PORT/NAME, with valid options " +
			"and readable certificates; in a name or a password, write @ as %40, / as %2F, ? as %3F, # as %23 and % as %25")
	}
	config.DefaultQueryExecMode = pgx.QueryExecModeCacheDescribe // no named statements
	config.ConnectTimeout = cmp.Or(config.ConnectTimeout, connectTimeout)
	return config, nil
}

func newPostgresPool(config *pgx.ConnConfig, connections int) *sqlx.DB {
	db := sqlx.NewDb(stdlib.OpenDB(*config), "pgx")
	db.SetMaxOpenConns(connections)
	db.SetMaxIdleConns(connections)
	db.SetConnMaxLifetime(maxConnectionAge)
	return db
}

func openPostgres(ctx context.Context, url string) (*database, error) {
	config, err := parseURL(url)
	if err != nil {
		return nil, err
	}
	writers := newPostgresPool(config, maxWriters)
	if err := migratePostgres(ctx, writers); err != nil {
		return nil, errors.Join(err, writers.Close())
	}
	return &database{
		backend: &postgres{writers: writers},
		readers: newPostgresPool(config, maxReaders), leases: newPostgresPool(config, 1), writing: make(chan struct{}, maxWriters),
	}, nil
}

// migratePostgres creates or upgrades the tables. It holds a lock, since hosts may start together.
func migratePostgres(ctx context.Context, db *sqlx.DB) error {
	lock, err := db.BeginTxx(ctx, nil)
	if err != nil {
		return err
	}
	defer func() { _ = lock.Rollback() }()
	if _, err := lock.ExecContext(ctx, `SELECT pg_advisory_xact_lock(hashtext('lolgrid ' || current_schema))`); err != nil {
		return err
	}
	var tables []string
	if err := db.SelectContext(ctx, &tables, `SELECT tablename FROM pg_tables WHERE schemaname = current_schema`); err != nil {
		return err
	}
	if slices.Contains(tables, "ssh_keys") {
		// A migration only adds, so that adjacent releases can run side by side.
		if version, err := readVersion(ctx, db, schemaVersion+1); err != nil || version >= schemaVersion {
			return err
		}
	} else if i := slices.IndexFunc(tables, func(table string) bool { return table != "goose_db_version" }); i >= 0 {
		return fmt.Errorf("the database is not empty, and is not lolgrid's: it has the table %q", tables[i])
	}
	return migrate(ctx, db, goose.DialectPostgres, "migrations/postgres")
}

// loadHostKey gives a new database its secret and its ssh host key, and returns the key.
func loadHostKey(ctx context.Context, db *database) (stored []byte, err error) {
	_, key, err := ed25519.GenerateKey(nil)
	if err != nil {
		return nil, err
	}
	block, err := ssh.MarshalPrivateKey(key, "")
	if err != nil {
		return nil, err
	}
	secret := make([]byte, 32)
	rand.Read(secret)
	err = db.write(ctx, func(tx *transaction) error {
		if err := tx.exec(ctx, `INSERT INTO host VALUES ($1) ON CONFLICT DO NOTHING`, secret); err != nil {
			return err
		}
		return tx.GetContext(ctx, &stored, `UPDATE host SET ssh_key = coalesce(ssh_key, $1) RETURNING ssh_key`, pem.EncodeToMemory(block))
	})
	return stored, err
}

func (p *postgres) begin(ctx context.Context) (*sqlx.Tx, error) {
	tx, err := p.writers.BeginTxx(ctx, &sql.TxOptions{Isolation: sql.LevelReadCommitted})
	if err != nil {
		return nil, err
	}
	// Otherwise a host that freezes would keep its rows locked.
	if _, err := tx.ExecContext(ctx, `SET LOCAL idle_in_transaction_session_timeout = '3s'`); err != nil {
		_ = tx.Rollback()
		return nil, err
	}
	return tx, nil
}

func (*postgres) lockClause() string { return ` FOR UPDATE` }

// committed leaves deleted rows to PostgreSQL's own vacuum.
func (*postgres) committed(context.Context, bool) {}

func (p *postgres) usedBytes(ctx context.Context, q queryer) (int64, error) {
	p.mu.Lock()
	size, known := p.size, time.Since(p.measured) < sizeTTL
	p.mu.Unlock()
	if known {
		return size, nil
	}
	err := q.GetContext(ctx, &size, `
		SELECT CAST(sum(pg_total_relation_size(oid)) AS BIGINT) FROM pg_class
		WHERE relkind = 'r' AND relnamespace = (SELECT oid FROM pg_namespace WHERE nspname = current_schema)`)
	if err != nil {
		return 0, err
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	p.size, p.measured = size, time.Now()
	return size, nil
}

func (p *postgres) close() error { return p.writers.Close() }
