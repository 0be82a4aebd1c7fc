package store

import (
	"bytes"
	"cmp"
	"context"
	"crypto/rand"
	"database/sql"
	"database/sql/driver"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"github.com/lolgrid/lolgrid/actors/lobby/record"
	"github.com/lolgrid/lolgrid/app/profile"
	"github.com/lolgrid/lolgrid/engine/replay"
)

const (
	accountBudget profile.Budget = 2 << 20

	// maxPiecesPerSecond is beyond what any person keeps up for a whole game.
	maxPiecesPerSecond = 10
)

// ResultCost is about the most bytes that RecordResult adds to the database.
const ResultCost = profile.EntryOverhead

// ReplayCost is about the most bytes that Record adds to the database.
func ReplayCost(game *replay.Replay) int {
	data, _ := game.MarshalBinary() // a game that cannot be encoded is not stored
	return ResultCost + profile.EntryOverhead + len(data)
}

// Record adds a game to the account's history, and a best to its leaderboard.
func (a *Account) Record(ctx context.Context, game *replay.Replay) (profile.Entry, error) {
	data, err := game.MarshalBinary()
	if err != nil {
		return profile.Entry{}, err
	}
	entry := newEntry(game)
	refusal := accountBudget.Check(len(data))
	err = a.writeUnlessBanned(ctx, func(tx *transaction, id record.AccountID) error {
		if err := saveBest(ctx, tx, id, &entry); err != nil || refusal != nil {
			return err
		}
		err := tx.checkRoomForReplay(ctx, len(data))
		if errors.Is(err, errDatabaseFull) {
			refusal = fmt.Errorf("%w: %w", profile.ErrReplayNotKept, err)
			return nil
		}
		if err != nil {
			return err
		}
		entry.ID, entry.Size = rand.Text(), len(data)
		return saveReplay(ctx, tx, id, entry, data)
	})
	if err != nil {
		return profile.Entry{}, err
	}
	return entry, refusal
}

// RecordResult is Record without the replay: it only puts a best on its leaderboard.
func (a *Account) RecordResult(ctx context.Context, game *replay.Replay) (profile.Entry, error) {
	entry := newEntry(game)
	err := a.writeUnlessBanned(ctx, func(tx *transaction, id record.AccountID) error { return saveBest(ctx, tx, id, &entry) })
	if err != nil {
		return profile.Entry{}, err
	}
	return entry, nil
}

func newEntry(game *replay.Replay) profile.Entry {
	entry := profile.Entry{Summary: game.Summary()}
	switch {
	case !entry.Ranked():
	case entry.Paused:
		entry.Unranked = "The game does not rank, because it was paused."
	case time.Duration(entry.Stats.Pieces)*time.Second > maxPiecesPerSecond*entry.Length:
		entry.Unranked = fmt.Sprintf("The game does not rank, because it averaged over %d pieces a second.", maxPiecesPerSecond)
	}
	return entry
}

// saveBest makes the game the account's best in its mode if it is, and sets entry.Best.
func saveBest(ctx context.Context, tx *transaction, id record.AccountID, entry *profile.Entry) error {
	key, ranked := entry.Result().SortKey()
	if !ranked || entry.Unranked != "" {
		return nil
	}
	return optional(tx.GetContext(ctx, &entry.Best, `
		INSERT INTO bests VALUES ($1, $2, $3, $4, $5, $6, NULL)
		ON CONFLICT (account, mode) DO UPDATE SET sort_primary = $3, sort_secondary = $4, played = $5, summary = $6, replay = NULL
		WHERE ($3, $4) < (bests.sort_primary, bests.sort_secondary) RETURNING TRUE`,
		id, entry.Mode, key.Primary, key.Secondary, entry.Played.UnixMilli(), summaryColumn{entry.Summary}))
}

func saveReplay(ctx context.Context, tx *transaction, id record.AccountID, entry profile.Entry, data []byte) error {
	history, err := readHistory(ctx, tx, id)
	if err != nil {
		return err
	}
	for _, old := range accountBudget.Expired(entry, history) {
		if err := tx.exec(ctx, `DELETE FROM history WHERE id = $1`, old.ID); err != nil {
			return err
		}
	}
	err = tx.exec(ctx, `INSERT INTO history VALUES ($1, $2, $3, $4, $5, $6, $7, $8)`,
		entry.ID, id, entry.Mode, entry.Played.UnixMilli(), entry.Best, entry.Unranked, summaryColumn{entry.Summary}, entry.Size)
	if err != nil {
		return err
	}
	if err := tx.exec(ctx, `INSERT INTO replays VALUES ($1, $2)`, entry.ID, data); err != nil || !entry.Best {
		return err
	}
	return tx.exec(ctx, `UPDATE bests SET replay = $1 WHERE account = $2 AND mode = $3`, entry.ID, id, entry.Mode)
}

// History lists the account's newest games and its bests, newest first.
func (a *Account) History(ctx context.Context) (history []profile.Entry, err error) {
	err = a.read(ctx, func(q queryer, id record.AccountID) error {
		history, err = readHistory(ctx, q, id)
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
func (a *Account) Replay(ctx context.Context, id string) (*replay.Replay, error) {
	var data []byte
	err := a.read(ctx, func(q queryer, account record.AccountID) error {
		return q.GetContext(ctx, &data, `SELECT data FROM replays JOIN history USING (id) WHERE id = $1 AND account = $2`, id, account)
	})
	if err != nil {
		return nil, cmp.Or(optional(err), profile.ErrNoReplay)
	}
	return replay.Read(bytes.NewReader(data))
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
