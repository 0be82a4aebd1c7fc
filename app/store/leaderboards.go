package store

import (
	"context"
	"errors"

	"github.com/lolgrid/lolgrid/actors/lobby/record"
	"github.com/lolgrid/lolgrid/app/profile"
	"github.com/lolgrid/lolgrid/engine"
	"github.com/lolgrid/lolgrid/engine/replay"
)

// MaxLeaders is the most rows that a leaderboard shows.
const MaxLeaders = 100

// Leaderboards is what one viewer may see of other players. There is a leaderboard for
// each mode that has one in the table of modes, and one for ratings. Each has a row for
// every account that is not banned, best first.
type Leaderboards struct {
	store  *Store
	viewer *Account // nil for a guest
}

// Leaderboards returns what a guest may see.
func (s *Store) Leaderboards() *Leaderboards { return &Leaderboards{store: s} }

// Leaderboards returns what the account may see.
func (a *Account) Leaderboards() *Leaderboards { return &Leaderboards{store: a.store, viewer: a} }

// read passes the viewer's account, which is 0 for a guest.
func (l *Leaderboards) read(ctx context.Context, query func(queryer, record.AccountID) error) error {
	if l.viewer != nil {
		if err := l.viewer.read(ctx, query); !errors.Is(err, errDeleted) {
			return err
		}
	}
	return l.store.db.read(func(q queryer) error { return query(q, 0) })
}

// Leaders returns the top of a mode's leaderboard. That of the daily is today's.
func (l *Leaderboards) Leaders(ctx context.Context, mode engine.Mode, limit int) ([]record.Leader, error) {
	return l.leaders(ctx, leaderboardKey{Board: record.Board{Mode: mode}}, limit)
}

// YesterdaysDaily returns the top of the last daily that has ended, whose replays are public.
func (l *Leaderboards) YesterdaysDaily(ctx context.Context, limit int) ([]record.Leader, error) {
	return l.leaders(ctx, yesterdaysDaily, limit)
}

func (l *Leaderboards) leaders(ctx context.Context, board leaderboardKey, limit int) ([]record.Leader, error) {
	var viewer record.AccountID
	if l.viewer != nil {
		viewer = l.viewer.ID()
	}
	rows, err := l.store.leaderboards.top(ctx, board, limit)
	leaders := make([]record.Leader, len(rows))
	for i, row := range rows {
		leaders[i] = l.leader(row, viewer)
	}
	return leaders, err
}

func (l *Leaderboards) leader(r leaderboardRow, viewer record.AccountID) record.Leader {
	leader := record.Leader{Name: r.Name, Page: r.pageName(), Summary: r.Summary.value}
	leader.Summary.Name = string(r.Name)
	if r.Account == viewer || l.isPublicBest(leader.Summary) {
		leader.ReplayID = r.Entry
	}
	return leader
}

// isPublicBest reports whether others may watch a best. A daily's would give away the day's pieces.
func (l *Leaderboards) isPublicBest(game replay.Summary) bool {
	return hasLeaderboard(game.Mode) && leaderboardDay(game.Mode, game.Played) < dayOf(l.store.db.now())
}

func hasLeaderboard(mode engine.Mode) bool { return mode.Valid() && mode.Info().Leaderboard }

// Ratings returns the top of the established ratings.
func (l *Leaderboards) Ratings(ctx context.Context, limit int) ([]record.RatedPlayer, error) {
	rows, err := l.store.leaderboards.top(ctx, leaderboardKey{Board: record.Board{Ratings: true}}, limit)
	players := make([]record.RatedPlayer, len(rows))
	for i, row := range rows {
		players[i] = record.RatedPlayer{Name: row.Name, Page: row.pageName(), Points: row.Points, Games: row.Games}
	}
	return players, err
}

// Replay returns a game that the viewer played, a game of a public room, or a best.
// A best has the name that its leaderboard shows.
func (l *Leaderboards) Replay(ctx context.Context, id string) (game *replay.Replay, err error) {
	err = l.read(ctx, func(q queryer, viewer record.AccountID) error {
		entry, err := readEntry(ctx, q, id, viewer)
		if err != nil {
			return err
		}
		public := entry.Public || entry.Best && l.isPublicBest(entry.Summary.value)
		if entry.Account != viewer && !entry.ViewerPlayed && (!public || l.store.bans.hasAccount(entry.Account)) {
			return profile.ErrNoReplay
		}
		game, err = entry.open(ctx, q)
		if err == nil && entry.Best {
			game.Name = string(shownName(entry.Name, game.Name))
		}
		return err
	})
	return game, err
}
