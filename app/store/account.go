package store

import (
	"context"
	"crypto/hmac"
	"crypto/sha256"
	"database/sql"
	"encoding/binary"
	"errors"
	"fmt"
	"net/netip"
	"strings"
	"sync/atomic"

	"github.com/lolgrid/lolgrid/actors/lobby/record"
	"github.com/lolgrid/lolgrid/app/profile"
	"github.com/lolgrid/lolgrid/proto"
)

// Account is the profile that follows an ssh key.
type Account struct {
	store   *Store
	id      atomic.Int64
	known   atomic.Pointer[proto.Name] // the nickname as this session last read or saved it
	standIn atomic.Bool                // the session was given defaults in place of settings that could not be read
}

var _ profile.Profile = (*Account)(nil)

var errDeleted = errors.New("this account has been deleted; connect again to start a new one")

// Login returns the account of a key whose signature the caller has verified.
// It writes nothing: the ID is derived from the fingerprint, and a key whose
// account was deleted moves on to the next ID of its own.
func (s *Store) Login(ctx context.Context, fingerprint string) (*Account, error) {
	for generation := 0; ; generation++ {
		id, err := resolve(s.readers, s.deriveID(fingerprint, generation))
		if errors.Is(err, errDeleted) {
			continue
		} else if err != nil {
			return nil, explain(err)
		}
		account := &Account{store: s}
		account.id.Store(int64(id))
		return account, nil
	}
}

// deriveID is keyed with a secret, so that nobody can search for a key that has
// someone else's ID.
func (s *Store) deriveID(fingerprint string, generation int) record.AccountID {
	mac := hmac.New(sha256.New, s.secret)
	mac.Write(fmt.Appendf(nil, "%d %s", generation, fingerprint))
	return max(record.AccountID(binary.BigEndian.Uint64(mac.Sum(nil))>>1), 1)
}

// resolve follows an ID to the account it was merged into, if any.
func resolve(from source, id record.AccountID) (record.AccountID, error) {
	heir := sql.Null[record.AccountID]{V: id, Valid: true}
	if err := optional(get(from, `SELECT heir FROM retired WHERE id = ?`, id).Scan(&heir)); err != nil {
		return 0, err
	}
	if !heir.Valid {
		return 0, errDeleted
	}
	return heir.V, nil
}

// enrol resolves an ID, and gives the account a row if it has none.
func (tx *transaction) enrol(id record.AccountID) (record.AccountID, error) {
	id, err := resolve(tx, id)
	if err != nil {
		return 0, err
	}
	return id, tx.exec(`INSERT INTO accounts (id) VALUES (?) ON CONFLICT DO NOTHING`, id)
}

// ID is the account's ID, which changes only when it is linked to another.
func (a *Account) ID() record.AccountID { return record.AccountID(a.id.Load()) }

// read and write act on the account as it is now, whatever another session of
// the same key has done to it.
func (a *Account) read(query func(source, record.AccountID) error) error {
	id, err := resolve(a.store.readers, a.ID())
	if err != nil {
		return explain(err)
	}
	return explain(query(a.store.readers, id))
}

func (a *Account) write(change func(*transaction, record.AccountID) error) error {
	return a.store.write(func(tx *transaction) error {
		id, err := tx.enrol(a.ID())
		if err != nil {
			return err
		}
		return change(tx, id)
	})
}

// publish is a write that others may see. A ban stops it, even in a session that
// began before.
func (a *Account) publish(change func(*transaction, record.AccountID) error) error {
	if a.store.Banned(a.ID(), netip.Addr{}) {
		return errors.New("you are banned from this host")
	}
	return a.write(change)
}

// Settings returns the account's settings, whose Name is its claimed nickname.
func (a *Account) Settings(ctx context.Context) (profile.Settings, error) {
	var (
		nickname proto.Name
		text     []byte
	)
	err := a.read(func(from source, id record.AccountID) error {
		return optional(get(from, `SELECT coalesce(nickname, ''), toml FROM accounts JOIN settings ON account = id WHERE id = ?`, id).
			Scan(&nickname, &text))
	})
	settings := profile.Defaults()
	if err == nil {
		settings, err = profile.DecodeSettings(text)
	}
	settings.Name = nickname
	a.known.Store(&nickname)
	a.standIn.Store(err != nil)
	return settings, err
}

// SaveSettings saves the settings and claims their Name, or does neither. An
// empty or unchanged Name claims nothing, so it cannot undo what a link or
// another session has made of the nickname.
func (a *Account) SaveSettings(ctx context.Context, settings profile.Settings) error {
	if a.standIn.Load() {
		return errors.New("your stored settings could not be read, and are left as they are")
	}
	text, err := settings.Encode()
	if err != nil {
		return err
	}
	return a.publish(func(tx *transaction, id record.AccountID) error {
		if name, known := settings.Name, a.known.Load(); name != "" && (known == nil || name != *known) {
			if err := a.store.claim(tx, id, name); err != nil {
				return err
			}
			tx.mirror(func() { a.known.Store(&name) })
		}
		return tx.exec(`INSERT INTO settings VALUES (?, ?) ON CONFLICT DO UPDATE SET toml = excluded.toml`, id, text)
	})
}

// Delete removes all that is kept about the account, and frees its nickname.
func (a *Account) Delete(ctx context.Context) error {
	err := a.write(func(tx *transaction, id record.AccountID) error {
		return a.store.retire(tx, id, sql.Null[record.AccountID]{})
	})
	if errors.Is(err, errDeleted) {
		return nil
	}
	return err
}

// retire ends an account, and with it every row that still refers to it.
func (s *Store) retire(tx *transaction, id record.AccountID, heir sql.Null[record.AccountID]) error {
	if _, err := s.release(tx, id); err != nil {
		return err
	}
	return tx.exec(`DELETE FROM accounts WHERE id = ?1; INSERT INTO retired VALUES (?1, ?2)`, id, heir)
}

// unclaimedMark goes before a name that its player has not claimed.
const unclaimedMark = "~"

// shownName is how others see an account: by its nickname, or else by the name
// it played with and a mark that no nickname can have.
func shownName(nickname sql.Null[proto.Name], playedAs string) proto.Name {
	if nickname.Valid {
		return nickname.V
	}
	return proto.Suggest(unclaimedMark + playedAs)
}

func (s *Store) claim(tx *transaction, id record.AccountID, name proto.Name) error {
	key := name.Key()
	if strings.HasPrefix(key, unclaimedMark) {
		return fmt.Errorf("a nickname cannot start with %s, which marks the names nobody has claimed", unclaimedMark)
	}
	owner := id
	if err := optional(get(tx, `SELECT id FROM accounts WHERE nickname_key = ?`, key).Scan(&owner)); err != nil {
		return err
	}
	if owner != id {
		return fmt.Errorf("the nickname %q is taken", name)
	}
	if _, err := s.release(tx, id); err != nil {
		return err
	}
	tx.mirror(func() { s.owners[key] = id })
	return tx.exec(`UPDATE accounts SET nickname = ?, nickname_key = ? WHERE id = ?`, name, key, id)
}

// release frees the account's nickname, and returns what it was.
func (s *Store) release(tx *transaction, id record.AccountID) (name proto.Name, err error) {
	var key string
	if err := get(tx, `SELECT nickname, nickname_key FROM accounts WHERE id = ? AND nickname IS NOT NULL`, id).Scan(&name, &key); err != nil {
		return "", optional(err)
	}
	tx.mirror(func() { delete(s.owners, key) })
	return name, tx.exec(`UPDATE accounts SET nickname = NULL, nickname_key = NULL WHERE id = ?`, id)
}
