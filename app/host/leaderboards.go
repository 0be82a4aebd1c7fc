package host

import (
	"context"

	"github.com/lolgrid/lolgrid/actors/lobby/record"
	"github.com/lolgrid/lolgrid/app/store"
	"github.com/lolgrid/lolgrid/engine"
	"github.com/lolgrid/lolgrid/engine/replay"
	"github.com/lolgrid/lolgrid/proto"
)

// limitedLeaderboards counts the time that reads take against a visitor's address.
type limitedLeaderboards struct {
	boards  *store.Leaderboards
	cpu     cpuMeter
	replays *replayLimit
}

func (l limitedLeaderboards) Leaders(ctx context.Context, mode engine.Mode, limit int) ([]record.Leader, error) {
	return metered(l.cpu, func() ([]record.Leader, error) { return l.boards.Leaders(ctx, mode, limit) })
}

func (l limitedLeaderboards) Ratings(ctx context.Context, limit int) ([]record.RatedPlayer, error) {
	return metered(l.cpu, func() ([]record.RatedPlayer, error) { return l.boards.Ratings(ctx, limit) })
}

func (l limitedLeaderboards) Replay(ctx context.Context, id string) (*replay.Replay, error) {
	return l.replays.countIfLong(decodeLimited(l.replays, l.cpu, func() (*replay.Replay, error) { return l.boards.Replay(ctx, id) }))
}

func (l limitedLeaderboards) YesterdaysDaily(ctx context.Context, limit int) ([]record.Leader, error) {
	return metered(l.cpu, func() ([]record.Leader, error) { return l.boards.YesterdaysDaily(ctx, limit) })
}

func (l limitedLeaderboards) Player(ctx context.Context, name proto.Name) (record.PlayerPage, error) {
	return metered(l.cpu, func() (record.PlayerPage, error) { return l.boards.Player(ctx, name) })
}
