package leaders

import (
	"context"
	"slices"
	"strconv"

	"github.com/lolgrid/lolgrid/actors/lobby/record"
	"github.com/lolgrid/lolgrid/app/ui"
	"github.com/lolgrid/lolgrid/engine"
	"github.com/lolgrid/lolgrid/proto"
)

const rowsShown = 50

// board is one leaderboard.
type board struct {
	title  string
	figure string // the heading of its column
	empty  string // shown in place of its rows
	load   func(context.Context, ui.Leaders) ([]row, error)
}

// row is a line of any leaderboard, as it is shown.
type row struct {
	name, figure, played, replayID string
	page                           proto.Name
}

var boards = listBoards()

func listBoards() (all []board) {
	ranked := ui.OfferedModes(func(mode engine.Mode) bool { return mode.Info().Leaderboard })
	for _, mode := range slices.Concat(ui.GroupModes(ranked)...) {
		all = append(all, board{
			mode.Info().Title, "best", "Nobody yet. Play with an ssh key to get on it.",
			func(ctx context.Context, store ui.Leaders) ([]row, error) {
				return rowsOf(store.Leaders(ctx, mode, rowsShown))
			},
		})
		if mode == engine.Daily {
			all = append(all, board{
				"Yesterday", "time", "Nobody finished yesterday's daily.",
				func(ctx context.Context, store ui.Leaders) ([]row, error) {
					return rowsOf(store.YesterdaysDaily(ctx, rowsShown))
				},
			})
		}
	}
	return append(all, board{"Rating", "rating", "Nobody has an established rating yet.", loadRatings})
}

func rowsOf(leaders []record.Leader, err error) ([]row, error) {
	rows := make([]row, 0, len(leaders))
	for _, l := range leaders {
		rows = append(rows, row{proto.Clean(string(l.Name)), ui.Headline(l.Summary.Result()), ui.Date(l.Summary.Played), l.ReplayID, l.Page})
	}
	return rows, err
}

func loadRatings(ctx context.Context, store ui.Leaders) ([]row, error) {
	players, err := store.Ratings(ctx, rowsShown)
	rows := make([]row, 0, len(players))
	for _, p := range players {
		rows = append(rows, row{name: proto.Clean(string(p.Name)), figure: strconv.Itoa(p.Points), played: ui.Count(p.Games, "game"), page: p.Page})
	}
	return rows, err
}
