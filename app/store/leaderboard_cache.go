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

// leaderboardTTL is how long a cached leaderboard may miss what other hosts have written.
const leaderboardTTL = time.Second

type leaderboardKey struct {
	record.Board
	daysAgo int // for the daily
}

var yesterdaysDaily = leaderboardKey{record.Board{Mode: engine.Daily}, 1}

// leaderboardCache keeps the top of each leaderboard until this host next writes, and
// at most for leaderboardTTL.
type leaderboardCache struct {
	db   *database
	bans *banList

	mu     sync.Mutex
	cached map[leaderboardKey]cachedLeaderboard
}

type cachedLeaderboard struct {
	writes uint64 // the database's count, taken before the rows were read
	readAt time.Time
	rows   []leaderboardRow
}

// leaderboardRow is a row of a mode's leaderboard, or of the ratings.
type leaderboardRow struct {
	namedAccount // with the name that is shown

	// Only for a mode.
	Summary summaryColumn
	Entry   string

	// Only for the ratings.
	PlayedAs      string `db:"played_as"`
	Points, Games int
}

// top returns rows that are shared, and must not be changed.
func (c *leaderboardCache) top(ctx context.Context, board leaderboardKey, limit int) ([]leaderboardRow, error) {
	if !board.Ratings && !hasLeaderboard(board.Mode) {
		return nil, fmt.Errorf("there is no leaderboard for %s", board.Board)
	}
	c.mu.Lock()
	cached := c.cached[board]
	c.mu.Unlock()
	if writes := c.db.writes.Load(); cached.writes != writes || time.Since(cached.readAt) >= leaderboardTTL {
		cached = cachedLeaderboard{writes: writes, readAt: time.Now()}
		err := c.db.read(func(q queryer) (err error) {
			cached.rows, err = c.read(ctx, q, board)
			return err
		})
		if err != nil {
			return nil, err
		}
		c.mu.Lock()
		c.cached[board] = cached
		c.mu.Unlock()
	}
	return cached.rows[:min(len(cached.rows), max(limit, 0))], nil
}

func (c *leaderboardCache) read(ctx context.Context, q queryer, board leaderboardKey) (rows []leaderboardRow, err error) {
	const notBanned = `account NOT IN (SELECT account FROM bans)`
	if board.Ratings {
		err = q.SelectContext(ctx, &rows, `
			SELECT account, coalesce(name, '') AS name, played_as, points, games
			FROM ratings LEFT JOIN nicknames USING (account)
			WHERE counted >= $1 AND `+notBanned+` ORDER BY points DESC, games DESC, account LIMIT $2`, rating.EstablishedGames, MaxLeaders)
	} else {
		err = q.SelectContext(ctx, &rows, `
			SELECT account, coalesce(name, '') AS name, summary, coalesce(entry, '') AS entry
			FROM bests LEFT JOIN nicknames USING (account)
			WHERE mode = $1 AND day = $2 AND `+notBanned+` ORDER BY sort_primary, sort_secondary, played LIMIT $3`,
			board.Mode, leaderboardDay(board.Mode, c.db.now().UTC().AddDate(0, 0, -board.daysAgo)), MaxLeaders)
	}
	for i, row := range rows {
		rows[i].Name = shownName(row.Name, cmp.Or(row.PlayedAs, row.Summary.value.Name))
	}
	// A ban that could not be saved is only in memory.
	return slices.DeleteFunc(rows, func(row leaderboardRow) bool { return c.bans.hasAccount(row.Account) }), err
}
