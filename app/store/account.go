package store

import (
	"context"
	"crypto/hmac"
	"crypto/sha256"
	"database/sql"
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"sync"
	"sync/atomic"
	"time"

	"github.com/lolgrid/lolgrid/actors/lobby/record"
	"github.com/lolgrid/lolgrid/app/profile"
)

// Account is the account that an ssh key opens, as one session uses it.
type Account struct {
	store       *Store
	key         record.KeyID
	fingerprint string
	id          atomic.Int64

	mu           sync.Mutex
	baseSettings profile.Settings // as the session last read or saved them; a save stores only what differs
}

var _ profile.Profile = (*Account)(nil)

var (
	errDeleted = errors.New("this account has been deleted, or this key removed from it; connect again to start a new one")
	errBanned  = errors.New("you are banned from this host")
)

// Login returns the account of a key whose signature the caller has verified.
// A new key stores nothing, as its ID is derived from the fingerprint. A key that
// was removed, or whose account was deleted, moves on to the next ID of its own.
func (s *Store) Login(ctx context.Context, fingerprint string) (*Account, error) {
	for generation := 0; ; generation++ {
		key, err := readKey(ctx, timedQueryer{s.db.readers}, s.deriveID(fingerprint, generation))
		if err != nil {
			return nil, explain(err)
		}
		if !key.usable() {
			continue
		}
		a := &Account{store: s, key: key.ID, fingerprint: fingerprint, baseSettings: profile.Defaults()}
		a.id.Store(int64(key.Account.V))
		if key.Stored && key.Fingerprint == "" {
			// Any write stores the fingerprint. A failure must not keep the player out.
			_ = a.write(ctx, func(*transaction, record.AccountID) error { return nil })
		}
		return a, nil
	}
}

// deriveID is keyed with a secret, so that nobody can search for a key that has
// someone else's ID.
func (s *Store) deriveID(fingerprint string, generation int) record.KeyID {
	mac := hmac.New(sha256.New, s.secret)
	mac.Write(fmt.Appendf(nil, "%d %s", generation, fingerprint))
	return max(record.KeyID(binary.BigEndian.Uint64(mac.Sum(nil))>>1), 1)
}

// keyRow says which account a key opens.
type keyRow struct {
	ID          record.KeyID
	Account     sql.Null[record.AccountID] // null once the account is deleted
	Fingerprint string
	Added       sql.Null[int64]
	Removed     bool
	Stored      bool // false for a key that has no row yet
}

func (k keyRow) usable() bool { return k.Account.Valid && !k.Removed }

// readKey returns a key's row. A key that has none opens a new account, which has the key's ID.
func readKey(ctx context.Context, q queryer, id record.KeyID) (keyRow, error) {
	key := keyRow{ID: id, Account: sql.Null[record.AccountID]{V: record.AccountID(id), Valid: true}}
	err := q.GetContext(ctx, &key, `SELECT account, fingerprint, removed, TRUE AS stored FROM ssh_keys WHERE id = $1`, id)
	return key, ignoreNoRows(err)
}

// readFirstKey returns the key that an account was created with. If that account has
// since been merged into another, the row's Account is the other one.
func readFirstKey(ctx context.Context, q queryer, id record.AccountID) (keyRow, error) {
	return readKey(ctx, q, record.KeyID(id))
}

func lockAccount(ctx context.Context, tx *transaction, id record.AccountID) error {
	return tx.lock(ctx, `SELECT 1 FROM accounts WHERE id = $1`, id)
}

// lockKey is readKey with the key's account locked. An account that has no row yet
// needs no lock: if two writes insert it, one gets a conflict and is retried.
func lockKey(ctx context.Context, tx *transaction, id record.KeyID) (keyRow, error) {
	var locked record.AccountID
	for {
		key, err := readKey(ctx, tx, id)
		if err != nil || !key.Stored || !key.Account.Valid || key.Account.V == locked {
			return key, err
		}
		locked = key.Account.V
		if err := lockAccount(ctx, tx, locked); err != nil {
			return key, err
		}
	}
}

