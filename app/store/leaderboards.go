package store

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"slices"
	"sync"

	"github.com/lolgrid/lolgrid/actors/lobby/record"
	"github.com/lolgrid/lolgrid/app/profile"
	"github.com/lolgrid/lolgrid/engine"
	"github.com/lolgrid/lolgrid/engine/rating"
	"github.com/lolgrid/lolgrid/engine/replay"
	"github.com/lolgrid/lolgrid/proto"
)

// MaxLeaders is the most rows that a leaderboard shows.
const MaxLeaders = 100

// Leaderboards has a board for each mode that asks for one, and one for ratings.
// A board has one row for each account that is not banned, best first.
type Leaderboards struct {
	db   *database
	bans *banList

	mu    sync.Mutex
	cache map[record.Board]cachedBoard
}

type cachedBoard struct {
	version uint64 // of the database, from before the rows were read
	rows    []boardRow
}

// boardRow is a row of either kind of board.
type boardRow struct {
	Account record.AccountID
	Name    proto.Name

	Summary summaryColumn
	Replay  string

	PlayedAs      string `db:"played_as"`
	Points, Games int
}

// Leaders returns the top of a mode's board.
func (l *Leaderboards) Leaders(ctx context.Context, mode engine.Mode, limit int) ([]record.Leader, error) {
	rows, err := l.top(ctx, record.Board{Mode: mode}, limit)
	leaders := make([]record.Leader, len(rows))
	for i, row := range rows {
		leaders[i] = record.Leader{Name: row.Name, Summary: row.Summary.value, ReplayID: row.Replay}
		leaders[i].Summary.Name = string(row.Name)
	}
	return leaders, err
}

// Ratings returns the top of the established ratings.
func (l *Leaderboards) Ratings(ctx context.Context, limit int) ([]record.RatedPlayer, error) {
	rows, err := l.top(ctx, record.Board{Ratings: true}, limit)
	players := make([]record.RatedPlayer, len(rows))
	for i, row := range rows {
		players[i] = record.RatedPlayer{Name: row.Name, Points: row.Points, Games: row.Games}
	}
	return players, err
}

// Replay returns the game of a board's row, under the name it has there.
func (l *Leaderboards) Replay(ctx context.Context, id string) (*replay.Replay, error) {
	var row struct {
		claim
		Mode engine.Mode
		Data []byte
	}
	err := l.db.readers.GetContext(ctx, &row, `
		SELECT account, coalesce(name, '') AS name, mode, data
		FROM bests JOIN replays ON id = replay LEFT JOIN nicknames USING (account) WHERE replay = $1`, id)
	if err != nil || !hasLeaderboard(row.Mode) || l.bans.hasAccount(row.Account) {
		return nil, cmp.Or(explain(optional(err)), profile.ErrNoReplay)
	}
	game, err := replay.Read(bytes.NewReader(row.Data))
	if err != nil {
		return nil, err
	}
	game.Name = string(shownName(row.Name, game.Name))
	return game, nil
}

func hasLeaderboard(mode engine.Mode) bool { return mode.Valid() && mode.Info().Leaderboard }

// top returns rows that are shared until the next write, and must not be changed.
func (l *Leaderboards) top(ctx context.Context, board record.Board, limit int) ([]boardRow, error) {
	if !board.Ratings && !hasLeaderboard(board.Mode) {
		return nil, fmt.Errorf("there is no leaderboard for %s", board)
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	if version := l.db.version.Load(); l.cache[board].version != version {
		rows, err := l.read(ctx, board)
		if err != nil {
			return nil, explain(err)
		}
		l.cache[board] = cachedBoard{version, rows}
	}
	rows := l.cache[board].rows
	return rows[:min(len(rows), max(limit, 0), MaxLeaders)], nil
}

func (l *Leaderboards) read(ctx context.Context, board record.Board) (rows []boardRow, err error) {
	limit := MaxLeaders + len(l.bans.all())
	if board.Ratings {
		err = l.db.readers.SelectContext(ctx, &rows, `
			SELECT account, coalesce(name, '') AS name, played_as, points, games
			FROM ratings LEFT JOIN nicknames USING (account)
			WHERE counted >= $1 ORDER BY points DESC, games DESC LIMIT $2`, rating.EstablishedGames, limit)
	} else {
		err = l.db.readers.SelectContext(ctx, &rows, `
			SELECT account, coalesce(name, '') AS name, summary, coalesce(replay, '') AS replay
			FROM bests LEFT JOIN nicknames USING (account)
			WHERE mode = $1 ORDER BY sort_primary, sort_secondary, played LIMIT $2`, board.Mode, limit)
	}
	for i, row := range rows {
		rows[i].Name = shownName(row.Name, cmp.Or(row.PlayedAs, row.Summary.value.Name))
	}
	return slices.DeleteFunc(rows, func(row boardRow) bool { return l.bans.hasAccount(row.Account) }), err
}
