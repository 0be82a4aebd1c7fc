package store

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/jmoiron/sqlx"

	"github.com/lolgrid/lolgrid/actors/lobby/record"
)

// Keys lists the ssh keys that open the account: this session's, and then the oldest first.
func (a *Account) Keys(ctx context.Context) ([]record.Key, error) {
	var rows []keyRow
	err := a.read(ctx, func(q queryer, id record.AccountID) error {
		return q.SelectContext(ctx, &rows, `
			SELECT id, fingerprint, added FROM ssh_keys WHERE account = $1 AND NOT removed ORDER BY added NULLS FIRST, id`, id)
	})
	if err != nil {
		return nil, err
	}
	keys := []record.Key{{ID: a.key, Fingerprint: a.fingerprint, Current: true}}
	for _, row := range rows {
		var added time.Time
		if row.Added.Valid {
			added = time.UnixMilli(row.Added.V)
		}
		if row.ID == a.key {
			keys[0].Added = added
		} else {
			keys = append(keys, record.Key{ID: row.ID, Fingerprint: row.Fingerprint, Added: added})
		}
	}
	return keys, nil
}

// RemoveKey shuts another of the account's keys out, even in a session that has
// begun. That key has a fresh account the next time it connects.
func (a *Account) RemoveKey(ctx context.Context, key record.KeyID) error {
	if key == a.key {
		return errors.New("you are connected with that key; remove it from another of your machines")
	}
	return a.writeUnlessBanned(ctx, func(tx *transaction, id record.AccountID) error {
		var found bool
		err := tx.GetContext(ctx, &found, `
			UPDATE ssh_keys SET removed = TRUE, fingerprint = '', added = NULL
			WHERE id = $1 AND account = $2 AND NOT removed RETURNING TRUE`, key, id)
		if ignoreNoRows(err) != nil {
			return err
		}
		if !found {
			return errors.New("that key does not open this account")
		}
		// The key's holder may have made a code with which to come back.
		return tx.exec(ctx, `DELETE FROM link_codes WHERE account = $1`, id)
	})
}

// keysPerQuery stays well within the databases' limits on arguments.
const keysPerQuery = 500

// SignedOut returns those of the keys that were removed, or whose account was deleted.
func (s *Store) SignedOut(ctx context.Context, keys []record.KeyID) (signedOut []record.KeyID, err error) {
	err = s.db.read(func(q queryer) error {
		for some := range slices.Chunk(keys, keysPerQuery) {
			query, args, err := sqlx.In(`SELECT id FROM ssh_keys WHERE id IN (?) AND (removed OR account IS NULL)`, some)
			if err != nil {
				return err
			}
			var found []record.KeyID
			if err := q.SelectContext(ctx, &found, sqlx.Rebind(sqlx.DOLLAR, query), args...); err != nil {
				return err
			}
			signedOut = append(signedOut, found...)
		}
		return nil
	})
	return signedOut, err
}
