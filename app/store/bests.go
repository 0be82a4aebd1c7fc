package store

import (
	"context"
	"fmt"
	"time"

	"github.com/lolgrid/lolgrid/actors/lobby/record"
	"github.com/lolgrid/lolgrid/app/profile"
	"github.com/lolgrid/lolgrid/engine"
	"github.com/lolgrid/lolgrid/engine/replay"
)

// maxPiecesPerSecond is beyond what any person keeps up for a whole game.
const maxPiecesPerSecond = 10

// whyUnranked says why a game of a kind that ranks does not, or returns "".
func whyUnranked(ctx context.Context, q queryer, id record.AccountID, game replay.Summary) (string, error) {
	switch {
	case !game.Ranked():
		return "", nil
	case game.Paused:
		return "The game does not rank, because it was paused.", nil
	case time.Duration(game.Stats.Pieces)*time.Second > maxPiecesPerSecond*game.Length:
		return fmt.Sprintf("The game does not rank, because it averaged over %d pieces a second.", maxPiecesPerSecond), nil
	case game.Mode != engine.Daily:
		return "", nil
	}
	if first, err := isFirstAttempt(ctx, q, id, game.Played); err != nil || first {
		return "", err
	}
	return "The game does not rank, because only your first attempt of the day does.", nil
}

func ranks(entry profile.Entry) bool { return entry.Ranked() && entry.Unranked == "" }

// leaderboardDay is the day of the leaderboard that a game of that time belongs on, or 0 for all time.
func leaderboardDay(mode engine.Mode, played time.Time) int64 {
	if mode != engine.Daily {
		return 0
	}
	return dayOf(played)
}

// saveBest stores a game that beats the account's row for that day, and reports whether it did.
func saveBest(ctx context.Context, tx *transaction, id record.AccountID, day int64, game replay.Summary) (saved bool, err error) {
	key, _ := game.Result().SortKey()
	err = tx.GetContext(ctx, &saved, `
		INSERT INTO bests VALUES ($1, $2, $3, $4, $5, $6, $7, NULL)
		ON CONFLICT (account, mode, day) DO UPDATE SET sort_primary = $4, sort_secondary = $5, played = $6, summary = $7, entry = NULL
		WHERE (excluded.sort_primary, excluded.sort_secondary) < (bests.sort_primary, bests.sort_secondary) RETURNING TRUE`,
		id, game.Mode, day, key.Primary, key.Secondary, game.Played.UnixMilli(), summaryColumn{game})
	return saved, ignoreNoRows(err)
}

// rankGame puts a game on its leaderboards if it belongs there, and sets entry.Unranked and entry.Best.
func rankGame(ctx context.Context, tx *transaction, id record.AccountID, entry *profile.Entry) (err error) {
	entry.Unranked, err = whyUnranked(ctx, tx, id, entry.Summary)
	if err != nil || !ranks(*entry) {
		return err
	}
	if day := leaderboardDay(entry.Mode, entry.Played); day != 0 {
		if _, err := saveBest(ctx, tx, id, day, entry.Summary); err != nil {
			return err
		}
	}
	entry.Best, err = saveBest(ctx, tx, id, 0, entry.Summary)
	return err
}

// attachReplay points the bests that a game has just set at its entry in the history.
func attachReplay(ctx context.Context, tx *transaction, id record.AccountID, entry profile.Entry) error {
	if !ranks(entry) {
		return nil
	}
	return tx.exec(ctx, `UPDATE bests SET entry = $1 WHERE account = $2 AND mode = $3 AND played = $4 AND summary = $5 AND entry IS NULL`,
		entry.ID, id, entry.Mode, entry.Played.UnixMilli(), summaryColumn{entry.Summary})
}

// readRank returns a game's place on its leaderboard, or 0 if it has none.
func readRank(ctx context.Context, q queryer, entry profile.Entry) (rank int, err error) {
	if !ranks(entry) || !hasLeaderboard(entry.Mode) {
		return 0, nil
	}
	key, _ := entry.Result().SortKey()
	// Subtracting the few banned rows is much quicker than testing every row for a ban.
	// CROSS JOIN makes SQLite begin with the bans.
	const better = `mode = $1 AND day = $2 AND (sort_primary, sort_secondary, played) < ($3, $4, $5)`
	err = q.GetContext(ctx, &rank, `
		SELECT 1 + (SELECT count(*) FROM bests WHERE `+better+`)
			- (SELECT count(DISTINCT bans.account) FROM bans CROSS JOIN bests WHERE bests.account = bans.account AND `+better+`)`,
		entry.Mode, leaderboardDay(entry.Mode, entry.Played), key.Primary, key.Secondary, entry.Played.UnixMilli())
	return rank, err
}
