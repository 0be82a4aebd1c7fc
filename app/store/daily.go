package store

import (
	"context"
	"time"

	"github.com/lolgrid/lolgrid/actors/lobby/record"
	"github.com/lolgrid/lolgrid/app/profile"
)

const dayMillis = 24 * 60 * 60 * 1000

// dayOf numbers the UTC days from 1970.
func dayOf(t time.Time) int64 { return t.UnixMilli() / dayMillis }

// DailySeed returns the piece seed of the day that now is in, for a guest.
func (s *Store) DailySeed(now time.Time) int { return profile.DailySeed(s.secret, now) }

// DealDaily returns the day's piece seed, and whether this is the account's first
// attempt of the day. Only that one ranks. Its replay is recognised by Played being now.
// The attempt is stored before the seed is given out, so quitting gives no second try.
func (a *Account) DealDaily(ctx context.Context, now time.Time) (seed int, first bool, err error) {
	today := dayOf(now)
	err = a.writeUnlessBanned(ctx, func(tx *transaction, id record.AccountID) error {
		first = false
		// No leaderboard goes further back than yesterday.
		if err := tx.exec(ctx, `DELETE FROM bests WHERE account = $1 AND day BETWEEN 1 AND $2`, id, today-2); err != nil {
			return err
		}
		return ignoreNoRows(tx.GetContext(ctx, &first, `
			UPDATE accounts SET daily_dealt = $1 WHERE id = $2 AND daily_dealt < $3 RETURNING TRUE`, now.UnixMilli(), id, today*dayMillis))
	})
	if err != nil {
		return 0, false, err
	}
	return a.store.DailySeed(now), first, nil
}

func isFirstAttempt(ctx context.Context, q queryer, id record.AccountID, played time.Time) (first bool, err error) {
	err = q.GetContext(ctx, &first, `SELECT daily_dealt = $1 FROM accounts WHERE id = $2`, played.UnixMilli(), id)
	return first, err
}
