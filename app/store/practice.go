package store

import (
	"context"
	"errors"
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
			FROM progress WHERE account = $1 AND mode = $2 ORDER BY played`, id, mode)
	})
	points := make([]profile.ProgressPoint, len(rows))
	for i, row := range rows {
		points[i] = row.ProgressPoint
		points[i].Played = time.UnixMilli(row.Millis)
	}
	return points, err
}

// saveProgress adds nothing to a full database.
func saveProgress(ctx context.Context, tx *transaction, id record.AccountID, game replay.Summary) error {
	p, counts := profile.NewProgressPoint(game)
	if !counts {
		return nil
	}
	switch err := tx.checkSpace(ctx); {
	case errors.Is(err, errDatabaseFull):
		return nil
	case err != nil:
		return err
	}
	err := tx.exec(ctx, `INSERT INTO progress VALUES ($1, $2, $3, $4, $5, $6, $7, $8) ON CONFLICT DO NOTHING`,
		id, game.Mode, p.Played.UnixMilli(), p.Length.Milliseconds(), p.Pieces, p.Lines, p.Attack, p.Score)
	if err != nil {
		return err
	}
	return tx.exec(ctx, `
		DELETE FROM progress WHERE account = $1 AND mode = $2
		AND played <= (SELECT played FROM progress WHERE account = $1 AND mode = $2 ORDER BY played DESC LIMIT 1 OFFSET $3)`,
		id, game.Mode, profile.MaxProgress)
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
