package store

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/lolgrid/lolgrid/actors/lobby/record"
	"github.com/lolgrid/lolgrid/engine/rating"
)

// entrant is a placing whose account still exists.
type entrant struct {
	record.Placing
	id            record.AccountID // differs from Account if that has been linked since
	before, after rating.Rating
}

// SaveGame adds a game to the career of each account in it. If there are two or
// more, it rates them against each other and returns the changes.
func (s *Store) SaveGame(ctx context.Context, game record.Game) ([]record.RatingChange, error) {
	played, placings := game.Played, game.Placings
	var changes []record.RatingChange
	err := s.write(func(tx *transaction) error {
		entrants, err := tx.entrants(placings)
		if err != nil {
			return err
		}
		if len(entrants) > 1 {
			if changes, err = tx.rate(entrants); err != nil {
				return err
			}
		}
		for _, e := range entrants {
			err := tx.exec(`INSERT INTO results VALUES (?, ?, ?, ?, ?, ?, ?)`,
				e.id, played.UnixMilli(), e.Place, len(placings), e.KOs, e.Sent, e.after.Points()-e.before.Points())
			if err != nil {
				return err
			}
		}
		return nil
	})
	if err != nil {
		return nil, fmt.Errorf("the game was not saved: %w", err)
	}
	return changes, nil
}

// entrants takes each account once, at its best place.
func (tx *transaction) entrants(placings []record.Placing) ([]entrant, error) {
	var entrants []entrant
	for _, placing := range slices.SortedStableFunc(slices.Values(placings), func(a, b record.Placing) int { return a.Place - b.Place }) {
		if placing.Account == 0 {
			continue
		}
		id, err := tx.enrol(placing.Account)
		if errors.Is(err, errDeleted) || slices.ContainsFunc(entrants, func(e entrant) bool { return e.id == id }) {
			continue
		} else if err != nil {
			return nil, err
		}
		current, err := readRating(tx, id)
		if err != nil {
			return nil, err
		}
		entrants = append(entrants, entrant{Placing: placing, id: id, before: current, after: current})
	}
	return entrants, nil
}

func (tx *transaction) rate(entrants []entrant) ([]record.RatingChange, error) {
	ratings, places := make([]rating.Rating, len(entrants)), make([]int, len(entrants))
	for i, e := range entrants {
		ratings[i], places[i] = e.before, e.Place
	}
	changes := make([]record.RatingChange, len(entrants))
	for i, after := range rating.Update(ratings, places) {
		e := &entrants[i]
		e.after = after
		changes[i] = record.RatingChange{Account: e.Account, Before: e.before.Points(), After: after.Points()}
		err := tx.exec(`UPDATE accounts SET mu = ?, sigma = ?, points = ?, played_as = ?, rated_games = rated_games + 1 WHERE id = ?`,
			after.Mu, after.Sigma, after.Points(), e.Name, e.id)
		if err != nil {
			return nil, err
		}
	}
	return changes, nil
}

func readRating(from source, id record.AccountID) (rating.Rating, error) {
	r := rating.New()
	err := get(from, `SELECT mu, sigma FROM accounts WHERE id = ? AND points IS NOT NULL`, id).Scan(&r.Mu, &r.Sigma)
	return r, optional(err)
}

// Career is an account's record in the host's games.
type Career struct {
	Points, Games, Wins int
	Recent              []PastGame // newest first
}

// PastGame is one game of a Career.
type PastGame struct {
	Played                 time.Time
	Place, Players, Change int
}

const recentGames = 20

// Career returns the account's record. A game played alone is no win.
func (a *Account) Career(ctx context.Context) (Career, error) {
	var career Career
	err := a.read(func(from source, id record.AccountID) error {
		current, err := readRating(from, id)
		if err != nil {
			return err
		}
		career.Points = current.Points()
		err = get(from, `SELECT count(*), count(*) FILTER (WHERE place = 1 AND players > 1) FROM results WHERE account = ?`, id).
			Scan(&career.Games, &career.Wins)
		if err != nil {
			return err
		}
		var (
			game   PastGame
			played int64
		)
		return each(from, `SELECT played, place, players, change FROM results WHERE account = ? ORDER BY played DESC, rowid DESC LIMIT ?`, id, recentGames)(
			func() {
				game.Played = time.UnixMilli(played)
				career.Recent = append(career.Recent, game)
			}, &played, &game.Place, &game.Players, &game.Change)
	})
	return career, err
}
