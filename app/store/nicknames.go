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

// nicknames keeps the claimed names in memory as well as in the database.
type nicknames struct {
	mu    sync.RWMutex       // never held across I/O
	byKey map[string][]claim // several only where older names have come to share a key
}

type claim struct {
	Account record.AccountID
	Name    proto.Name
}

// Owner is the account that has claimed a nickname, or 0. It never waits on the disk.
func (s *Store) Owner(name proto.Name) record.AccountID { return s.names.owner(name).Account }

// owner prefers the exact spelling, and then one that differs only in letter case.
func (n *nicknames) owner(name proto.Name) claim {
	key := name.Key()
	n.mu.RLock()
	defer n.mu.RUnlock()
	var owner claim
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

// load also renews the stored keys, which change with Unicode's tables.
func (n *nicknames) load(ctx context.Context, tx *transaction) error {
	var rows []struct {
		claim
		Key string `db:"name_key"`
	}
	if err := tx.SelectContext(ctx, &rows, `SELECT account, name, name_key FROM nicknames ORDER BY account`); err != nil {
		return err
	}
	n.byKey = make(map[string][]claim, len(rows))
	for _, row := range rows {
		key := row.Name.Key()
		n.byKey[key] = append(n.byKey[key], row.claim)
		if key == row.Key {
			continue
		}
		if err := tx.exec(ctx, `UPDATE nicknames SET name_key = $1, tiebreak = account WHERE account = $2`, key, row.Account); err != nil {
			return err
		}
	}
	return nil
}

// claim gives an account a nickname in place of the one it has.
func (n *nicknames) claim(ctx context.Context, tx *transaction, id record.AccountID, name proto.Name) error {
	var taken bool
	err := tx.GetContext(ctx, &taken, `SELECT EXISTS (SELECT 1 FROM nicknames WHERE name_key = $1 AND account <> $2)`, name.Key(), id)
	if err != nil {
		return err
	}
	if taken {
		return fmt.Errorf("the nickname %q, or one that looks like it, is taken", name)
	}
	if err := n.release(ctx, tx, id); err != nil {
		return err
	}
	tx.onCommit = append(tx.onCommit, func() { n.add(claim{id, name}) })
	return tx.exec(ctx, `INSERT INTO nicknames (account, name, name_key) VALUES ($1, $2, $3)`, id, name, name.Key())
}

// release frees an account's nickname, if it has one.
func (n *nicknames) release(ctx context.Context, tx *transaction, id record.AccountID) error {
	var name proto.Name
	if err := tx.GetContext(ctx, &name, `DELETE FROM nicknames WHERE account = $1 RETURNING name`, id); err != nil {
		return optional(err)
	}
	tx.onCommit = append(tx.onCommit, func() { n.remove(claim{id, name}) })
	return nil
}

// transfer gives one account's nickname to another, unless that has its own.
func (n *nicknames) transfer(ctx context.Context, tx *transaction, from, to record.AccountID) error {
	var name proto.Name
	err := tx.GetContext(ctx, &name, `
		UPDATE nicknames SET account = $2
		WHERE account = $1 AND NOT EXISTS (SELECT 1 FROM nicknames WHERE account = $2) RETURNING name`, from, to)
	if err != nil {
		return optional(err)
	}
	tx.onCommit = append(tx.onCommit, func() {
		n.add(claim{to, name})
		n.remove(claim{from, name})
	})
	return nil
}

func (n *nicknames) add(c claim) {
	key := c.Name.Key()
	n.mu.Lock()
	defer n.mu.Unlock()
	n.byKey[key] = append(n.byKey[key], c)
}

func (n *nicknames) remove(c claim) {
	key := c.Name.Key()
	n.mu.Lock()
	defer n.mu.Unlock()
	n.byKey[key] = slices.DeleteFunc(n.byKey[key], func(other claim) bool { return other == c })
	if len(n.byKey[key]) == 0 {
		delete(n.byKey, key)
	}
}

func readNickname(ctx context.Context, q queryer, id record.AccountID) (name proto.Name, err error) {
	err = q.GetContext(ctx, &name, `SELECT name FROM nicknames WHERE account = $1`, id)
	return name, optional(err)
}

// shownName is how others see an account: by its nickname, or else by the name
// it played with and a mark that no nickname can have.
func shownName(nickname proto.Name, playedAs string) proto.Name {
	if nickname != "" {
		return nickname
	}
	return proto.Suggest(proto.UnclaimedMark + playedAs)
}
