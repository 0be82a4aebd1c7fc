package host

import (
	"errors"
	"net/http"
	"sync/atomic"
	"testing"
	"time"

	"github.com/lolgrid/lolgrid/app"
	"github.com/lolgrid/lolgrid/app/profile"
	"github.com/lolgrid/lolgrid/app/store"
	"github.com/lolgrid/lolgrid/engine"
	"github.com/lolgrid/lolgrid/engine/replay"
)

var shortGame = &replay.Replay{Track: replay.Track{Setup: engine.Setup{Mode: engine.Sprint}, Name: "kitteh", Length: time.Second}}

// withConfigs gives test a function that visits with a new key, and returns the
// configuration that the visitor's model got.
func withConfigs(t *testing.T, adjust func(*Config), test func(h *testHost, newVisitor func() app.Config)) {
	t.Helper()
	var latest atomic.Pointer[app.Config]
	newModel := func(config app.Config) model {
		latest.Store(&config)
		return newFakeModel(config)
	}
	inMemoryWith(t, newModel, adjust, func(h *testHost) {
		var seed byte
		test(h, func() app.Config {
			seed++
			h.visit("", newKey(seed)).see("is an account")
			return *latest.Load()
		})
	})
}

func TestFreshKeysShareTheirAddressesStorage(t *testing.T) {
	limit := func(c *Config) { c.Limits.AddressStoragePerHour = store.ReplayCost(shortGame) + store.ResultCost }
	withConfigs(t, limit, func(h *testHost, newVisitor func() app.Config) {
		ctx := h.Context()
		must(newVisitor().Profile.Record(ctx, shortGame))
		if _, err := newVisitor().Profile.Record(ctx, shortGame); !errors.Is(err, profile.ErrReplayNotKept) || !errors.Is(err, errStorageLimit) {
			h.Errorf("with room for the result alone: %v", err)
		}
		late := newVisitor()
		_, err := late.Profile.Record(ctx, shortGame)
		h.wantError(err, errStorageLimit.Error())
		h.wantError(late.Profile.SaveSettings(ctx, must(late.Profile.Settings(ctx))), errStorageLimit.Error())
		_, err = late.Host.Account.LinkCode(ctx)
		h.wantError(err, errStorageLimit.Error())
		h.wantPage("/metrics", http.StatusOK, "lolgrid_failed_replays_total 2")

		home := h.from
		h.from = h.memory.Join()
		must(newVisitor().Profile.Record(ctx, shortGame))
		h.from = home
		time.Sleep(time.Hour)
		must(newVisitor().Profile.Record(ctx, shortGame))
	})
}

func TestDatabaseSizeIsLimited(t *testing.T) {
	withConfigs(t, func(c *Config) { c.Limits.DatabaseSize = 1 }, func(h *testHost, newVisitor func() app.Config) {
		_, err := newVisitor().Profile.Record(h.Context(), shortGame)
		h.wantError(err, "full")
	})
}

func TestReadsWaitForTheAddressesCPUTime(t *testing.T) {
	withConfigs(t, func(c *Config) { c.Limits.AddressCPUPerMinute = time.Second }, func(h *testHost, newVisitor func() app.Config) {
		ctx, visitor := h.Context(), newVisitor()
		for name, read := range map[string]func(){
			"history":     func() { must(visitor.Profile.History(ctx)) },
			"leaderboard": func() { must(visitor.Host.Store.Leaders(ctx, engine.Sprint, 1)) },
		} {
			h.visit("").press("ww")
			time.Sleep(3 * time.Second)
			start := time.Now()
			read()
			if took := time.Since(start); took < 30*time.Second {
				h.Errorf("the %s waited for %v", name, took)
			}
			time.Sleep(5 * time.Minute)
		}
	})
}
