package store

import (
	"cmp"
	"context"
	"crypto/rand"
	"database/sql"
	"database/sql/driver"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/lolgrid/lolgrid/actors/lobby/record"
	"github.com/lolgrid/lolgrid/app/profile"
	"github.com/lolgrid/lolgrid/engine/replay"
)

const accountBudget profile.Budget = 2 << 20

// ResultCost is about the most bytes that RecordResult adds to the database.
const ResultCost = profile.EntryOverhead

// ReplayCost is about the most bytes that Record adds to the database.
func ReplayCost(game *replay.Replay) int {
	data, _ := game.MarshalBinary() // a game that cannot be encoded is not stored
	return ResultCost + profile.EntryOverhead + len(data)
}

// Record adds a game to the account's history and progress, and a best to its leaderboard.
func (a *Account) Record(ctx context.Context, game *replay.Replay) (profile.Entry, error) {
	data, err := game.MarshalBinary()
	if err != nil {
		return profile.Entry{}, err
	}
	notKept := accountBudget.Check(len(data))
	entry, err := a.record(ctx, game, func(tx *transaction, id record.AccountID, entry *profile.Entry) error {
		if notKept == nil {
			err := saveReplay(ctx, tx, id, entry, data)
			if !errors.Is(err, errDatabaseFull) {
				return err
			}
			notKept = fmt.Errorf("%w: %w", profile.ErrReplayNotKept, err)
		}
		return nil
	})
	return entry, cmp.Or(err, notKept)
}

// RecordResult is Record without the replay.
func (a *Account) RecordResult(ctx context.Context, game *replay.Replay) (profile.Entry, error) {
	return a.record(ctx, game, func(*transaction, record.AccountID, *profile.Entry) error { return nil })
}

// record stores a game's result, and calls alsoSave in the same transaction.
func (a *Account) record(ctx context.Context, game *replay.Replay, alsoSave func(*transaction, record.AccountID, *profile.Entry) error) (profile.Entry, error) {
	var entry profile.Entry
	summary := game.Summary()
	err := a.writeUnlessBanned(ctx, func(tx *transaction, id record.AccountID) error {
		entry = profile.Entry{Summary: summary}
		if err := rankGame(ctx, tx, id, &entry); err != nil {
			return err
		}
		if entry.Unranked == "" { // otherwise it could show as the best in the progress
			if err := saveProgress(ctx, tx, map[record.AccountID]replay.Summary{id: summary}); err != nil {
				return err
			}
			if err := pruneProgress(ctx, tx, id, summary.Mode); err != nil {
				return err
			}
		}
		return alsoSave(tx, id, &entry)
	})
	if err != nil {
		return profile.Entry{}, err
	}
	// Counting rows is too slow to hold up other writes, and the game is saved even if it fails.
	_ = a.read(ctx, func(q queryer, _ record.AccountID) (err error) {
		entry.Rank, err = readRank(ctx, q, entry)
		return err
	})
	return entry, nil
}

// saveReplay stores a replay that only this account has, and sets entry.ID and entry.Size.
func saveReplay(ctx context.Context, tx *transaction, id record.AccountID, entry *profile.Entry, data []byte) error {
	if err := tx.checkSpaceForReplay(ctx, len(data)); err != nil {
		return err
	}
	entry.ID, entry.Size = rand.Text(), len(data)
	if err := tx.exec(ctx, `INSERT INTO replays VALUES ($1, FALSE, $2)`, entry.ID, data); err != nil {
		return err
	}
	if err := insertEntries(ctx, tx, entry.ID, []newEntry{{Entry: *entry, account: id}}); err != nil {
		return err
	}
	return attachReplay(ctx, tx, id, *entry)
}

// newEntry is a seat of a replay, on its way into an account's history.
type newEntry struct {
	profile.Entry
	account record.AccountID
	seat    int
}

