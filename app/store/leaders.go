package store

import (
	"context"
	"database/sql"

	"github.com/lolgrid/lolgrid/engine"
	"github.com/lolgrid/lolgrid/engine/replay"
	"github.com/lolgrid/lolgrid/proto"
)

// Ladder is one of the leaderboards.
type Ladder uint8

// The ladders.
const (
	Sprint Ladder = iota
	Marathon
	Rated
)

// Rank is an account's row on a leaderboard.
type Rank struct {
	Name proto.Name // starts with ~ unless it is a claimed nickname

	Summary  replay.Summary // Sprint and Marathon
	ReplayID string

	Points, Games int // Rated
}

// top is the question that Leaders answers.
type top struct {
	ladder Ladder
	limit  int
}

// Leaders returns the top of a ladder, best first, with one row for an account.
// Everybody gets the same rows until the next write, and must not change them.
func (s *Store) Leaders(ctx context.Context, l Ladder, limit int) ([]Rank, error) {
	answers, question := s.tops.Load(), top{l, max(limit, 0)}
	if ranks, known := answers.Load(question); known {
		return ranks.([]Rank), nil
	}
	ranks, err := s.readLeaders(l, question.limit)
	if err == nil {
		answers.Store(question, ranks)
	}
	return ranks, err
}

func (s *Store) readLeaders(l Ladder, limit int) ([]Rank, error) {
	switch l {
	case Sprint:
		return s.bestGames(engine.Sprint, limit)
	case Marathon:
		return s.bestGames(engine.Marathon, limit)
	default:
		return s.bestRated(limit)
	}
}

const (
	bestGamesQuery = `
		SELECT nickname, summary, replay
		FROM bests JOIN accounts ON accounts.id = bests.account JOIN replays ON replays.id = replay
		WHERE mode = ? ORDER BY lines DESC, length, bests.played LIMIT ?`
	bestRatedQuery = `
		SELECT nickname, played_as, points, rated_games FROM accounts
		WHERE points IS NOT NULL ORDER BY points DESC, rated_games DESC LIMIT ?`
)

func (s *Store) bestGames(mode engine.Mode, limit int) ([]Rank, error) {
	var (
		ranks    []Rank
		rank     Rank
		nickname sql.Null[proto.Name]
	)
	err := each(s.readers, bestGamesQuery, mode, limit)(func() {
		rank.Name = shownName(nickname, rank.Summary.Name)
		rank.Summary.Name = string(rank.Name)
		ranks = append(ranks, rank)
	}, &nickname, (*summaryColumn)(&rank.Summary), &rank.ReplayID)
	return ranks, explain(err)
}

func (s *Store) bestRated(limit int) ([]Rank, error) {
	var (
		ranks    []Rank
		rank     Rank
		nickname sql.Null[proto.Name]
		playedAs string
	)
	err := each(s.readers, bestRatedQuery, limit)(func() {
		rank.Name = shownName(nickname, playedAs)
		ranks = append(ranks, rank)
	}, &nickname, &playedAs, &rank.Points, &rank.Games)
	return ranks, explain(err)
}
