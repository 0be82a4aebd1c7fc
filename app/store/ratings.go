package store

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/lolgrid/lolgrid/actors/lobby/record"
	"github.com/lolgrid/lolgrid/engine/rating"
)

// updateRatings stores the players' new ratings, and returns the changes in their order.
func updateRatings(ctx context.Context, tx *transaction, game record.Game, players []participant) ([]record.RatingChange, error) {
	ids := accountsOf(players)
	before, err := readRatings(ctx, tx, ids...)
	if err != nil {
		return nil, err
	}
	met, err := readMeetings(ctx, tx, ids, game.Played.Add(-rating.RepeatWindow))
	if err != nil {
		return nil, err
	}
	for i, p := range players {
		before[i].Place, before[i].Pieces, before[i].Lasted, before[i].Met = p.Place, p.Pieces, p.Lasted, met[i]
	}
	changes, rows := make([]record.RatingChange, len(players)), make([]row, len(players))
	for i, after := range rating.Rate(before) {
		changes[i] = record.RatingChange{
			Account: players[i].Account, Before: before[i].Rating.Points(), After: after.Rating.Points(),
			Provisional: rating.Provisional(after.Counted), Note: after.Note,
		}
		rows[i] = row{players[i].id, players[i].Name, after.Rating.Mu, after.Rating.Sigma, after.Rating.Points(), 1, after.Counted}
	}
	return changes, tx.insert(ctx, "ratings", rows, `
		ON CONFLICT (account) DO UPDATE SET played_as = excluded.played_as, mu = excluded.mu, sigma = excluded.sigma,
			points = excluded.points, games = ratings.games + 1, counted = excluded.counted`)
}

// readRatings returns a Player for each account, with its Rating and Counted.
func readRatings(ctx context.Context, q queryer, ids ...record.AccountID) ([]rating.Player, error) {
	var rows []struct {
		rating.Player
		Account record.AccountID
	}
	list, args := appendList(nil, ids)
	err := q.SelectContext(ctx, &rows, `SELECT account, mu AS "rating.mu", sigma AS "rating.sigma", counted FROM ratings WHERE account IN `+list, args...)
	players := slices.Repeat([]rating.Player{{Rating: rating.New()}}, len(ids))
	for _, row := range rows {
		players[slices.Index(ids, row.Account)] = row.Player
	}
	return players, err
}

// Rating returns an account's rating.
func (s *Store) Rating(ctx context.Context, id record.AccountID) (shown record.Rating, err error) {
	err = s.db.read(func(q queryer) error {
		shown, err = readShownRating(ctx, q, id)
		return err
	})
	return shown, err
}

func readShownRating(ctx context.Context, q queryer, id record.AccountID) (record.Rating, error) {
	players, err := readRatings(ctx, q, id)
	return record.Rating{Points: players[0].Rating.Points(), Provisional: rating.Provisional(players[0].Counted)}, err
}

// readMeetings returns a rating.Player.Met for each account: how often it has met each of the others since a time.
func readMeetings(ctx context.Context, q queryer, ids []record.AccountID, since time.Time) ([]map[int]float64, error) {
	var rows []struct {
		Accounts string // those of ids that were in the same games
		Meetings float64
	}
	list, args := appendList([]any{since.UnixMilli()}, ids)
	// This reads each result once. Joining results to results would read it once for each opponent.
	err := q.SelectContext(ctx, &rows, `
		SELECT accounts, CAST(count(*) AS DOUBLE PRECISION) / (rated_players - 1) AS meetings
		FROM (
			SELECT game, string_agg(CAST(account AS TEXT), ' ' ORDER BY account) AS accounts FROM results
			WHERE account IN `+list+` AND played > $1 GROUP BY game HAVING count(*) > 1) AS shared
		JOIN games ON id = game WHERE rated_players > 1 GROUP BY accounts, rated_players`, args...)
	met, index := make([]map[int]float64, len(ids)), make(map[string]int)
	for i, id := range ids {
		met[i], index[fmt.Sprint(id)] = make(map[int]float64), i
	}
	for _, row := range rows {
		accounts := strings.Fields(row.Accounts)
		for _, one := range accounts {
			for _, other := range accounts {
				met[index[one]][index[other]] += row.Meetings
			}
		}
	}
	return met, err
}
