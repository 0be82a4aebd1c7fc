package ui

import (
	"context"
	"time"

	tea "charm.land/bubbletea/v2"

	"github.com/lolgrid/lolgrid/actors/lobby/record"
	"github.com/lolgrid/lolgrid/actors/network"
	"github.com/lolgrid/lolgrid/app/profile"
	"github.com/lolgrid/lolgrid/app/referee"
	"github.com/lolgrid/lolgrid/engine"
	"github.com/lolgrid/lolgrid/engine/replay"
	"github.com/lolgrid/lolgrid/proto"
)

// HostServices is the one way from the screens to a host. Its methods may wait
// on a disk or a network, so they are called only in a Command.
type HostServices struct {
	Network network.Network
	SSH     string // the command that reaches the host
	Store   Leaders
	Account Account // nil for a guest
	Solo    referee.Dealer
	MaxBots int

	// Reconnect is how long a lost lobby is worth dialling again; zero in the host's own process.
	Reconnect time.Duration
}

// Replays finds a replay by its id.
type Replays interface {
	Replay(ctx context.Context, id string) (*replay.Replay, error)
}

// OpenReplay is the command that loads a replay, and opens a screen on it.
func OpenReplay[S Screen](from Replays, id string, newScreen func(*replay.Replay) S) Request {
	return Command{Failure: "Cannot open the replay", Run: func(ctx context.Context) (tea.Msg, error) {
		game, err := from.Replay(ctx, id)
		if err != nil {
			return nil, err
		}
		return Push{newScreen(game)}, nil
	}}
}

// SavedGames is the part of a profile that screens may read.
type SavedGames interface {
	Replays
	History(ctx context.Context) ([]profile.Entry, error)
	Best(ctx context.Context, mode engine.Mode) (profile.Best, error)
	Progress(ctx context.Context, mode engine.Mode) ([]profile.ProgressPoint, error)
}

// Leaders is the public part of a host's store.
type Leaders interface {
	Replays
	Leaders(ctx context.Context, mode engine.Mode, limit int) ([]record.Leader, error)
	Ratings(ctx context.Context, limit int) ([]record.RatedPlayer, error)
	YesterdaysDaily(ctx context.Context, limit int) ([]record.Leader, error)
	Player(ctx context.Context, name proto.Name) (record.PlayerPage, error)
}

// Account is what a visitor with an ssh key may do to their account.
type Account interface {
	Career(ctx context.Context) (record.Career, error)
	LinkCode(ctx context.Context) (string, error)
	PreviewLink(ctx context.Context, code string) (record.LinkPreview, error)
	Link(ctx context.Context, code string) error
	Keys(ctx context.Context) ([]record.Key, error)
	RemoveKey(ctx context.Context, id record.KeyID) error
	Delete(ctx context.Context) error
}