// insertEntries adds a stored replay to one or more histories, and drops the games that this pushes out.
func insertEntries(ctx context.Context, tx *transaction, replayID string, entries []newEntry) error {
	expired, err := readExpired(ctx, tx, entries)
	if err != nil {
		return err
	}
	if err := dropEntries(ctx, tx, expired); err != nil {
		return err
	}
	rows := make([]row, len(entries))
	for i, e := range entries {
		rows[i] = row{e.ID, e.account, replayID, e.seat, e.Mode, e.Played.UnixMilli(), e.Best, e.Unranked, summaryColumn{e.Summary}, e.Size}
	}
	return tx.insert(ctx, "history", rows, "")
}

// readExpired returns the IDs of the entries that new ones push out of their histories.
func readExpired(ctx context.Context, q queryer, added []newEntry) (expired []string, err error) {
	ids := make([]record.AccountID, len(added))
	for i, e := range added {
		ids[i] = e.account
	}
	// Summaries are slow to decode, and only those of bests decide what stays.
	histories, err := readHistories(ctx, q, `CASE WHEN best THEN summary END`, ids...)
	for _, e := range added {
		for _, old := range accountBudget.Expired(e.Entry, histories[e.account]) {
			expired = append(expired, old.ID)
		}
	}
	return expired, err
}

// dropEntries also deletes each replay that no other history has.
func dropEntries(ctx context.Context, tx *transaction, ids []string) error {
	var replays []string
	for some := range slices.Chunk(ids, maxListed) {
		var dropped []string
		list, args := appendList(nil, some)
		if err := tx.SelectContext(ctx, &dropped, `DELETE FROM history WHERE id IN `+list+` RETURNING replay`, args...); err != nil {
			return err
		}
		replays = append(replays, dropped...)
	}
	return sharedReplays.deleteUnused(ctx, tx, replays)
}

// History lists the account's newest games and its bests, newest first.
func (a *Account) History(ctx context.Context) (history []profile.Entry, err error) {
	err = a.read(ctx, func(q queryer, id record.AccountID) error {
		histories, err := readHistories(ctx, q, `summary`, id)
		if err != nil {
			return err
		}
		history = histories[id]
		opponents, err := readOpponents(ctx, q, id)
		for i, entry := range history {
			history[i].Opponents = cmp.Or(opponents[entry.ID], entry.Opponents)
		}
		return err
	})
	return history, err
}

// readHistories returns each account's entries, newest first. It takes their summaries from an SQL expression.
func readHistories(ctx context.Context, q queryer, summary string, ids ...record.AccountID) (map[record.AccountID][]profile.Entry, error) {
	var rows []struct {
		Account      record.AccountID
		ID, Unranked string
		Best         bool
		Summary      summaryColumn
		Size         int `db:"replay_size"`
	}
	list, args := appendList(nil, ids)
	err := q.SelectContext(ctx, &rows, `
		SELECT account, id, best, unranked, `+summary+` AS summary, replay_size FROM history WHERE account IN `+list+` ORDER BY played DESC, id`, args...)
	histories := make(map[record.AccountID][]profile.Entry, len(ids))
	for _, row := range rows {
		entry := profile.Entry{ID: row.ID, Summary: row.Summary.value, Best: row.Best, Unranked: row.Unranked, Size: row.Size}
		histories[row.Account] = append(histories[row.Account], entry)
	}
	return histories, err
}

// Replay returns a game of the account's own history.
func (a *Account) Replay(ctx context.Context, id string) (game *replay.Replay, err error) {
	err = a.read(ctx, func(q queryer, account record.AccountID) error {
		entry, err := readEntry(ctx, q, id, account)
		if err != nil || entry.Account != account {
			return cmp.Or(err, profile.ErrNoReplay)
		}
		game, err = entry.open(ctx, q)
		return err
	})
	return game, err
}

// summaryColumn is a replay.Summary that is stored as JSON. NULL reads as the zero value.
type summaryColumn struct{ value replay.Summary }

func (c summaryColumn) Value() (driver.Value, error) {
	text, err := json.Marshal(c.value)
	return string(text), err
}

func (c *summaryColumn) Scan(column any) error {
	var text sql.Null[[]byte]
	if err := text.Scan(column); err != nil || !text.Valid {
		return err
	}
	return json.Unmarshal(text.V, &c.value)
}
