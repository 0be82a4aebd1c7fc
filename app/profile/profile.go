// Package profile is what lolgrid remembers about a player: settings, replays
// and personal bests. It keeps them in files or in memory, and holds the rules
// that any other place to keep them must follow.
package profile

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"

	"github.com/lolgrid/lolgrid/engine/replay"
)

// Profile is one player's settings and games. Its methods may wait on a disk,
// and are safe for concurrent use.
type Profile interface {
	// Settings returns usable defaults along with any error.
	Settings(ctx context.Context) (Settings, error)
	SaveSettings(ctx context.Context, s Settings) error
	// Record adds a game to the history, durably where there is a disk.
	Record(ctx context.Context, game *replay.Replay) (Entry, error)
	// History lists the newest games and the personal bests, newest first.
	History(ctx context.Context) ([]Entry, error)
	Replay(ctx context.Context, id string) (*replay.Replay, error)
}

// Entry is a game in the history.
type Entry struct {
	ID string
	replay.Summary
	Best bool // it was a personal best when it was played

	// Unranked says in a sentence why a host keeps the game off its leaderboard, if it does.
	Unranked string
}

// ErrNoReplay means that an ID names no game in the history.
var ErrNoReplay = errors.New("that replay is no longer kept")

// keptGames is how many of the newest games are kept, besides personal bests.
const keptGames = 100

// Judge says what a new game does to a history, which is newest first: whether
// it is a personal best, and which older games it pushes out.
func Judge(game replay.Summary, history []Entry) (best bool, expired []Entry) {
	older := history[min(len(history), keptGames-1):]
	expired = slices.DeleteFunc(slices.Clone(older), func(e Entry) bool { return e.Best })
	return game.Ranked() && !slices.ContainsFunc(history, func(e Entry) bool {
		return e.Mode == game.Mode && e.Ranked() && !game.Beats(e.Summary)
	}), expired
}

// ReadReplay reads a replay file.
func ReadReplay(path string) (*replay.Replay, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	game, err := replay.Read(file)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return game, nil
}
