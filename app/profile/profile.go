// Package profile is what lolgrid remembers about a player: settings, replays
// and personal bests. It keeps them in files or in memory, and holds the rules
// that any other storage must follow.
package profile

import (
	"context"
	"errors"
	"fmt"
	"os"

	"github.com/lolgrid/lolgrid/engine"
	"github.com/lolgrid/lolgrid/engine/replay"
)

// Profile is one player's settings and games. Its methods may wait on a disk,
// and are safe for concurrent use.
type Profile interface {
	// Settings returns usable defaults along with any error.
	Settings(ctx context.Context) (Settings, error)
	// SaveSettings stores the settings that differ from those that this Profile
	// last returned or saved, on top of what is stored now.
	SaveSettings(ctx context.Context, s Settings) error
	// Record adds a game to the history, durably where there is a disk.
	// With an ErrReplayNotKept the Entry is valid, but has no ID.
	Record(ctx context.Context, game *replay.Replay) (Entry, error)
	// History lists the newest games and the personal bests, newest first.
	History(ctx context.Context) ([]Entry, error)
	Replay(ctx context.Context, id string) (*replay.Replay, error)
	Best(ctx context.Context, mode engine.Mode) (Best, error)
	// Progress lists a mode's games, oldest first, also those that have left the history.
	Progress(ctx context.Context, mode engine.Mode) ([]ProgressPoint, error)
	// Zen returns the game that SaveZen was last given.
	Zen(ctx context.Context) (ZenGame, error)
	SaveZen(ctx context.Context, game ZenGame) error
}

// Entry is a game in the history. A local profile stores it as JSON.
type Entry struct {
	ID string `json:"id"`
	replay.Summary
	Best bool `json:"best"` // it was a personal best when it was played

	// Unranked says in a sentence why a host keeps the game off its leaderboard, if it does.
	Unranked string `json:"unranked,omitempty"`
	// Rank is where the game stands on a host's leaderboard, from 1. Only Record sets it.
	Rank int `json:"rank,omitempty"`
	// Imported marks a replay file that lolgrid has no record of writing, and so never deletes.
	Imported bool `json:"imported,omitempty"`
	// Size is the length of the replay in bytes, where that counts against a Budget.
	Size int `json:"-"`
}

var (
	// ErrNoReplay means that an ID names no game in the history.
	ErrNoReplay = errors.New("that replay is no longer kept")
	// ErrReplayNotKept means that a game was counted, but there was no room for its replay.
	ErrReplayNotKept = errors.New("the result counts, but its replay is not kept")
	// ErrKeptLocally means that a game was saved on the player's own computer, and not on the host.
	ErrKeptLocally = errors.New("the replay is kept on this computer")
)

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
