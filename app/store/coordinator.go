package store

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"time"

	"github.com/jmoiron/sqlx"

	"github.com/lolgrid/lolgrid/actors/lobby/record"
)

// hostIDReuseDelay is how long after its lease has run out a host's number may go to another,
// even if no host was there to end the lease.
const hostIDReuseDelay = time.Hour

var (
	errNoHostID     = errors.New("the database has as many hosts as it takes (255)")
	errHostIDReused = errors.New("this host was away for so long that another has its number; restart it")
)

// coordinator keeps the leases of hosts and rooms. It releases rooms on the pool of
// readers, so that a shutdown does not wait behind a queue of games.
type coordinator struct{ db *database }

// Coordinator returns the leases of the hosts that share a PostgreSQL database.
func (s *Store) Coordinator() record.Coordinator { return coordinator{s.db} }

func (c coordinator) Register(ctx context.Context, address string) (lease record.Lease, err error) {
	err = c.db.read(func(q queryer) error {
		return q.GetContext(ctx, &lease, `
			UPDATE cluster_hosts SET live = TRUE, address = $1, epoch = epoch + 1, first_epoch = epoch + 1, renewed = now(), steady_since = now()
			WHERE id = (
				SELECT id FROM cluster_hosts WHERE NOT live OR renewed < now() - make_interval(secs => $2)
				ORDER BY renewed, id LIMIT 1 FOR UPDATE SKIP LOCKED)
			RETURNING id AS host, epoch`, address, hostIDReuseDelay.Seconds())
	})
	if errors.Is(err, sql.ErrNoRows) {
		err = errNoHostID
	}
	return lease, err
}

func (c coordinator) Renew(ctx context.Context, lease record.Lease) (record.Lease, error) {
	var row struct {
		Epoch  int64
		Steady bool // this host has renewed for LeaseTime with no gap, so the database was up for the others too
	}
	err := timedQueryer{c.db.leases}.GetContext(ctx, &row, `
		UPDATE cluster_hosts SET live = TRUE, renewed = now(),
			steady_since = CASE WHEN renewed < now() - make_interval(secs => $3) THEN now() ELSE steady_since END
		WHERE id = $1 AND first_epoch <= $2
		RETURNING epoch, steady_since <= now() - make_interval(secs => $4) AS steady`,
		lease.Host, lease.Epoch, record.RenewGap.Seconds(), record.LeaseTime.Seconds())
	switch {
	case errors.Is(err, sql.ErrNoRows):
		return lease, errHostIDReused
	case err != nil:
		return lease, explain(err)
	case row.Steady:
		// If this fails, the next renewal tries again.
		_ = c.endLeases(ctx, `live AND renewed < now() - make_interval(secs => $2)`, record.LeaseTime.Seconds())
	}
	return record.Lease{Host: lease.Host, Epoch: row.Epoch}, nil
}

func (c coordinator) Resign(ctx context.Context, lease record.Lease) error {
	return c.endLeases(ctx, `id = $2 AND first_epoch <= $3`, lease.Host, lease.Epoch)
}

// endLeases frees the rooms of the hosts that meet a condition, whose arguments begin
// at $2. It also forgets the saved rooms that nobody came for.
func (c coordinator) endLeases(ctx context.Context, condition string, args ...any) error {
	return execOn(ctx, c.db.leases, `
		WITH ended AS (UPDATE cluster_hosts SET live = FALSE, epoch = epoch + 1 WHERE `+condition+` RETURNING id)
		DELETE FROM cluster_rooms WHERE host IN (SELECT id FROM ended) OR host = 0 AND changed < now() - make_interval(secs => $1)`,
		append([]any{record.SavedRoomTime.Seconds()}, args...)...)
}

func execOn(ctx context.Context, pool *sqlx.DB, statement string, args ...any) error {
	ctx, cancel := context.WithTimeout(ctx, statementTimeout)
	defer cancel()
	_, err := pool.ExecContext(ctx, statement, args...)
	return explain(err)
}

