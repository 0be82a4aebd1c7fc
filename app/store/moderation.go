package store

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/lolgrid/lolgrid/actors/lobby/record"
	"github.com/lolgrid/lolgrid/engine"
	"github.com/lolgrid/lolgrid/proto"
)

// maxChoices keeps a list of players short enough for a line of chat.
const maxChoices = 5

// Strike removes the row that has this name from a board. A struck rating starts
// again. A struck best is replaced by the account's next game that ranks.
func (s *Store) Strike(ctx context.Context, board record.Board, name proto.Name) error {
	id, err := s.boards.find(ctx, name, board)
	if err != nil {
		return err
	}
	if id == 0 {
		return fmt.Errorf("nobody called %q is on the %s leaderboard", name, board)
	}
	return s.db.write(ctx, func(tx *transaction) error {
		if board.Ratings {
			return tx.exec(ctx, `DELETE FROM ratings WHERE account = $1`, id)
		}
		return tx.execAll(ctx, []string{
			`DELETE FROM bests WHERE account = $1 AND mode = $2`,
			`UPDATE history SET unranked = 'An admin has struck this best from the leaderboard.'
				WHERE account = $1 AND mode = $2 AND best AND unranked = ''`,
		}, id, board.Mode)
	})
}

// AccountOf returns the account that has claimed a name, or that a leaderboard shows under it.
func (s *Store) AccountOf(ctx context.Context, name proto.Name) (record.AccountID, error) {
	if id := s.Owner(name); id != 0 {
		return id, nil
	}
	boards := []record.Board{{Ratings: true}}
	for _, mode := range engine.Modes() {
		if hasLeaderboard(mode) {
			boards = append(boards, record.Board{Mode: mode})
		}
	}
	id, err := s.boards.find(ctx, name, boards...)
	if err == nil && id == 0 {
		return 0, fmt.Errorf("nobody has claimed the name %q, and no leaderboard shows it", name)
	}
	return id, err
}

// match is a row that an admin may mean.
type match struct {
	boardRow
	board record.Board
	rank  int
}

// taggedName tells apart the accounts that share an unclaimed name.
func (r boardRow) taggedName() proto.Name {
	return proto.Name(fmt.Sprintf("%s#%06x", r.Name, r.Account&0xffffff))
}

// find returns the one account that the boards show under a name, or 0.
func (l *Leaderboards) find(ctx context.Context, name proto.Name, boards ...record.Board) (record.AccountID, error) {
	var exact, similar []match
	for _, board := range boards {
		rows, err := l.top(ctx, board, MaxLeaders)
		if err != nil {
			return 0, err
		}
		for i, row := range rows {
			switch {
			case row.Name == name || row.taggedName() == name:
				exact = append(exact, match{row, board, i + 1})
			case row.Name.Is(name):
				similar = append(similar, match{row, board, i + 1})
			}
		}
	}
	if len(exact) == 0 {
		return onlyAccount(name, similar)
	}
	return onlyAccount(name, exact)
}

func onlyAccount(name proto.Name, matches []match) (record.AccountID, error) {
	if len(matches) == 0 {
		return 0, nil
	}
	if !slices.ContainsFunc(matches, func(m match) bool { return m.Account != matches[0].Account }) {
		return matches[0].Account, nil
	}
	slices.SortStableFunc(matches, func(a, b match) int { return a.rank - b.rank })
	var choices []string
	for _, m := range matches[:min(len(matches), maxChoices)] {
		choices = append(choices, fmt.Sprintf("%s (%s, row %d)", m.taggedName(), m.board, m.rank))
	}
	return 0, fmt.Errorf("several players are shown as %q, so name one: %s", name, strings.Join(choices, ", "))
}
