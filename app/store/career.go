package store

import (
	"context"
	"database/sql"
	"errors"
	"time"

	"github.com/lolgrid/lolgrid/actors/lobby/record"
	"github.com/lolgrid/lolgrid/engine"
	"github.com/lolgrid/lolgrid/proto"
)

const (
	recentGames     = 20
	maxRatingPoints = 200 // more than a chart has columns
)

// Career returns the account's record. A game played alone is no win.
func (a *Account) Career(ctx context.Context) (career record.Career, err error) {
	err = a.read(ctx, func(q queryer, id record.AccountID) error {
		career, err = readCareer(ctx, q, id, id)
		return err
	})
	return career, err
}

// Player returns the page of the account that has claimed a name, or that a leaderboard shows under it.
// A page that is asked for by [record.AccountID.Page] has no name.
func (l *Leaderboards) Player(ctx context.Context, name proto.Name) (page record.PlayerPage, err error) {
	player := namedAccount{Account: record.ParsePage(name)}
	if player.Account == 0 {
		if player, err = l.store.findPlayer(ctx, name); err != nil {
			return page, err
		}
	}
	if l.store.bans.hasAccount(player.Account) {
		return page, errors.New("that player is banned from this host")
	}
	err = l.read(ctx, func(q queryer, viewer record.AccountID) (err error) {
		page, err = l.readPage(ctx, q, player, viewer)
		return err
	})
	return page, err
}

func (l *Leaderboards) readPage(ctx context.Context, q queryer, player namedAccount, viewer record.AccountID) (page record.PlayerPage, err error) {
	page.Name = player.Name
	if page.Career, err = readCareer(ctx, q, player.Account, viewer); err != nil {
		return page, err
	}
	if page.Ratings, err = readRatingPoints(ctx, q, player.Account); err != nil {
		return page, err
	}
	var bests []leaderboardRow
	err = q.SelectContext(ctx, &bests, `
		SELECT account, summary, coalesce(entry, '') AS entry FROM bests WHERE account = $1 AND day = 0 ORDER BY mode`, player.Account)
	for _, row := range bests {
		if hasLeaderboard(row.Summary.value.Mode) {
			row.Name = player.Name
			page.Bests = append(page.Bests, l.leader(row, viewer))
		}
	}
	if err != nil || viewer == 0 || viewer == player.Account {
		return page, err
	}
	page.Against = new(record.HeadToHead)
	return page, q.GetContext(ctx, page.Against, `
		SELECT count(*) AS games,
			count(*) FILTER (WHERE own.place < theirs.place) AS wins, count(*) FILTER (WHERE own.place > theirs.place) AS losses
		FROM results AS own JOIN results AS theirs USING (game) WHERE own.account = $1 AND theirs.account = $2`, viewer, player.Account)
}

func readCareer(ctx context.Context, q queryer, id, viewer record.AccountID) (record.Career, error) {
	current, err := readShownRating(ctx, q, id)
	if err != nil {
		return record.Career{}, err
	}
	career := record.Career{Points: current.Points, Provisional: current.Provisional}
	if err := ignoreNoRows(q.GetContext(ctx, &career, `SELECT games, wins FROM accounts WHERE id = $1`, id)); err != nil {
		return record.Career{}, err
	}
	career.Recent, err = readRecent(ctx, q, id, viewer)
	return career, err
}

// readRecent leaves out the private games that the viewer was not in.
func readRecent(ctx context.Context, q queryer, id, viewer record.AccountID) ([]record.PastGame, error) {
	var rows []struct {
		record.PastGame
		Millis int64
		Rules  sql.Null[engine.Mode]
	}
	err := q.SelectContext(ctx, &rows, `
		SELECT results.played AS millis, games.mode AS rules, place, players, rated_players > 0 AS rated, change,
			coalesce(history.id, '') AS replayid
		FROM results JOIN games ON games.id = game
		LEFT JOIN history ON history.replay = game AND history.account = results.account
		WHERE results.account = $1
		AND (games.public OR EXISTS (SELECT 1 FROM results AS own WHERE own.game = games.id AND own.account = $2))
		ORDER BY results.played DESC LIMIT $3`, id, viewer, recentGames)
	if err != nil {
		return nil, err
	}
	opponents, err := readOpponents(ctx, q, id)
	recent := make([]record.PastGame, len(rows))
	for i, row := range rows {
		recent[i] = row.PastGame
		recent[i].Played, recent[i].Opponents = time.UnixMilli(row.Millis), opponents[row.ReplayID]
		if row.Rules.Valid {
			recent[i].Mode = row.Rules.V.String()
		}
	}
	return recent, err
}

// readRatingPoints returns evenly spaced points, with the oldest and the newest.
func readRatingPoints(ctx context.Context, q queryer, id record.AccountID) ([]record.RatingPoint, error) {
	var rows []struct {
		Played int64
		Points int
	}
	err := q.SelectContext(ctx, &rows, `SELECT played, points FROM results WHERE account = $1 AND points IS NOT NULL ORDER BY played`, id)
	points := make([]record.RatingPoint, min(len(rows), maxRatingPoints))
	for i := range points {
		row := rows[i*(len(rows)-1)/max(len(points)-1, 1)]
		points[i] = record.RatingPoint{Played: time.UnixMilli(row.Played), Points: row.Points}
	}
	return points, err
}
