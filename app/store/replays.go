package store

import (
	"bytes"
	"cmp"
	"context"
	"crypto/rand"
	"database/sql"
	"errors"
	"slices"

	"github.com/lolgrid/lolgrid/actors/lobby/record"
	"github.com/lolgrid/lolgrid/app/profile"
	"github.com/lolgrid/lolgrid/engine/replay"
	"github.com/lolgrid/lolgrid/proto"
)

const (
	// deletedName stands in a shared replay for a player whose account is gone.
	deletedName = "(deleted)"
	// seatCost is about the bytes that a row of seats takes.
	seatCost = 200
)

// sharedReplay is a room's game as it is stored. The names are kept apart from
// the data, in the seats table, so that deleting an account rewrites no replay.
type sharedReplay struct {
	tracks    []replay.Track
	data      []byte                 // nil if the replay cannot be kept
	summaries map[int]replay.Summary // for each seat with an account, without Opponents
}

// newSharedReplay encodes a game. That is slow, so it is done before the transaction.
func newSharedReplay(game record.Game) sharedReplay {
	if game.Replay == nil {
		return sharedReplay{}
	}
	shared := sharedReplay{tracks: game.Replay.Tracks(), summaries: make(map[int]replay.Summary)}
	nameless := *game.Replay
	tracks := nameless.Tracks()
	for seat := range tracks {
		tracks[seat].Name = ""
	}
	nameless.SetTracks(tracks, 0)
	data, err := nameless.MarshalBinary()
	if err != nil {
		return sharedReplay{tracks: shared.tracks} // the results count all the same
	}
	if accountBudget.Check(len(data)) == nil {
		shared.data = data
	}
	for _, p := range game.Placings {
		if p.Account != 0 && p.Seat >= 0 && p.Seat < len(tracks) && !tracks[p.Seat].Untracked {
			summary := game.Replay.For(p.Seat).Summary()
			summary.Opponents = ""
			shared.summaries[p.Seat] = summary
		}
	}
	return shared
}

func (r sharedReplay) size() int { return len(r.data) + seatCost*len(r.tracks) }

// saveShared adds a game to each player's progress, and to the history of each for whom there is space.
func (s *Store) saveShared(ctx context.Context, tx *transaction, game record.Game, shared sharedReplay, players []participant) error {
	err := tx.checkSpaceForReplay(ctx, shared.size())
	if err != nil && !errors.Is(err, errDatabaseFull) {
		return err
	}
	fits := err == nil && shared.data != nil
	unstored := shared.size() // 0 once the replay is stored
	for _, p := range players {
		summary, tracked := shared.summaries[p.Seat]
		if !tracked {
			continue
		}
		if err := saveProgress(ctx, tx, p.id, summary); err != nil {
			return err
		}
		// The replay itself counts against the first player whose storage limit allows it.
		if !fits || s.mayStore != nil && !s.mayStore(p.Address, profile.EntryOverhead+unstored) {
			continue
		}
		if unstored > 0 {
			if err := insertShared(ctx, tx, game, shared); err != nil {
				return err
			}
			unstored = 0
		}
		entry := profile.Entry{ID: rand.Text(), Summary: summary, Size: shared.size()}
		if err := insertEntry(ctx, tx, p.id, entry, string(game.ID), p.Seat); err != nil {
			return err
		}
	}
	return nil
}

func insertShared(ctx context.Context, tx *transaction, game record.Game, shared sharedReplay) error {
	if err := tx.exec(ctx, `INSERT INTO replays VALUES ($1, $2, $3)`, game.ID, !game.Private, shared.data); err != nil {
		return err
	}
	for seat, track := range shared.tracks {
		account, name, err := seatOwner(ctx, tx, game, seat, proto.Clean(track.Name))
		if err != nil {
			return err
		}
		if err := tx.exec(ctx, `INSERT INTO seats VALUES ($1, $2, $3, $4, $5)`, game.ID, seat, track.Team, account, name); err != nil {
			return err
		}
	}
	return nil
}

