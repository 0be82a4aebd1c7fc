package store

import (
	"context"
	"time"

	"github.com/jmoiron/sqlx"
)

// A vacuum stops every write while it copies the whole database, so visitors
// must not be able to cause long or frequent ones.
const (
	maxVacuumBytes = 32 << 20
	vacuumInterval = time.Minute
)

// eraser removes the copies of deleted rows that secure_delete does not reach: those
// in the write-ahead log, and the few that are left behind when a row changes page.
type eraser struct {
	inPages, inLog bool // copies may still be there
	lastVacuum     time.Time
}

// afterWrite erases what it can, and leaves the rest for a later write.
func (e *eraser) afterWrite(ctx context.Context, db *sqlx.DB, deleted bool) {
	if deleted {
		e.inPages, e.inLog = true, true
	}
	if e.inPages && time.Since(e.lastVacuum) >= vacuumInterval {
		e.lastVacuum = time.Now()
		if vacuumIfSmall(ctx, db) {
			e.inPages, e.inLog = false, true
		}
	}
	if e.inLog {
		e.inLog = !truncateLog(ctx, db, deleted)
	}
}

func vacuumIfSmall(ctx context.Context, db *sqlx.DB) bool {
	if size, err := bytesInUse(ctx, db); err != nil || size > maxVacuumBytes {
		return false
	}
	_, err := db.ExecContext(ctx, `VACUUM`)
	return err == nil
}

// truncateLog empties the write-ahead log.
// It reports false if a long read, such as a backup, still needs the log.
func truncateLog(ctx context.Context, db *sqlx.DB, wait bool) bool {
	var busy, frames, copied int
	if !wait {
		err := db.QueryRowContext(ctx, `PRAGMA wal_checkpoint(PASSIVE)`).Scan(&busy, &frames, &copied)
		if err != nil || copied < frames {
			return false
		}
	}
	return db.QueryRowContext(ctx, `PRAGMA wal_checkpoint(TRUNCATE)`).Scan(&busy, &frames, &copied) == nil && busy == 0
}
