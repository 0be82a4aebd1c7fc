package store

import (
	"context"
	"slices"
	"time"

	"github.com/lolgrid/lolgrid/actors/lobby/record"
	"github.com/lolgrid/lolgrid/app/profile"
	"github.com/lolgrid/lolgrid/engine"
	"github.com/lolgrid/lolgrid/engine/replay"
)

// Best returns the account's best that ranks.
func (a *Account) Best(ctx context.Context, mode engine.Mode) (profile.Best, error) {
	var rows []leaderboardRow
	err := a.read(ctx, func(q queryer, id record.AccountID) error {
		return q.SelectContext(ctx, &rows, `
			SELECT summary, coalesce(entry, '') AS entry FROM bests WHERE account = $1 AND mode = $2 AND day = 0`, id, mode)
	})
	if err != nil || len(rows) == 0 {
		return profile.Best{}, err
	}
	game, err := a.Replay(ctx, rows[0].Entry)
	return profile.NewBest(rows[0].Summary.value, game, err)
}

// Progress returns the account's games of a mode, oldest first.
func (a *Account) Progress(ctx context.Context, mode engine.Mode) ([]profile.ProgressPoint, error) {
	var rows []struct {
		profile.ProgressPoint
		Millis int64
	}
	err := a.read(ctx, func(q queryer, id record.AccountID) error {
		return q.SelectContext(ctx, &rows, `
			SELECT played AS millis, length * 1000000 AS length, pieces, lines, attack, score
			FROM progress WHERE account = $1 AND mode = $2 ORDER BY played DESC LIMIT $3`, id, mode, profile.MaxProgress)
	})
	slices.Reverse(rows)
	points := make([]profile.ProgressPoint, len(rows))
	for i, row := range rows {
		points[i] = row.ProgressPoint
		points[i].Played = time.UnixMilli(row.Millis)
	}
	return points, err
}

// saveProgress adds a game to the progress of each account, and prunes nothing. It adds nothing to a full database.
func saveProgress(ctx context.Context, tx *transaction, games map[record.AccountID]replay.Summary) error {
	if full, err := tx.isFull(ctx); err != nil || full {
		return err
	}
	var rows []row
	for id, game := range games {
		if p, counts := profile.NewProgressPoint(game); counts {
			rows = append(rows, row{id, game.Mode, p.Played.UnixMilli(), p.Length.Milliseconds(), p.Pieces, p.Lines, p.Attack, p.Score})
		}
	}
	return tx.insert(ctx, "progress", rows, `ON CONFLICT DO NOTHING`)
}

// pruneProgress deletes what Progress no longer shows of a mode.
func pruneProgress(ctx context.Context, tx *transaction, id record.AccountID, mode engine.Mode) error {
	return tx.exec(ctx, `
		DELETE FROM progress WHERE account = $1 AND mode = $2
		AND played <= (SELECT played FROM progress WHERE account = $1 AND mode = $2 ORDER BY played DESC LIMIT 1 OFFSET $3)`,
		id, mode, profile.MaxProgress)
}

// pruneAllProgress is pruneProgress for every mode.
func pruneAllProgress(ctx context.Context, tx *transaction, id record.AccountID) error {
	var modes []engine.Mode
	err := tx.SelectContext(ctx, &modes, `SELECT mode FROM progress WHERE account = $1 GROUP BY mode HAVING count(*) > $2`, id, profile.MaxProgress)
	if err != nil {
		return err
	}
	for _, mode := range modes {
		if err := pruneProgress(ctx, tx, id, mode); err != nil {
			return err
		}
	}
	return nil
}

// Zen returns the zen game that the account has put away.
func (a *Account) Zen(ctx context.Context) (profile.ZenGame, error) {
	var game []byte
	err := a.read(ctx, func(q queryer, id record.AccountID) error {
		return ignoreNoRows(q.GetContext(ctx, &game, `SELECT zen FROM accounts WHERE id = $1`, id))
	})
	return game, err
}

// SaveZen puts a zen game away in place of any other.
func (a *Account) SaveZen(ctx context.Context, game profile.ZenGame) error {
	if err := game.Check(); err != nil {
		return err
	}
	return a.writeUnlessBanned(ctx, func(tx *transaction, id record.AccountID) error {
		return tx.exec(ctx, `UPDATE accounts SET zen = $1 WHERE id = $2`, []byte(game), id)
	})
}
