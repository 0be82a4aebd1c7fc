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

// Strike removes the row that has this name from a leaderboard. A struck rating starts
// again. A struck best also leaves the account's progress, and is replaced by its next game that ranks.
func (s *Store) Strike(ctx context.Context, board record.Board, name proto.Name) error {
	player, err := s.leaderboards.find(ctx, name, leaderboardKey{Board: board})
	if err != nil {
		return err
	}
	id := player.Account
	if id == 0 {
		return fmt.Errorf("nobody called %q is on the %s leaderboard", name, board)
	}
	return s.db.write(ctx, func(tx *transaction) error {
		if err := lockAccount(ctx, tx, id); err != nil {
			return err
		}
		if board.Ratings {
			return tx.exec(ctx, `DELETE FROM ratings WHERE account = $1`, id)
		}
		return tx.execAll(ctx, []string{
			`DELETE FROM progress WHERE account = $1 AND mode = $2 AND played IN (
				SELECT played FROM bests WHERE account = $1 AND mode = $2
				UNION SELECT played FROM history WHERE account = $1 AND mode = $2 AND best)`,
			`DELETE FROM bests WHERE account = $1 AND mode = $2`,
			`UPDATE history SET unranked = 'An admin has struck this best from the leaderboard.'
				WHERE account = $1 AND mode = $2 AND best AND unranked = ''`,
		}, id, board.Mode)
	})
}

// AccountOf returns the account that has claimed a name, or that a leaderboard shows under it.
func (s *Store) AccountOf(ctx context.Context, name proto.Name) (record.AccountID, error) {
	player, err := s.findPlayer(ctx, name)
	return player.Account, err
}

func (s *Store) findPlayer(ctx context.Context, name proto.Name) (namedAccount, error) {
	if owner := s.names.owner(name); owner.Account != 0 {
		return owner, nil
	}
	boards := []leaderboardKey{{Board: record.Board{Ratings: true}}, yesterdaysDaily}
	for _, mode := range engine.Modes() {
		if hasLeaderboard(mode) {
			boards = append(boards, leaderboardKey{Board: record.Board{Mode: mode}})
		}
	}
	player, err := s.leaderboards.find(ctx, name, boards...)
	if err == nil && player.Account == 0 {
		return namedAccount{}, fmt.Errorf("nobody has claimed the name %q, and no leaderboard shows it", name)
	}
	return player, err
}

// candidate is a leaderboard's row whose name matches one that was typed.
type candidate struct {
	leaderboardRow
	board record.Board
	rank  int
}

// taggedName tells apart the accounts that share an unclaimed name.
func (r namedAccount) taggedName() proto.Name {
	return proto.Name(fmt.Sprintf("%s#%06x", r.Name, r.Account&0xffffff))
}

// pageName is the shortest name that finds this account and no other.
func (r namedAccount) pageName() proto.Name {
	if strings.HasPrefix(string(r.Name), proto.UnclaimedMark) {
		return r.taggedName()
	}
	return r.Name
}

// find returns the one account that the leaderboards show under a name, if there is one.
func (c *leaderboardCache) find(ctx context.Context, name proto.Name, boards ...leaderboardKey) (namedAccount, error) {
	var exact, similar []candidate
	for _, board := range boards {
		rows, err := c.top(ctx, board, MaxLeaders)
		if err != nil {
			return namedAccount{}, err
		}
		for i, row := range rows {
			switch {
			case row.Name == name || row.taggedName() == name:
				exact = append(exact, candidate{row, board.Board, i + 1})
			case row.Name.Is(name):
				similar = append(similar, candidate{row, board.Board, i + 1})
			}
		}
	}
	if len(exact) == 0 {
		return onlyAccount(name, similar)
	}
	return onlyAccount(name, exact)
}

func onlyAccount(name proto.Name, matches []candidate) (namedAccount, error) {
	if len(matches) == 0 {
		return namedAccount{}, nil
	}
	if !slices.ContainsFunc(matches, func(m candidate) bool { return m.Account != matches[0].Account }) {
		return matches[0].namedAccount, nil
	}
	slices.SortStableFunc(matches, func(a, b candidate) int { return a.rank - b.rank })
	var choices []string
	for _, m := range matches[:min(len(matches), maxChoices)] {
		choices = append(choices, fmt.Sprintf("%s (%s, row %d)", m.taggedName(), m.board, m.rank))
	}
	return namedAccount{}, fmt.Errorf("several players are shown as %q, so name one: %s", name, strings.Join(choices, ", "))
}