// seatOwner returns the stored account of a seat, if it has one, and the name to keep for it.
func seatOwner(ctx context.Context, q queryer, game record.Game, seat int, name string) (sql.Null[record.AccountID], string, error) {
	i := slices.IndexFunc(game.Placings, func(p record.Placing) bool { return p.Seat == seat && p.Account != 0 })
	if i < 0 {
		return sql.Null[record.AccountID]{}, name, nil
	}
	key, err := readFirstKey(ctx, q, game.Placings[i].Account)
	if !key.Stored || !key.Account.Valid {
		return sql.Null[record.AccountID]{}, deletedName, err
	}
	return key.Account, name, err
}

// seatRow is a seat of the replay that an entry of a history opens.
type seatRow struct {
	Entry string
	Own   bool
	Team  int
	Name  string
}

// readOpponents returns the Summary.Opponents of each shared game in an account's history.
func readOpponents(ctx context.Context, q queryer, id record.AccountID) (map[string]string, error) {
	var rows []seatRow
	err := q.SelectContext(ctx, &rows, `
		SELECT id AS entry, seats.seat = history.seat AS own, team, name
		FROM history JOIN seats USING (replay) WHERE history.account = $1 ORDER BY seats.seat`, id)
	games := make(map[string]*replay.Replay)
	for _, row := range rows {
		game := cmp.Or(games[row.Entry], new(replay.Replay))
		games[row.Entry] = game
		if row.Own {
			game.Team = row.Team
		} else {
			game.Others = append(game.Others, replay.Track{Name: row.Name, Standing: replay.Standing{Team: row.Team}})
		}
	}
	opponents := make(map[string]string, len(games))
	for entry, game := range games {
		opponents[entry] = game.Opponents()
	}
	return opponents, err
}

// storedEntry is an entry of some account's history, with what decides who may open it.
type storedEntry struct {
	namedAccount
	Replay       string
	Seat         int
	Summary      summaryColumn
	Public       bool // a game in a public room
	Best         bool // one of its account's current bests
	ViewerPlayed bool `db:"viewer_played"`
}

func readEntry(ctx context.Context, q queryer, id string, viewer record.AccountID) (storedEntry, error) {
	var entry storedEntry
	if !isStorable(id) {
		return entry, profile.ErrNoReplay
	}
	err := q.GetContext(ctx, &entry, `
		SELECT account, coalesce(name, '') AS name, replay, seat, summary, public,
			EXISTS (SELECT 1 FROM bests WHERE entry = $1) AS best,
			EXISTS (SELECT 1 FROM seats WHERE seats.replay = history.replay AND seats.account = $2) AS viewer_played
		FROM history JOIN replays ON replays.id = replay LEFT JOIN nicknames USING (account) WHERE history.id = $1`, id, viewer)
	if err != nil {
		return entry, cmp.Or(ignoreNoRows(err), profile.ErrNoReplay)
	}
	return entry, nil
}

// open reads the entry's replay, with its names, from the entry's own seat.
func (e storedEntry) open(ctx context.Context, q queryer) (*replay.Replay, error) {
	var names []string
	if err := q.SelectContext(ctx, &names, `SELECT name FROM seats WHERE replay = $1 ORDER BY seat`, e.Replay); err != nil {
		return nil, err
	}
	var data []byte
	if err := q.GetContext(ctx, &data, `SELECT data FROM replays WHERE id = $1`, e.Replay); err != nil {
		return nil, cmp.Or(ignoreNoRows(err), profile.ErrNoReplay)
	}
	game, err := replay.Read(bytes.NewReader(data))
	if err != nil || len(names) == 0 {
		return game, err
	}
	tracks := game.Tracks()
	if len(names) != len(tracks) || e.Seat >= len(tracks) {
		return nil, errDamaged
	}
	for seat, name := range names {
		tracks[seat].Name = name
	}
	game.SetTracks(tracks, e.Seat)
	return game, nil
}
