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
			if err := saveProgress(ctx, tx, id, entry.Summary); err != nil {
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
	if err := insertEntry(ctx, tx, id, *entry, entry.ID, 0); err != nil {
		return err
	}
	return attachReplay(ctx, tx, id, *entry)
}

// insertEntry adds a seat of a stored replay to a history, and drops the games that this pushes out.
func insertEntry(ctx context.Context, tx *transaction, id record.AccountID, entry profile.Entry, replayID string, seat int) error {
	history, err := readHistory(ctx, tx, id)
	if err != nil {
		return err
	}
	for _, old := range accountBudget.Expired(entry, history) {
		if err := dropEntry(ctx, tx, old.ID); err != nil {
			return err
		}
	}
	return tx.exec(ctx, `INSERT INTO history VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10)`,
		entry.ID, id, replayID, seat, entry.Mode, entry.Played.UnixMilli(), entry.Best, entry.Unranked, summaryColumn{entry.Summary}, entry.Size)
}

// dropEntry also deletes the replay, if no other history has it.
func dropEntry(ctx context.Context, tx *transaction, id string) error {
	// Otherwise two owners who drop it at once would each leave it to the other.
	if err := tx.lock(ctx, `SELECT 1 FROM replays WHERE id = (SELECT replay FROM history WHERE id = $1)`, id); err != nil {
		return err
	}
	return tx.execAll(ctx, []string{
		`DELETE FROM replays WHERE id = (SELECT replay FROM history WHERE id = $1)
			AND NOT EXISTS (SELECT 1 FROM history WHERE replay = replays.id AND history.id <> $1)`,
		`DELETE FROM history WHERE id = $1`,
	}, id)
}

// History lists the account's newest games and its bests, newest first.
func (a *Account) History(ctx context.Context) (history []profile.Entry, err error) {
	err = a.read(ctx, func(q queryer, id record.AccountID) error {
		history, err = readHistory(ctx, q, id)
		if err != nil {
			return err
		}
		opponents, err := readOpponents(ctx, q, id)
		for i, entry := range history {
			history[i].Opponents = cmp.Or(opponents[entry.ID], entry.Opponents)
		}
		return err
	})
	return history, err
}

func readHistory(ctx context.Context, q queryer, id record.AccountID) ([]profile.Entry, error) {
	var rows []struct {
		ID, Unranked string
		Best         bool
		Summary      summaryColumn
		Size         int `db:"replay_size"`
	}
	err := q.SelectContext(ctx, &rows, `
		SELECT id, best, unranked, summary, replay_size FROM history WHERE account = $1 ORDER BY played DESC, id`, id)
	history := make([]profile.Entry, len(rows))
	for i, row := range rows {
		history[i] = profile.Entry{ID: row.ID, Summary: row.Summary.value, Best: row.Best, Unranked: row.Unranked, Size: row.Size}
	}
	return history, err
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

// summaryColumn is a replay.Summary that is stored as JSON.
type summaryColumn struct{ value replay.Summary }

func (c summaryColumn) Value() (driver.Value, error) {
	text, err := json.Marshal(c.value)
	return string(text), err
}

func (c *summaryColumn) Scan(column any) error {
	var text sql.Null[[]byte]
	if err := text.Scan(column); err != nil {
		return err
	}
	return json.Unmarshal(text.V, &c.value)
}
