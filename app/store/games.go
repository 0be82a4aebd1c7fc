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
	// pruneInterval is how many games an account plays between two prunings, which read all its results.
	pruneInterval = 50
)

// SaveGame adds a game to the career and history of each account in it, and returns their
// rating changes. It is rated if it is marked Rated, has two or more accounts, and has no
// teams or handicaps. Saving a game again changes nothing, and returns the same changes.
// A game without an ID is given one.
//
// Each statement serves all the players, so a larger game takes no more round trips.
func (s *Store) SaveGame(ctx context.Context, game record.Game) ([]record.RatingChange, error) {
	game.ID = cmp.Or(game.ID, record.GameID(rand.Text()))
	shared := newSharedReplay(game)
	game.Rated = game.Rated && !slices.ContainsFunc(shared.tracks, func(t replay.Track) bool { return t.Team != 0 || t.Setup.Handicap != 0 })
	var changes []record.RatingChange
	err := s.db.write(ctx, func(tx *transaction) (err error) {
		changes, err = s.insertGame(ctx, tx, game, shared)
		return err
	})
	if err != nil {
		return nil, fmt.Errorf("the game was not saved: %w", err)
	}
	return changes, nil
}

// insertGame only reads the changes if the game is already stored.
func (s *Store) insertGame(ctx context.Context, tx *transaction, game record.Game, shared sharedReplay) (changes []record.RatingChange, err error) {
	seated, err := lockParticipants(ctx, tx, game.Placings)
	if err != nil || len(seated) == 0 {
		return nil, err
	}
	players, ratedPlayers := byPlace(seated), 0
	if game.Rated && len(players) > 1 {
		ratedPlayers = len(players)
	}
	err = tx.GetContext(ctx, new(bool), `INSERT INTO games VALUES ($1, $2, $3, $4, $5, $6) ON CONFLICT DO NOTHING RETURNING TRUE`,
		game.ID, game.Played.UnixMilli(), game.Mode, game.Size(), ratedPlayers, !game.Private)
	if errors.Is(err, sql.ErrNoRows) {
		return readChanges(ctx, tx, game.ID, players)
	}
	if err == nil && ratedPlayers > 0 {
		changes, err = updateRatings(ctx, tx, game, players)
	}
	if err != nil {
		return nil, err
	}
	if err := pruneIfDue(ctx, tx, players); err != nil {
		return nil, err
	}
	if err := insertResults(ctx, tx, game, players, changes); err != nil {
		return nil, err
	}
	return changes, s.saveShared(ctx, tx, game, shared, seated)
}

// insertResults takes a change for each player, or none for an unrated game.
func insertResults(ctx context.Context, tx *transaction, game record.Game, players []participant, changes []record.RatingChange) error {
	rows := make([]row, len(players))
	for i, p := range players {
		var change record.RatingChange
		if changes != nil {
			change = changes[i]
		}
		rows[i] = row{
			game.ID, p.id, game.Played.UnixMilli(), p.Place, p.KOs, p.Sent, p.Pieces, p.Lasted.Milliseconds(),
			sql.Null[int64]{V: int64(change.After), Valid: changes != nil}, change.After - change.Before, change.Provisional, change.Note,
		}
	}
	if err := tx.insert(ctx, "results", rows, ""); err != nil {
		return err
	}
	return tx.exec(ctx, `
		UPDATE accounts SET games = games + 1, wins = wins + CASE WHEN place = 1 AND $2 THEN 1 ELSE 0 END
		FROM results WHERE game = $1 AND id = account`, game.ID, len(game.Placings) > 1)
}

// pruneIfDue makes space for the players' next results. It drops no more than they add until
// the next pruning, so that a full database does not cost anybody a long record.
func pruneIfDue(ctx context.Context, tx *transaction, players []participant) error {
	full, err := tx.isFull(ctx)
	if err != nil {
		return err
	}
	if full {
		return pruneResults(ctx, tx, accountsOf(players), keptResultsWhenFull-1, 1)
	}
	due := slices.DeleteFunc(slices.Clone(players), func(p participant) bool { return p.games == 0 || p.games%pruneInterval != 0 })
	if len(due) == 0 {
		return nil
	}
	for _, p := range due {
		if err := pruneAllProgress(ctx, tx, p.id); err != nil {
			return err
		}
	}
	return pruneResults(ctx, tx, accountsOf(due), keptResults, pruneInterval)
}

// pruneResults deletes up to limit of each account's oldest results, but none of its newest
// kept. It also deletes any game that then has no result.
func pruneResults(ctx context.Context, tx *transaction, ids []record.AccountID, kept, limit int) error {
	var games []string
	list, args := appendList([]any{kept, limit}, ids)
	err := tx.SelectContext(ctx, &games, `
		DELETE FROM results WHERE (game, account) IN (
			SELECT game, account FROM (
				SELECT game, account, row_number() OVER (PARTITION BY account ORDER BY played) AS number, count(*) OVER (PARTITION BY account) AS stored
				FROM results WHERE account IN `+list+`) AS numbered
			WHERE number <= stored - $1 AND number <= $2)
		RETURNING game`, args...)
	if err != nil {
		return err
	}
	return sharedGames.deleteUnused(ctx, tx, games)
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
