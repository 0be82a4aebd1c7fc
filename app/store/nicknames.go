package store

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/lolgrid/lolgrid/actors/lobby/record"
	"github.com/lolgrid/lolgrid/proto"
)

// nameKeyBatch is how many name keys one write updates, which keeps it short.
const nameKeyBatch = 1000

// nicknames is the claimed names, in memory.
type nicknames struct {
	mu        sync.RWMutex              // never held across I/O
	byKey     map[string][]namedAccount // several only where older names have come to share a key
	byAccount map[record.AccountID]proto.Name
}

// namedAccount is an account with its nickname, or with the name that it is shown under.
type namedAccount struct {
	Account record.AccountID
	Name    proto.Name
}

// Owner is the account that has claimed a nickname, or 0. It never waits on the disk.
func (s *Store) Owner(name proto.Name) record.AccountID { return s.names.owner(name).Account }

// owner prefers the exact spelling, and then one that differs only in letter case.
func (n *nicknames) owner(name proto.Name) namedAccount {
	key := name.Key()
	n.mu.RLock()
	defer n.mu.RUnlock()
	var owner namedAccount
	for _, c := range n.byKey[key] {
		if c.Name == name {
			return c
		}
		if owner.Account == 0 || strings.EqualFold(string(c.Name), string(name)) {
			owner = c
		}
	}
	return owner
}

func (n *nicknames) loadAll(ctx context.Context, q queryer) error {
	var claims []namedAccount
	if err := q.SelectContext(ctx, &claims, `SELECT account, name FROM nicknames ORDER BY account`); err != nil {
		return err
	}
	all := nicknames{byKey: make(map[string][]namedAccount, len(claims)), byAccount: make(map[record.AccountID]proto.Name, len(claims))}
	for _, c := range claims {
		all.set(c)
	}
	n.mu.Lock()
	defer n.mu.Unlock()
	n.byKey, n.byAccount = all.byKey, all.byAccount
	return nil
}

// loadSince reads only the accounts whose nickname has changed after a revision.
func (n *nicknames) loadSince(ctx context.Context, q queryer, revision int64) error {
	var claims []namedAccount
	err := q.SelectContext(ctx, &claims, `
		SELECT account, coalesce(name, '') AS name FROM nickname_changes LEFT JOIN nicknames USING (account) WHERE revision > $1`, revision)
	if err != nil {
		return err
	}
	n.mu.Lock()
	defer n.mu.Unlock()
	for _, c := range claims {
		n.set(c)
	}
	return nil
}

// set replaces an account's nickname, or removes it if the name is empty. The caller holds the lock.
func (n *nicknames) set(c namedAccount) {
	if old, named := n.byAccount[c.Account]; named {
		key := old.Key()
		n.byKey[key] = slices.DeleteFunc(n.byKey[key], func(other namedAccount) bool { return other.Account == c.Account })
		if len(n.byKey[key]) == 0 {
			delete(n.byKey, key)
		}
		delete(n.byAccount, c.Account)
	}
	if c.Name != "" {
		key := c.Name.Key()
		n.byKey[key], n.byAccount[c.Account] = append(n.byKey[key], c), c.Name
	}
}

// updateNameKeys updates the stored keys, which change with Unicode's tables.
func updateNameKeys(ctx context.Context, db *database) error {
	type storedName struct {
		namedAccount
		Key string `db:"name_key"`
	}
	var rows []storedName
	if err := db.readers.SelectContext(ctx, &rows, `SELECT account, name, name_key FROM nicknames`); err != nil {
		return err
	}
	rows = slices.DeleteFunc(rows, func(row storedName) bool { return row.Key == row.Name.Key() })
	for batch := range slices.Chunk(rows, nameKeyBatch) {
		err := db.write(ctx, func(tx *transaction) error {
			for _, row := range batch {
				err := tx.exec(ctx, `UPDATE nicknames SET name_key = $1, tiebreak = account WHERE account = $2 AND name = $3`, row.Name.Key(), row.Account, row.Name)
				if err != nil {
					return err
				}
			}
			return nil
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// claimNickname gives an account a nickname in place of the one it has.
func claimNickname(ctx context.Context, tx *transaction, id record.AccountID, name proto.Name) error {
	var taken bool
	err := tx.GetContext(ctx, &taken, `SELECT EXISTS (SELECT 1 FROM nicknames WHERE name_key = $1 AND account <> $2)`, name.Key(), id)
	if err != nil {
		return err
	}
	if taken {
		return fmt.Errorf("the nickname %q, or one that looks like it, is taken", name)
	}
	return changeNickname(ctx, tx, id, `
		INSERT INTO nicknames VALUES ($1, $2, $3, 0) ON CONFLICT (account) DO UPDATE SET name = $2, name_key = $3, tiebreak = 0`, name, name.Key())
}

// releaseNickname frees an account's nickname, if it has one.
func releaseNickname(ctx context.Context, tx *transaction, id record.AccountID) error {
	return changeNickname(ctx, tx, id, `DELETE FROM nicknames WHERE account = $1`)
}

// transferNickname gives one account's nickname to another, unless that has its own.
// The caller must then call releaseNickname for the first, so that the mirrors learn of it.
func transferNickname(ctx context.Context, tx *transaction, from, to record.AccountID) error {
	return changeNickname(ctx, tx, to, `
		UPDATE nicknames SET account = $1 WHERE account = $2 AND NOT EXISTS (SELECT 1 FROM nicknames WHERE account = $1)`, from)
}

// changeNickname runs a statement on the nickname of account $1, and tells the mirrors.
func changeNickname(ctx context.Context, tx *transaction, id record.AccountID, statement string, args ...any) error {
	revision, err := tx.nextRevision(ctx)
	if err != nil {
		return err
	}
	if err := tx.exec(ctx, `INSERT INTO nickname_changes VALUES ($1, $2) ON CONFLICT (account) DO UPDATE SET revision = $2`, id, revision); err != nil {
		return err
	}
	return tx.exec(ctx, statement, append([]any{id}, args...)...)
}

func readNickname(ctx context.Context, q queryer, id record.AccountID) (name proto.Name, err error) {
	err = q.GetContext(ctx, &name, `SELECT name FROM nicknames WHERE account = $1`, id)
	return name, ignoreNoRows(err)
}

// shownName is how others see an account: by its nickname, or else by the name
// it played with and a mark that no nickname can have.
func shownName(nickname proto.Name, playedAs string) proto.Name {
	if nickname != "" {
		return nickname
	}
	return proto.SuggestName(proto.UnclaimedMark + playedAs)
}
