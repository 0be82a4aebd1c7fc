package store

import (
	"context"
	"database/sql"
	"errors"
	"time"

	"github.com/lolgrid/lolgrid/actors/lobby/record"
)

// reuseTime is how long after its lease has run out a host's number may go to another,
// even if no host was there to end the lease.
const reuseTime = time.Hour

var (
	errNoHostID     = errors.New("the database has as many hosts as it takes (255)")
	errHostIDReused = errors.New("this host was away for so long that another has its number; restart it")
)

// coordinator keeps the leases of hosts and rooms. Its single statements use the pool
// of readers, so that a queue of games to save cannot make a lease run out.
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
			RETURNING id AS host, epoch`, address, reuseTime.Seconds())
	})
	if errors.Is(err, sql.ErrNoRows) {
		err = errNoHostID
	}
	return lease, err
}

func (c coordinator) Renew(ctx context.Context, lease record.Lease) (record.Lease, error) {
	var row struct {
		Epoch  int64
		Steady bool
	}
	err := c.db.read(func(q queryer) error {
		return q.GetContext(ctx, &row, `
			UPDATE cluster_hosts SET live = TRUE, renewed = now(),
				steady_since = CASE WHEN renewed < now() - make_interval(secs => $3) THEN now() ELSE steady_since END
			WHERE id = $1 AND first_epoch <= $2
			RETURNING epoch, steady_since <= now() - make_interval(secs => $4) AS steady`,
			lease.Host, lease.Epoch, record.RenewGap.Seconds(), record.LeaseTime.Seconds())
	})
	switch {
	case errors.Is(err, sql.ErrNoRows):
		return lease, errHostIDReused
	case err != nil:
		return lease, err
	case row.Steady:
		_ = c.endLeases(ctx, `live AND renewed < now() - make_interval(secs => $2)`, record.LeaseTime.Seconds()) // the next renewal tries again
	}
	return record.Lease{Host: lease.Host, Epoch: row.Epoch}, nil
}

func (c coordinator) Resign(ctx context.Context, lease record.Lease) error {
	return c.endLeases(ctx, `id = $2 AND first_epoch <= $3`, lease.Host, lease.Epoch)
}

// endLeases frees the rooms of the hosts that meet a condition, whose arguments begin
// at $2. It also forgets the saved rooms that nobody came for.
func (c coordinator) endLeases(ctx context.Context, condition string, args ...any) error {
	return c.db.read(func(q queryer) error {
		return q.SelectContext(ctx, new([]int64), `
			WITH ended AS (UPDATE cluster_hosts SET live = FALSE, epoch = epoch + 1 WHERE `+condition+` RETURNING id)
			DELETE FROM cluster_rooms WHERE host IN (SELECT id FROM ended) OR host = 0 AND changed < now() - make_interval(secs => $1)
			RETURNING claim`, append([]any{record.SavedRoomTime.Seconds()}, args...)...)
	})
}

func (c coordinator) Hosts(ctx context.Context) (hosts []record.Host, err error) {
	err = c.db.read(func(q queryer) error {
		return q.SelectContext(ctx, &hosts, `SELECT id, address FROM cluster_hosts WHERE live ORDER BY id`)
	})
	return hosts, err
}

func (c coordinator) ClaimRoom(ctx context.Context, claim record.RoomClaim) (owner record.RoomOwner, err error) {
	err = c.db.write(ctx, func(tx *transaction) error {
		owner = record.RoomOwner{}
		var row struct {
			Host  record.HostID
			Epoch int64
			Saved []byte
		}
		err := tx.GetContext(ctx, &row, `SELECT host, epoch, saved FROM cluster_rooms WHERE name = $1 FOR UPDATE`, claim.Room)
		if optional(err) != nil {
			return err
		}
		take := `INSERT INTO cluster_rooms (name, host, epoch, claim) VALUES ($1, $2, $3, $4)` // a rival's insert makes this write start again
		if err == nil {
			take = `UPDATE cluster_rooms SET host = $2, epoch = $3, saved = NULL, changed = now(),
				claim = CASE WHEN host = $2 AND epoch = $3 THEN greatest(claim, $4) ELSE $4 END WHERE name = $1`
			err = tx.GetContext(ctx, &owner.Host, `SELECT id FROM cluster_hosts WHERE id = $1 AND epoch = $2`, row.Host, row.Epoch)
		}
		if optional(err) != nil || owner.Host != 0 && owner.Host != claim.Host || !claim.Create && row.Saved == nil {
			return optional(err)
		}
		if err := tx.GetContext(ctx, &owner.Host, `SELECT id FROM cluster_hosts WHERE id = $1 AND epoch = $2 FOR SHARE`, claim.Host, claim.Epoch); err != nil {
			return err
		}
		owner.Saved = row.Saved
		return tx.exec(ctx, take, claim.Room, claim.Host, claim.Epoch, claim.Number)
	})
	if errors.Is(err, sql.ErrNoRows) {
		err = record.ErrLeaseEnded
	}
	return owner, err
}

func (c coordinator) ReleaseRoom(ctx context.Context, claim record.RoomClaim, saved []byte) error {
	query := `DELETE FROM cluster_rooms WHERE name = $1 AND host = $2 AND epoch = $3 AND claim = $4 RETURNING claim`
	args := []any{claim.Room, claim.Host, claim.Epoch, claim.Number}
	if saved != nil {
		query, args = `
			INSERT INTO cluster_rooms AS room (name, host, epoch, claim, saved) VALUES ($1, 0, 0, 0, $5)
			ON CONFLICT (name) DO UPDATE SET host = 0, epoch = 0, claim = 0, saved = $5, changed = now()
			WHERE room.host = $2 AND room.epoch = $3 AND room.claim = $4 RETURNING claim`, append(args, saved)
	}
	return c.db.read(func(q queryer) error { return q.SelectContext(ctx, new([]int64), query, args...) })
}
