package store

import (
	"context"
	"errors"
	"fmt"
	"net/netip"
	"os"
	"path/filepath"
	"runtime"
	"testing"

	"github.com/lolgrid/lolgrid/engine"

	"github.com/lolgrid/lolgrid/actors/lobby/record"
	"github.com/lolgrid/lolgrid/app/profile"
	"github.com/lolgrid/lolgrid/app/profile/profiletest"
)

func used(t *testing.T, s *Store) int64 {
	t.Helper()
	size, err := bytesInUse(t.Context(), s.db.readers)
	must(t, err)
	return size
}

func TestAnAccountsBestsStayWithinItsBudget(t *testing.T) {
	t.Parallel()
	s := openFast(t, Options{})
	a, empty := login(t, s, "a"), used(t, s)
	marathon := profiletest.Record(t, a, profiletest.Marathon(0, 100))
	for i := range 20 {
		game, before := profiletest.Padded(profiletest.Sprint(1+i, 900-i), 200_000), used(t, s)
		if !profiletest.Record(t, a, game).Best || used(t, s)-before > int64(ReplayCost(game))*11/10 {
			t.Fatalf("game %d is no best, or took %d bytes", i, used(t, s)-before)
		}
	}
	if size := used(t, s) - empty; size > int64(accountBudget)*11/10 {
		t.Errorf("the account takes %d bytes", size)
	}
	_, err := s.Leaderboards().Replay(t.Context(), marathon.ID)
	must(t, err)

	entry, err := a.Record(t.Context(), profiletest.Padded(profiletest.Sprint(30, 1), 600_000))
	if !errors.Is(err, profile.ErrReplayNotKept) || !entry.Best || wantLeaders(t, s, engine.Sprint, "~tabby")[0].ReplayID != "" {
		t.Errorf("a huge best gave %+v, %v", entry, err)
	}
}

func TestAFullDatabaseStillStoresResultsAndBans(t *testing.T) {
	t.Parallel()
	const limit = minMaxBytes
	s := openFast(t, Options{MaxBytes: limit})
	a, b := login(t, s, "a"), login(t, s, "b")
	must(t, a.SaveSettings(t.Context(), named("mia")))
	saveGame(t, s, a.ID(), b.ID())
	keys := 0
	fill := func(save func(*Account) error) (err error) {
		for i := 0; err == nil && i < 1000; i++ {
			keys++
			err = save(login(t, s, fmt.Sprint("fresh", keys)))
		}
		return err
	}
	wantError(t, fill(func(fresh *Account) error {
		_, err := fresh.Record(t.Context(), profiletest.Padded(profiletest.Idle(0), 50_000))
		return err
	}), "replay is not kept: this host's database is full")
	wantError(t, fill(func(fresh *Account) error { return fresh.SaveSettings(t.Context(), profile.Defaults()) }), "database is full")
	wantError(t, fill(func(fresh *Account) error { _, err := fresh.LinkCode(t.Context()); return err }), "database is full")
	wantError(t, b.SaveSettings(t.Context(), named("rex")), "database is full")

	accounts := rowsIn(t, s, "accounts")
	for i := range 200 {
		saveGame(t, s, a.ID(), b.ID(), login(t, s, fmt.Sprint(i)).ID())
	}
	wantCareer(t, a, 201, 201)
	if entry, err := a.Record(t.Context(), profiletest.Sprint(1, 500)); !errors.Is(err, profile.ErrReplayNotKept) || !entry.Best {
		t.Errorf("Record() = %+v, %v", entry, err)
	}
	_, err := b.RecordResult(t.Context(), profiletest.Sprint(2, 600))
	must(t, err)
	wantLeaders(t, s, engine.Sprint, "mia", "~tabby")
	must(t, s.Ban(t.Context(), record.Ban{Name: "b", Account: b.ID()}))
	if size := used(t, s); size > limit*21/20 || rowsIn(t, s, "accounts") != accounts || rowsIn(t, s, "results") != 2*keptResultsWhenFull {
		t.Errorf("the database grew to %d bytes, with %d results", size, rowsIn(t, s, "results"))
	}
}

func TestABanHoldsOnAFullDiskAndIsSavedLater(t *testing.T) {
	dir := t.TempDir()
	s := openIn(t, dir)
	execute(t, s, "PRAGMA query_only = ON")
	wantError(t, s.Ban(t.Context(), record.Ban{Name: "troll", Account: 7}), "holds only on this host")
	if !s.Banned(7, netip.Addr{}) {
		t.Error("the ban does not hold")
	}
	execute(t, s, "PRAGMA query_only = OFF")
	must(t, s.Close())
	if !openIn(t, dir).Banned(7, netip.Addr{}) {
		t.Error("the ban was never saved")
	}
}

func TestPingFailsOnAFullDisk(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("needs /dev/full")
	}
	dir := t.TempDir()
	s := openIn(t, dir)
	must(t, os.Symlink("/dev/full", filepath.Join(dir, probeFile)))
	wantError(t, s.Ping(t.Context()), "disk is full")
	must(t, s.Ping(t.Context()))
}

func TestACancelledContextStopsReadsAndWrites(t *testing.T) {
	a := login(t, openNew(t), "a")
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	_, err := a.History(ctx)
	wantError(t, err, "canceled")
	wantError(t, a.SaveSettings(ctx, named("mia")), "canceled")
}
