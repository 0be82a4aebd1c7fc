package profile

import (
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/lolgrid/lolgrid/engine"
	"github.com/lolgrid/lolgrid/engine/replay"
)

// keptGames is how many of the newest games are kept, besides personal bests.
const keptGames = 100

// EntryOverhead is about what an Entry takes to store, in bytes, without its replay.
const EntryOverhead = 1 << 10

// Budget is how many bytes of games a profile keeps. Only the newest game and
// the current best of each mode are kept beyond it.
type Budget int

// Unlimited is the budget of a player's own disk.
const Unlimited Budget = math.MaxInt

// Check refuses a replay that would take more than a quarter of the budget.
func (b Budget) Check(size int) error {
	if limit := int(b / 4); size > limit {
		return fmt.Errorf("%w: it is over this host's limit of %d KiB", ErrReplayNotKept, limit>>10)
	}
	return nil
}

// Expired returns the games that a new one pushes out of a history, which is newest first.
func (b Budget) Expired(added Entry, history []Entry) []Entry {
	bests := currentBests(append(slices.Clip(history), added))
	var expired []Entry
	games, size := 1, added.Size+EntryOverhead
	for _, e := range history {
		if e.Imported {
			continue
		}
		games++
		size += e.Size + EntryOverhead
		tooOld, tooLarge := games > keptGames && !e.Best, size > int(b) && e.ID != bests[e.Mode].ID
		if tooOld || tooLarge {
			expired = append(expired, e)
			size -= e.Size + EntryOverhead
		}
	}
	return expired
}

// isBest reports whether a new game beats every other of its mode. An imported
// game counts only if it was played under the same name.
func isBest(game replay.Summary, history []Entry) bool {
	return game.Ranked() && !slices.ContainsFunc(history, func(e Entry) bool {
		return e.Mode == game.Mode && (!e.Imported || e.Name == game.Name) && !game.Beats(e.Summary)
	})
}

// currentBests returns each mode's best that no later game has beaten.
func currentBests(history []Entry) map[engine.Mode]Entry {
	bests := make(map[engine.Mode]Entry)
	for _, e := range history {
		if best, found := bests[e.Mode]; e.Best && e.Unranked == "" && (!found || e.Beats(best.Summary)) {
			bests[e.Mode] = e
		}
	}
	return bests
}

// savedGames is the part of a Profile from which its bests can be worked out.
type savedGames interface {
	History(ctx context.Context) ([]Entry, error)
	Replay(ctx context.Context, id string) (*replay.Replay, error)
}

func findBest(ctx context.Context, games savedGames, mode engine.Mode) (Best, error) {
	history, err := games.History(ctx)
	entry, found := currentBests(history)[mode]
	if err != nil || !found {
		return Best{}, err
	}
	game, err := games.Replay(ctx, entry.ID)
	return NewBest(entry.Summary, game, err)
}