func (c coordinator) Hosts(ctx context.Context) (hosts []record.Host, err error) {
	err = timedQueryer{c.db.leases}.SelectContext(ctx, &hosts, `SELECT id, address FROM cluster_hosts WHERE live ORDER BY id`)
	return hosts, explain(err)
}

func (c coordinator) ClaimRoom(ctx context.Context, claim record.RoomClaim) (owner record.RoomOwner, err error) {
	err = c.db.write(ctx, func(tx *transaction) error {
		room, err := lockRoom(ctx, tx, claim)
		if err != nil {
			return err
		}
		ownedByOther := room.Owner != 0 && room.Owner != claim.Host
		if ownedByOther || !claim.Create && room.Saved == nil {
			owner = record.RoomOwner{Host: room.Owner}
			return nil
		}
		owner = record.RoomOwner{Host: claim.Host, Saved: room.Saved}
		return takeRoom(ctx, tx, claim, room.Stored)
	})
	if err != nil {
		return record.RoomOwner{}, err
	}
	return owner, nil
}

// roomRow is a row of cluster_rooms.
type roomRow struct {
	Stored bool
	Host   record.HostID
	Epoch  int64
	Saved  []byte
	Owner  record.HostID // Host, or 0 if its lease of that epoch has ended
}

func lockRoom(ctx context.Context, tx *transaction, claim record.RoomClaim) (room roomRow, err error) {
	err = tx.GetContext(ctx, &room, `SELECT TRUE AS stored, host, epoch, saved FROM cluster_rooms WHERE name = $1 FOR UPDATE`, claim.Room)
	if err == nil {
		err = tx.GetContext(ctx, &room.Owner, `SELECT id FROM cluster_hosts WHERE id = $1 AND epoch = $2`, room.Host, room.Epoch)
	}
	return room, ignoreNoRows(err)
}

func takeRoom(ctx context.Context, tx *transaction, claim record.RoomClaim, stored bool) error {
	// The lock keeps other hosts from ending this lease before the commit.
	err := tx.GetContext(ctx, new(int), `SELECT 1 FROM cluster_hosts WHERE id = $1 AND epoch = $2 FOR KEY SHARE`, claim.Host, claim.Epoch)
	if err != nil {
		return cmp.Or(ignoreNoRows(err), record.ErrLeaseEnded)
	}
	// If another host inserts the room first, this write gets a conflict and is retried.
	statement := `INSERT INTO cluster_rooms (name, host, epoch, claim) VALUES ($1, $2, $3, $4)`
	if stored {
		statement = `UPDATE cluster_rooms SET host = $2, epoch = $3, saved = NULL, changed = now(),
			claim = CASE WHEN host = $2 AND epoch = $3 THEN greatest(claim, $4) ELSE $4 END WHERE name = $1`
	}
	return tx.exec(ctx, statement, claim.Room, claim.Host, claim.Epoch, claim.Number)
}

func (c coordinator) ReleaseRoom(ctx context.Context, claim record.RoomClaim, saved []byte) error {
	if saved == nil {
		return execOn(ctx, c.db.readers, `DELETE FROM cluster_rooms WHERE name = $1 AND host = $2 AND epoch = $3 AND claim = $4`,
			claim.Room, claim.Host, claim.Epoch, claim.Number)
	}
	return execOn(ctx, c.db.readers, `
		INSERT INTO cluster_rooms AS room (name, host, epoch, claim, saved) VALUES ($1, 0, 0, 0, $5)
		ON CONFLICT (name) DO UPDATE SET host = 0, epoch = 0, claim = 0, saved = $5, changed = now()
		WHERE room.host = $2 AND room.epoch = $3 AND room.claim = $4`,
		claim.Room, claim.Host, claim.Epoch, claim.Number, saved)
}
