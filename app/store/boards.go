package store

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/lolgrid/lolgrid/actors/lobby/record"
	"github.com/lolgrid/lolgrid/engine"
	"github.com/lolgrid/lolgrid/engine/rating"
)

// boardLife is how long a board may miss what other hosts have written.
const boardLife = time.Second

type boardKey struct {
	record.Board
	daysAgo int // for the daily
}

var yesterdaysDaily = boardKey{record.Board{Mode: engine.Daily}, 1}

// boardCache keeps the top of each board until this host next writes, or for boardLife.
type boardCache struct {
	db   *database
	bans *banList

	mu     sync.Mutex
	boards map[boardKey]cachedBoard
}

type cachedBoard struct {
	version uint64 // of the database, from before the rows were read
	read    time.Time
	rows    []boardRow
}

// boardRow is a row of either kind of board.
type boardRow struct {
	claim // with the name that is shown

	Summary summaryColumn
	Entry   string

	PlayedAs      string `db:"played_as"`
	Points, Games int
}

// top returns rows that are shared, and must not be changed.
func (c *boardCache) top(ctx context.Context, board boardKey, limit int) ([]boardRow, error) {
	if !board.Ratings && !hasLeaderboard(board.Mode) {
		return nil, fmt.Errorf("there is no leaderboard for %s", board.Board)
	}
	c.mu.Lock()
	cached := c.boards[board]
	c.mu.Unlock()
	if version := c.db.version.Load(); cached.version != version || time.Since(cached.read) >= boardLife {
		cached = cachedBoard{version: version, read: time.Now()}
		err := c.db.read(func(q queryer) (err error) {
			cached.rows, err = c.read(ctx, q, board)
			return err
		})
		if err != nil {
			return nil, err
		}
		c.mu.Lock()
		c.boards[board] = cached
		c.mu.Unlock()
	}
	return cached.rows[:min(len(cached.rows), max(limit, 0))], nil
}

func (c *boardCache) read(ctx context.Context, q queryer, board boardKey) (rows []boardRow, err error) {
	const notBanned = `account NOT IN (SELECT account FROM bans)`
	if board.Ratings {
		err = q.SelectContext(ctx, &rows, `
			SELECT account, coalesce(name, '') AS name, played_as, points, games
			FROM ratings LEFT JOIN nicknames USING (account)
			WHERE counted >= $1 AND `+notBanned+` ORDER BY points DESC, games DESC LIMIT $2`, rating.EstablishedGames, MaxLeaders)
	} else {
		err = q.SelectContext(ctx, &rows, `
			SELECT account, coalesce(name, '') AS name, summary, coalesce(entry, '') AS entry
			FROM bests LEFT JOIN nicknames USING (account)
			WHERE mode = $1 AND day = $2 AND `+notBanned+` ORDER BY sort_primary, sort_secondary, played LIMIT $3`,
			board.Mode, boardDay(board.Mode, c.db.now().UTC().AddDate(0, 0, -board.daysAgo)), MaxLeaders)
	}
	for i, row := range rows {
		rows[i].Name = shownName(row.Name, cmp.Or(row.PlayedAs, row.Summary.value.Name))
	}
	// A ban that could not be saved is only in memory.
	return slices.DeleteFunc(rows, func(row boardRow) bool { return c.bans.hasAccount(row.Account) }), err
}
