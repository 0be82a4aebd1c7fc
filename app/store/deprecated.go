package store

import (
	"context"

	"github.com/lolgrid/lolgrid/actors/lobby/record"
	"github.com/lolgrid/lolgrid/engine"
	"github.com/lolgrid/lolgrid/engine/replay"
)

// Ladder is one of the leaderboards.
type Ladder = engine.Mode

// The ladders.
const (
	Sprint          = engine.Sprint
	Marathon        = engine.Marathon
	Rated    Ladder = 255
)

// LinkCodeLife is record.LinkCodeLife.
const LinkCodeLife = record.LinkCodeLife

// Career is record.Career.
type Career = record.Career

// Rank is a row of any ladder.
type Rank struct {
	record.Leader
	Points, Games int
}

// Leaders is replaced by Leaderboards.
func (s *Store) Leaders(ctx context.Context, l Ladder, limit int) (ranks []Rank, err error) {
	rows, err := s.boards.top(ctx, record.Board{Ratings: l == Rated, Mode: l}, limit)
	for _, row := range rows {
		ranks = append(ranks, Rank{record.Leader{Name: row.Name, Summary: row.Summary.value, ReplayID: row.Replay}, row.Points, row.Games})
	}
	return ranks, err
}

// Replay is replaced by Leaderboards.
func (s *Store) Replay(ctx context.Context, id string) (*replay.Replay, error) {
	return s.boards.Replay(ctx, id)
}
