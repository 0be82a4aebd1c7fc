package store

import (
	"bytes"
	"cmp"
	"context"
	"crypto/rand"
	"database/sql"
	"encoding/json"

	"github.com/lolgrid/lolgrid/actors/lobby/record"
	"github.com/lolgrid/lolgrid/app/profile"
	"github.com/lolgrid/lolgrid/engine"
	"github.com/lolgrid/lolgrid/engine/replay"
	"github.com/lolgrid/lolgrid/proto"
)

// Record adds a game to the account's history, and a best to its leaderboard.
func (a *Account) Record(ctx context.Context, game *replay.Replay) (profile.Entry, error) {
	data, err := game.MarshalBinary()
	if err != nil {
		return profile.Entry{}, err
	}
	entry := profile.Entry{ID: rand.Text(), Summary: game.Summary()}
	summary, err := json.Marshal(entry.Summary)
	if err != nil {
		return profile.Entry{}, err
	}
	err = a.publish(func(tx *transaction, id record.AccountID) error {
		history, err := readHistory(tx, id)
		if err != nil {
			return err
		}
		var expired []profile.Entry
		entry.Best, expired = profile.Judge(entry.Summary, history)
		for _, old := range expired {
			if err := tx.exec(`DELETE FROM replays WHERE id = ?`, old.ID); err != nil {
				return err
			}
		}
		err = tx.exec(`INSERT INTO replays VALUES (?, ?, ?, ?, ?, ?)`, entry.ID, id, entry.Played.UnixMilli(), entry.Best, summary, data)
		if err != nil || !entry.Best {
			return err
		}
		return tx.rank(id, entry)
	})
	if err != nil {
		return profile.Entry{}, err
	}
	return entry, nil
}

func (tx *transaction) rank(id record.AccountID, best profile.Entry) error {
	lines := best.Stats.Lines
	if best.Mode == engine.Sprint {
		lines = 0
	}
	return tx.exec(`REPLACE INTO bests VALUES (?, ?, ?, ?, ?, ?)`,
		id, best.Mode, lines, best.Length.Milliseconds(), best.Played.UnixMilli(), best.ID)
}

// History lists the account's newest games and its bests, newest first.
func (a *Account) History(ctx context.Context) (history []profile.Entry, err error) {
	err = a.read(func(from source, id record.AccountID) error {
		history, err = readHistory(from, id)
		return err
	})
	return history, err
}

func readHistory(from source, id record.AccountID) ([]profile.Entry, error) {
	var (
		history []profile.Entry
		entry   profile.Entry
	)
	err := each(from, `SELECT id, best, summary FROM replays WHERE account = ? ORDER BY played DESC, rowid DESC`, id)(
		func() { history = append(history, entry) }, &entry.ID, &entry.Best, (*summaryColumn)(&entry.Summary))
	return history, err
}

// summaryColumn reads a replay.Summary that is stored as JSON.
type summaryColumn replay.Summary

func (c *summaryColumn) Scan(value any) error {
	text, _ := value.([]byte)
	*c = summaryColumn{}
	return json.Unmarshal(text, (*replay.Summary)(c))
}

// Replay returns a game of the account's own history.
func (a *Account) Replay(ctx context.Context, id string) (*replay.Replay, error) {
	var data []byte
	err := a.read(func(from source, account record.AccountID) error {
		return get(from, `SELECT data FROM replays WHERE id = ? AND account = ?`, id, account).Scan(&data)
	})
	return decodeReplay(data, err)
}

// Replay returns a game of a leaderboard, under the name it has there.
func (s *Store) Replay(ctx context.Context, id string) (*replay.Replay, error) {
	var (
		data     []byte
		nickname sql.Null[proto.Name]
	)
	err := get(s.readers, `SELECT data, nickname FROM replays JOIN accounts ON accounts.id = account WHERE replays.id = ? AND best`, id).
		Scan(&data, &nickname)
	game, err := decodeReplay(data, explain(err))
	if err != nil {
		return nil, err
	}
	game.Name = string(shownName(nickname, game.Name))
	return game, nil
}

func decodeReplay(data []byte, lookup error) (*replay.Replay, error) {
	if lookup != nil {
		return nil, cmp.Or(optional(lookup), profile.ErrNoReplay)
	}
	return replay.Read(bytes.NewReader(data))
}
