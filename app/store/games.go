package store

import (
	"cmp"
	"context"
	"crypto/rand"
	"database/sql"
	"errors"
	"fmt"
	"slices"

	"github.com/lolgrid/lolgrid/actors/lobby/record"
	"github.com/lolgrid/lolgrid/engine/replay"
)

// An account keeps its newest results, and fewer once the database is full.
const (
	keptResults         = 1000
	keptResultsWhenFull = 20
)

// participant is a placing whose account exists.
type participant struct {
	record.Placing
	id record.AccountID // differs from Account if that has been merged into another since
}

// SaveGame adds a game to the career and history of each account in it, and returns their
// rating changes. It is rated if it is marked Rated, has two or more accounts, and has no
// teams or handicaps. Saving a game again changes nothing, and returns the same changes.
// A game without an ID is given one.
func (s *Store) SaveGame(ctx context.Context, game record.Game) ([]record.RatingChange, error) {
	game.ID = cmp.Or(game.ID, record.GameID(rand.Text()))
	shared := newSharedReplay(game)
	game.Rated = game.Rated && !slices.ContainsFunc(shared.tracks, func(t replay.Track) bool { return t.Team != 0 || t.Setup.Handicap != 0 })
	var changes []record.RatingChange
	err := s.db.write(ctx, func(tx *transaction) error {
		players, err := participants(ctx, tx, game.Placings)
		if err != nil || len(players) == 0 {
			return err
		}
		if err := s.insertGame(ctx, tx, game, shared, players); err != nil {
			return err
		}
		changes, err = readChanges(ctx, tx, game.ID, players)
		return err
	})
	if err != nil {
		return nil, fmt.Errorf("the game was not saved: %w", err)
	}
	return changes, nil
}

// participants locks the accounts of a game, and returns them by place. An account with
// several seats counts once, at its worst place, so that merging two gains nothing. Deleted
// accounts are left out, and so are new ones if the database is full.
func participants(ctx context.Context, tx *transaction, placings []record.Placing) ([]participant, error) {
	var players []participant
	// Writes that lock accounts in the same order do not deadlock.
	for _, placing := range slices.SortedFunc(slices.Values(placings), func(a, b record.Placing) int { return cmp.Compare(a.Account, b.Account) }) {
		if placing.Account == 0 {
			continue
		}
		key, err := lockKey(ctx, tx, record.KeyID(placing.Account))
		if err != nil {
			return nil, err
		}
		if !key.Account.Valid {
			continue
		}
		switch err := ensureAccount(ctx, tx, key); {
		case err == nil:
			players = append(players, participant{placing, key.Account.V})
		case !errors.Is(err, errDatabaseFull):
			return nil, err
		}
	}
	slices.SortStableFunc(players, func(a, b participant) int { return a.Place - b.Place })
	seats := make(map[record.AccountID]int)
	for _, p := range players {
		seats[p.id]++
	}
	return slices.DeleteFunc(players, func(p participant) bool {
		seats[p.id]--
		return seats[p.id] > 0
	}), nil
}

// insertGame does nothing if the game is already stored.
func (s *Store) insertGame(ctx context.Context, tx *transaction, game record.Game, shared sharedReplay, players []participant) error {
	ratedPlayers := 0
	if game.Rated && len(players) > 1 {
		ratedPlayers = len(players)
	}
	err := tx.GetContext(ctx, new(bool), `INSERT INTO games VALUES ($1, $2, $3, $4, $5, $6) ON CONFLICT DO NOTHING RETURNING TRUE`,
		game.ID, game.Played.UnixMilli(), game.Mode, game.Size(), ratedPlayers, !game.Private)
	if err != nil {
		return ignoreNoRows(err)
	}
	changes := make([]record.RatingChange, len(players))
	if ratedPlayers > 0 {
		changes, err = updateRatings(ctx, tx, game, players)
		if err != nil {
			return err
		}
	}
	kept := keptResults
	switch err := tx.checkSpace(ctx); {
	case errors.Is(err, errDatabaseFull):
		kept = keptResultsWhenFull
	case err != nil:
		return err
	}
	for i, p := range players {
		if err := insertResult(ctx, tx, game, p, changes[i], kept); err != nil {
			return err
		}
	}
	return s.saveShared(ctx, tx, game, shared, players)
}

// insertResult drops the account's oldest result if it already has kept results. It drops no
// more than one, so that a full database does not cost anybody a long record.
func insertResult(ctx context.Context, tx *transaction, game record.Game, p participant, change record.RatingChange, kept int) error {
	var stored int
	if err := tx.GetContext(ctx, &stored, `SELECT count(*) FROM results WHERE account = $1`, p.id); err != nil {
		return err
	}
	if stored >= kept {
		if err := pruneResults(ctx, tx, p.id, stored-1); err != nil {
			return err
		}
	}
	err := tx.exec(ctx, `INSERT INTO results VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12)`,
		game.ID, p.id, game.Played.UnixMilli(), p.Place, p.KOs, p.Sent, p.Pieces, p.Lasted.Milliseconds(),
		sql.Null[int64]{V: int64(change.After), Valid: change.Account != 0}, change.After-change.Before, change.Provisional, change.Note)
	if err != nil {
		return err
	}
	wins := 0
	if p.Place == 1 && len(game.Placings) > 1 {
		wins = 1
	}
	return tx.exec(ctx, `UPDATE accounts SET games = games + 1, wins = wins + $1 WHERE id = $2`, wins, p.id)
}

// pruneResults deletes all but an account's newest kept results, and any game that then has none.
func pruneResults(ctx context.Context, tx *transaction, id record.AccountID, kept int) error {
	var games []record.GameID
	err := tx.SelectContext(ctx, &games, `
		DELETE FROM results WHERE account = $1
		AND game NOT IN (SELECT game FROM results WHERE account = $1 ORDER BY played DESC LIMIT $2) RETURNING game`, id, kept)
	if err != nil {
		return err
	}
	slices.Sort(games)
	for _, game := range games {
		// Otherwise two players who drop it at once would each leave it to the other.
		if err := tx.lock(ctx, `SELECT 1 FROM games WHERE id = $1`, game); err != nil {
			return err
		}
		if err := tx.exec(ctx, `DELETE FROM games WHERE id = $1 AND NOT EXISTS (SELECT 1 FROM results WHERE game = $1)`, game); err != nil {
			return err
		}
	}
	return nil
}

// readChanges returns a game's stored rating changes. They have the account IDs of its
// placings, even if an account has been merged since.
func readChanges(ctx context.Context, q queryer, game record.GameID, players []participant) ([]record.RatingChange, error) {
	var stored, changes []record.RatingChange
	err := q.SelectContext(ctx, &stored, `
		SELECT account, points - change AS "before", points AS "after", provisional, note
		FROM results WHERE game = $1 AND points IS NOT NULL`, game)
	for _, p := range players {
		if i := slices.IndexFunc(stored, func(c record.RatingChange) bool { return c.Account == p.id }); i >= 0 {
			change := stored[i]
			change.Account = p.Account
			changes = append(changes, change)
		}
	}
	return changes, err
}
