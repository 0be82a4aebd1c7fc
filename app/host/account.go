package host

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/lolgrid/lolgrid/actors/lobby/record"
	"github.com/lolgrid/lolgrid/app/profile"
	"github.com/lolgrid/lolgrid/app/store"
	"github.com/lolgrid/lolgrid/engine"
	"github.com/lolgrid/lolgrid/engine/replay"
)

var errStorageLimit = errors.New("your address has saved too much on this host in the last hour")

// limitedAccount counts what an account stores, and the time that its larger reads
// take, against its visitor's address.
type limitedAccount struct {
	*store.Account
	connection *connection
	cpu        cpuMeter
	replays    *replayLimit
}

func (a limitedAccount) mayStore(bytes int) bool {
	return a.connection.allowance.storage.AllowN(time.Now(), bytes)
}

func (a limitedAccount) SaveSettings(ctx context.Context, settings profile.Settings) error {
	if !a.mayStore(store.SettingsCost) {
		return errStorageLimit
	}
	return a.Account.SaveSettings(ctx, settings)
}

func (a limitedAccount) LinkCode(ctx context.Context) (string, error) {
	if !a.mayStore(store.SettingsCost) {
		return "", errStorageLimit
	}
	return a.Account.LinkCode(ctx)
}

func (a limitedAccount) SaveZen(ctx context.Context, game profile.ZenGame) error {
	if !a.mayStore(store.ResultCost) {
		return errStorageLimit
	}
	return a.Account.SaveZen(ctx, game)
}

func (a limitedAccount) DealDaily(ctx context.Context, now time.Time) (seed int, first bool, err error) {
	if !a.mayStore(store.ResultCost) {
		return 0, false, errStorageLimit
	}
	return a.Account.DealDaily(ctx, now)
}

// Record also tells the host's owner of a replay that was not saved.
func (a limitedAccount) Record(ctx context.Context, game *replay.Replay) (profile.Entry, error) {
	entry, err := a.recordWithinLimit(ctx, game)
	if err != nil {
		a.connection.host.metrics.failedReplays.Inc()
		a.connection.log.Error("replay not saved", "error", err)
	}
	return entry, err
}

func (a limitedAccount) recordWithinLimit(ctx context.Context, game *replay.Replay) (profile.Entry, error) {
	switch {
	case a.mayStore(store.ReplayCost(game)):
		return a.Account.Record(ctx, game)
	case !a.mayStore(store.ResultCost):
		return profile.Entry{}, errStorageLimit
	}
	entry, err := a.RecordResult(ctx, game)
	if err != nil {
		return entry, err
	}
	return entry, fmt.Errorf("%w: %w", profile.ErrReplayNotKept, errStorageLimit)
}

func (a limitedAccount) History(ctx context.Context) ([]profile.Entry, error) {
	return metered(a.cpu, func() ([]profile.Entry, error) { return a.Account.History(ctx) })
}

func (a limitedAccount) Replay(ctx context.Context, id string) (*replay.Replay, error) {
	return a.replays.countIfLong(decodeLimited(a.replays, a.cpu, func() (*replay.Replay, error) { return a.Account.Replay(ctx, id) }))
}

func (a limitedAccount) Career(ctx context.Context) (record.Career, error) {
	return metered(a.cpu, func() (record.Career, error) { return a.Account.Career(ctx) })
}

func (a limitedAccount) Best(ctx context.Context, mode engine.Mode) (profile.Best, error) {
	return decodeLimited(a.replays, a.cpu, func() (profile.Best, error) { return a.Account.Best(ctx, mode) })
}

func (a limitedAccount) Progress(ctx context.Context, mode engine.Mode) ([]profile.ProgressPoint, error) {
	return metered(a.cpu, func() ([]profile.ProgressPoint, error) { return a.Account.Progress(ctx, mode) })
}
