package host

import (
	"context"
	"errors"
	"time"

	"github.com/lolgrid/lolgrid/app/profile"
	"github.com/lolgrid/lolgrid/app/store"
	"github.com/lolgrid/lolgrid/engine/replay"
)

// settingsCost is about the most that one SaveSettings adds to the database.
const settingsCost = 1 << 10

var errStorage = errors.New("your address has saved too much on this host in the last hour")

// limitedAccount counts what an account stores against its visitor's address.
type limitedAccount struct {
	*store.Account
	connection *connection
}

func (a limitedAccount) allow(bytes int) bool {
	return a.connection.allowance.storage.AllowN(time.Now(), bytes)
}

func (a limitedAccount) SaveSettings(ctx context.Context, settings profile.Settings) error {
	if !a.allow(settingsCost) {
		return errStorage
	}
	return a.Account.SaveSettings(ctx, settings)
}

// Record also tells the host's owner of a game that could not be saved.
func (a limitedAccount) Record(ctx context.Context, game *replay.Replay) (profile.Entry, error) {
	entry, err := a.record(ctx, game)
	if err != nil {
		a.connection.host.metrics.failedReplays.Inc()
		a.connection.log.Error("replay not saved", "error", err)
	}
	return entry, err
}

func (a limitedAccount) record(ctx context.Context, game *replay.Replay) (profile.Entry, error) {
	data, err := game.MarshalBinary()
	if err != nil {
		return profile.Entry{}, err
	}
	if !a.allow(len(data) + settingsCost) {
		return profile.Entry{}, errStorage
	}
	return a.Account.Record(ctx, game)
}
