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
func (s *Store) saveShared(ctx context.Context, tx *transaction, game record.Game, shared sharedReplay, seated []participant) error {
	err := tx.checkSpaceForReplay(ctx, shared.size())
	if err != nil && !errors.Is(err, errDatabaseFull) {
		return err
	}
	fits := err == nil && shared.data != nil
	unpaid := shared.size()
	played := make(map[record.AccountID]replay.Summary)
	var entries []newEntry
	for _, p := range byPlace(seated) {
		summary, tracked := shared.summaries[p.Seat]
		if !tracked {
			continue
		}
		played[p.id] = summary
		// The replay itself counts against the first player whose storage limit allows it.
		if fits && (s.mayStore == nil || s.mayStore(p.Address, profile.EntryOverhead+unpaid)) {
			unpaid = 0
			entries = append(entries, newEntry{profile.Entry{ID: rand.Text(), Summary: summary, Size: shared.size()}, p.id, p.Seat})
		}
	}
	if err := saveProgress(ctx, tx, played); err != nil || len(entries) == 0 {
		return err
	}
	if err := insertShared(ctx, tx, game, shared, seated); err != nil {
		return err
	}
	return insertEntries(ctx, tx, string(game.ID), entries)
}

func insertShared(ctx context.Context, tx *transaction, game record.Game, shared sharedReplay, seated []participant) error {
	if err := tx.exec(ctx, `INSERT INTO replays VALUES ($1, $2, $3)`, game.ID, !game.Private, shared.data); err != nil {
		return err
	}
	rows := make([]row, len(shared.tracks))
	for seat, track := range shared.tracks {
		account, name := sql.Null[record.AccountID]{}, proto.Clean(track.Name)
		if i := slices.IndexFunc(seated, func(p participant) bool { return p.Seat == seat }); i >= 0 {
			account = sql.Null[record.AccountID]{V: seated[i].id, Valid: true}
		} else if slices.ContainsFunc(game.Placings, func(p record.Placing) bool { return p.Seat == seat && p.Account != 0 }) {
			name = deletedName
		}
		rows[seat] = row{game.ID, seat, track.Team, account, name}
	}
	return tx.insert(ctx, "seats", rows, "")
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
