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
	boards *store.Leaderboards
	cpu    cpuMeter
}

func (l limitedLeaderboards) Leaders(ctx context.Context, mode engine.Mode, limit int) ([]record.Leader, error) {
	defer l.cpu.measure()()
	return l.boards.Leaders(ctx, mode, limit)
}

func (l limitedLeaderboards) Ratings(ctx context.Context, limit int) ([]record.RatedPlayer, error) {
	defer l.cpu.measure()()
	return l.boards.Ratings(ctx, limit)
}

func (l limitedLeaderboards) Replay(ctx context.Context, id string) (*replay.Replay, error) {
	defer l.cpu.measure()()
	return l.boards.Replay(ctx, id)
}

func (l limitedLeaderboards) YesterdaysDaily(ctx context.Context, limit int) ([]record.Leader, error) {
	defer l.cpu.measure()()
	return l.boards.YesterdaysDaily(ctx, limit)
}

func (l limitedLeaderboards) Player(ctx context.Context, name proto.Name) (record.PlayerPage, error) {
	defer l.cpu.measure()()
	return l.boards.Player(ctx, name)
}
