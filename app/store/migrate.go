package store

import (
	"context"
	"embed"
	"fmt"
	"io/fs"

	"github.com/jmoiron/sqlx"
	"github.com/pressly/goose/v3"
)

// schemaVersion is the number of the last migration, on both backends.
const schemaVersion = 2

//go:embed migrations
var migrations embed.FS

func migrate(ctx context.Context, db *sqlx.DB, dialect goose.Dialect, folder string) error {
	files, err := fs.Sub(migrations, folder)
	if err != nil {
		return err
	}
	provider, err := goose.NewProvider(dialect, db.DB, files)
	if err != nil {
		return err
	}
	_, err = provider.Up(ctx)
	return err
}

// readVersion returns the schema's version, or an error if that is over newest.
func readVersion(ctx context.Context, q queryer, newest int) (version int, err error) {
	err = q.GetContext(ctx, &version, `SELECT coalesce(max(version_id), 0) FROM goose_db_version`)
	if err == nil && version > newest {
		err = fmt.Errorf("the database is from a newer lolgrid (its version is %d, and this release knows %d): upgrade lolgrid to use it", version, schemaVersion)
	}
	return version, err
}
