package store

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/lolgrid/lolgrid/actors/lobby/record"
)

// participant is a placing whose account exists.
type participant struct {
	record.Placing
	id    record.AccountID // differs from Account if that has been merged into another since
	games int              // that the account has played before
}

// lockParticipants locks the accounts of a game, and returns the placings that have one.
// Deleted accounts are left out, and so are new ones if the database is full.
func lockParticipants(ctx context.Context, tx *transaction, placings []record.Placing) ([]participant, error) {
	var players []participant
	for _, placing := range placings {
		if placing.Account != 0 {
			players = append(players, participant{Placing: placing, id: placing.Account})
		}
	}
	games, err := lockAccounts(ctx, tx, accountsOf(players))
	if err != nil {
		return nil, err
	}
	// Writes that add accounts in the same order do not deadlock.
	slices.SortStableFunc(players, func(a, b participant) int { return cmp.Compare(a.id, b.id) })
	for i := range players {
		p := &players[i]
		var stored bool
		p.games, stored = games[p.id]
		if stored {
			continue
		}
		p.id, err = findOrAddAccount(ctx, tx, p.Account)
		if err != nil {
			return nil, err
		}
	}
	return slices.DeleteFunc(players, func(p participant) bool { return p.id == 0 }), nil
}

// lockAccounts returns how many games each of the accounts that have a row has played.
func lockAccounts(ctx context.Context, tx *transaction, ids []record.AccountID) (map[record.AccountID]int, error) {
	if len(ids) == 0 {
		return nil, nil
	}
	var rows []struct {
		ID    record.AccountID
		Games int
	}
	list, args := appendList(nil, ids)
	// Writes that lock accounts in the same order do not deadlock.
	err := tx.SelectContext(ctx, &rows, `SELECT id, games FROM accounts WHERE id IN `+list+` ORDER BY id`+tx.db.backend.lockClause(), args...)
	games := make(map[record.AccountID]int, len(rows))
	for _, row := range rows {
		games[row.ID] = row.Games
	}
	return games, err
}

// findOrAddAccount locks the account that one with no row has been merged into, or else
// gives it a row. It returns 0 if the account has been deleted, or there is no space for it.
func findOrAddAccount(ctx context.Context, tx *transaction, id record.AccountID) (record.AccountID, error) {
	key, err := lockKey(ctx, tx, record.KeyID(id))
	if err != nil || !key.Account.Valid {
		return 0, err
	}
	err = ensureAccount(ctx, tx, key)
	if errors.Is(err, errDatabaseFull) {
		return 0, nil
	}
	return key.Account.V, err
}

// byPlace counts an account with several seats once, at its worst place, so that merging two gains nothing.
func byPlace(players []participant) []participant {
	players = slices.SortedStableFunc(slices.Values(players), func(a, b participant) int { return a.Place - b.Place })
	seats := make(map[record.AccountID]int)
	for _, p := range players {
		seats[p.id]++
	}
	return slices.DeleteFunc(players, func(p participant) bool {
		seats[p.id]--
		return seats[p.id] > 0
	})
}

func accountsOf(players []participant) []record.AccountID {
	ids := make([]record.AccountID, len(players))
	for i, p := range players {
		ids[i] = p.id
	}
	return ids
}
