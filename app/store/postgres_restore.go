package store

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/jackc/pgx/v5"
	"github.com/jmoiron/sqlx"
)

// RestoreToPostgres copies a backup, with its host key, into a PostgreSQL database that
// no host has used. It copies all or nothing.
func RestoreToPostgres(ctx context.Context, file, url string) error {
	config, err := parseURL(url)
	if err != nil {
		return err
	}
	dir, err := os.MkdirTemp("", "lolgrid-restore-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	if err := Restore(ctx, file, dir); err != nil {
		return err
	}
	if err := copyFolder(ctx, dir, config); err != nil {
		return fmt.Errorf("cannot restore %s: %w", file, err)
	}
	return nil
}

func copyFolder(ctx context.Context, dir string, config *pgx.ConnConfig) error {
	hostKey, err := os.ReadFile(HostKeyPath(dir))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	from, err := openWriter(ctx, filepath.Join(dir, databaseFile)) // upgrades an older backup
	if err != nil {
		return explain(err)
	}
	defer from.Close()
	pool := newPostgresPool(config, maxWriters)
	if err := errors.Join(migratePostgres(ctx, pool), pool.Close()); err != nil {
		return err
	}
	to, err := pgx.ConnectConfig(ctx, config)
	if err != nil {
		return err
	}
	defer to.Close(ctx)
	return pgx.BeginFunc(ctx, to, func(tx pgx.Tx) error { return copyDatabase(ctx, from, tx, hostKey) })
}

func copyDatabase(ctx context.Context, from *sqlx.DB, to pgx.Tx, hostKey []byte) error {
	// The first host to start gives this table its row, and must wait meanwhile.
	if _, err := to.Exec(ctx, `LOCK TABLE host`); err != nil {
		return err
	}
	var used bool
	if err := to.QueryRow(ctx, `SELECT EXISTS (SELECT 1 FROM host)`).Scan(&used); err != nil {
		return err
	}
	if used {
		return errors.New("the database is not empty, and is never overwritten: make a new one, and restore before any host starts on it")
	}
	var tables []string // in the order of their making, so each comes after those that it refers to
	err := from.SelectContext(ctx, &tables, `
		SELECT name FROM sqlite_schema WHERE type = 'table' AND name NOT LIKE 'sqlite%' AND name <> 'goose_db_version' ORDER BY rowid`)
	if err != nil {
		return err
	}
	for _, table := range tables {
		if err := copyTable(ctx, from, to, pgx.Identifier{table}); err != nil {
			return fmt.Errorf("table %q: %w", table, err)
		}
	}
	if _, err := to.Exec(ctx, `UPDATE host SET ssh_key = $1`, hostKey); err != nil {
		return err
	}
	return nil
}

func copyTable(ctx context.Context, from *sqlx.DB, to pgx.Tx, table pgx.Identifier) error {
	var booleans []string // SQLite has them as numbers
	err := to.QueryRow(ctx, `
		SELECT array_agg(CAST(column_name AS TEXT)) FROM information_schema.columns
		WHERE table_schema = current_schema AND table_name = $1 AND data_type = 'boolean'`, table[0]).Scan(&booleans)
	if err != nil {
		return err
	}
	rows, err := from.QueryxContext(ctx, `SELECT * FROM `+table.Sanitize())
	if err != nil {
		return err
	}
	defer rows.Close()
	columns, err := rows.Columns()
	if err != nil {
		return err
	}
	_, err = to.CopyFrom(ctx, table, columns, pgx.CopyFromFunc(func() ([]any, error) {
		if !rows.Next() {
			return nil, rows.Err()
		}
		row, err := rows.SliceScan()
		for i := range row {
			if slices.Contains(booleans, columns[i]) {
				row[i] = row[i] != int64(0)
			}
		}
		return row, err
	}))
	if err != nil {
		return err
	}
	_, err = to.Exec(ctx, `ANALYZE `+table.Sanitize())
	return err
}