// ensureAccount gives a key and its account their rows, if they have none.
func ensureAccount(ctx context.Context, tx *transaction, key keyRow) error {
	if key.Stored {
		return nil
	}
	if err := tx.checkSpace(ctx); err != nil {
		return err
	}
	if err := tx.exec(ctx, `INSERT INTO accounts (id) VALUES ($1)`, key.ID); err != nil {
		return err
	}
	return tx.exec(ctx, `INSERT INTO ssh_keys (id, account, added) VALUES ($1, $1, $2)`, key.ID, time.Now().UnixMilli())
}

// ID is the account's ID, which changes only when it is linked to another.
func (a *Account) ID() record.AccountID { return record.AccountID(a.id.Load()) }

// Key is the key with which this session came.
func (a *Account) Key() record.KeyID { return a.key }

// read and write look up the key's account each time, since another session may have
// merged or deleted the account, or removed the key.
func (a *Account) read(ctx context.Context, query func(queryer, record.AccountID) error) error {
	return a.store.db.read(func(q queryer) error {
		key, err := readKey(ctx, q, a.key)
		if err != nil {
			return err
		}
		if !key.usable() {
			return errDeleted
		}
		return query(q, key.Account.V)
	})
}

func (a *Account) write(ctx context.Context, change func(*transaction, record.AccountID) error) error {
	return a.store.db.write(ctx, func(tx *transaction) error {
		key, err := lockKey(ctx, tx, a.key)
		if err != nil {
			return err
		}
		if !key.usable() {
			return errDeleted
		}
		if err := ensureAccount(ctx, tx, key); err != nil {
			return err
		}
		if key.Fingerprint == "" {
			if err := tx.exec(ctx, `UPDATE ssh_keys SET fingerprint = $1 WHERE id = $2`, a.fingerprint, a.key); err != nil {
				return err
			}
		}
		return change(tx, key.Account.V)
	})
}

// writeUnlessBanned stops even a session that began before its ban.
func (a *Account) writeUnlessBanned(ctx context.Context, change func(*transaction, record.AccountID) error) error {
	return a.write(ctx, func(tx *transaction, id record.AccountID) error {
		if a.store.bans.hasAccount(id) {
			return errBanned
		}
		return change(tx, id)
	})
}

// Delete removes all that is kept about the account, and frees its nickname.
func (a *Account) Delete(ctx context.Context) error {
	err := a.write(ctx, func(tx *transaction, id record.AccountID) error {
		tx.erases = true
		return deleteAccount(ctx, tx, id)
	})
	// A full database refuses only an account that has stored nothing.
	if errors.Is(err, errDeleted) || errors.Is(err, errDatabaseFull) {
		return nil
	}
	return err
}

// deleteAccount also deletes every row that still refers to the account.
func deleteAccount(ctx context.Context, tx *transaction, id record.AccountID) error {
	if err := releaseNickname(ctx, tx, id); err != nil {
		return err
	}
	if err := pruneResults(ctx, tx, []record.AccountID{id}, 0, math.MaxInt32); err != nil {
		return err
	}
	if err := tx.lock(ctx, `SELECT 1 FROM replays WHERE id IN (SELECT replay FROM history WHERE account = $1) ORDER BY id`, id); err != nil {
		return err
	}
	if err := tx.exec(ctx, `UPDATE seats SET name = $1 WHERE account = $2`, deletedName, id); err != nil {
		return err
	}
	return tx.execAll(ctx, []string{
		`DELETE FROM replays WHERE id IN (SELECT replay FROM history WHERE account = $1)
			AND NOT EXISTS (SELECT 1 FROM history WHERE replay = replays.id AND account <> $1)`,
		`UPDATE ssh_keys SET fingerprint = '', added = NULL WHERE account = $1`,
		`DELETE FROM accounts WHERE id = $1`,
	}, id)
}
