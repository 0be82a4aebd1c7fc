package store

import (
	"context"
	"slices"

	"github.com/lolgrid/lolgrid/actors/lobby/record"
	"github.com/lolgrid/lolgrid/engine/rating"
)

// updateRatings stores the players' new ratings, and returns the changes in their order.
func updateRatings(ctx context.Context, tx *transaction, game record.Game, players []participant) ([]record.RatingChange, error) {
	before := make([]rating.Player, len(players))
	for i, p := range players {
		player, err := readRating(ctx, tx, p.id)
		if err != nil {
			return nil, err
		}
		player.Place, player.Pieces, player.Lasted = p.Place, p.Pieces, p.Lasted
		player.Met, err = readMeetings(ctx, tx, game, p.id, players)
		if err != nil {
			return nil, err
		}
		before[i] = player
	}
	changes := make([]record.RatingChange, len(players))
	for i, after := range rating.Rate(before) {
		changes[i] = record.RatingChange{
			Account: players[i].Account, Before: before[i].Rating.Points(), After: after.Rating.Points(),
			Provisional: rating.Provisional(after.Counted), Note: after.Note,
		}
		err := tx.exec(ctx, `
			INSERT INTO ratings VALUES ($1, $2, $3, $4, $5, 1, $6) ON CONFLICT (account)
			DO UPDATE SET played_as = $2, mu = $3, sigma = $4, points = $5, games = ratings.games + 1, counted = $6`,
			players[i].id, players[i].Name, after.Rating.Mu, after.Rating.Sigma, after.Rating.Points(), after.Counted)
		if err != nil {
			return nil, err
		}
	}
	return changes, nil
}

// readRating returns a Player with its Rating and Counted.
func readRating(ctx context.Context, q queryer, id record.AccountID) (rating.Player, error) {
	player := rating.Player{Rating: rating.New()}
	err := q.GetContext(ctx, &player, `SELECT mu AS "rating.mu", sigma AS "rating.sigma", counted FROM ratings WHERE account = $1`, id)
	return player, ignoreNoRows(err)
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
	player, err := readRating(ctx, q, id)
	return record.Rating{Points: player.Rating.Points(), Provisional: rating.Provisional(player.Counted)}, err
}

// readMeetings returns how often an account has lately met each of the players, by their index.
func readMeetings(ctx context.Context, q queryer, game record.Game, id record.AccountID, players []participant) (map[int]float64, error) {
	var rows []struct {
		Account  record.AccountID
		Meetings float64
	}
	err := q.SelectContext(ctx, &rows, `
		SELECT theirs.account, sum(1.0 / (rated_players - 1)) AS meetings
		FROM results AS own JOIN games ON id = own.game JOIN results AS theirs ON theirs.game = own.game
		WHERE own.account = $1 AND own.played > $2 AND rated_players > 1 GROUP BY theirs.account`,
		id, game.Played.Add(-rating.RepeatWindow).UnixMilli())
	met := make(map[int]float64)
	for _, row := range rows {
		if i := slices.IndexFunc(players, func(p participant) bool { return p.id == row.Account }); i >= 0 {
			met[i] = row.Meetings
		}
	}
	return met, err
}
