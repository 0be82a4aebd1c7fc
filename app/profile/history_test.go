package profile_test

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/lolgrid/lolgrid/app/profile"
	"github.com/lolgrid/lolgrid/app/profile/profiletest"
	"github.com/lolgrid/lolgrid/engine/replay"
)

func TestLocal(t *testing.T) {
	t.Parallel()
	profiletest.Run(t, func(t *testing.T) profile.Profile {
		return profile.Local(filepath.Join(t.TempDir(), "new"), filepath.Join(t.TempDir(), "new"))
	})
}

func TestInMemory(t *testing.T) {
	profiletest.Run(t, func(*testing.T) profile.Profile { return profile.InMemory() })
}

func replayPath(dir, id string) string { return filepath.Join(dir, "replays", id+".lolreplay") }

func TestPruningRemovesOnlyWhatItWrote(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	p := profile.Local(dir, dir)
	ours := replayPath(dir, profiletest.Record(t, p, profiletest.Idle(0)).ID)
	damaged := profiletest.Record(t, p, profiletest.Idle(1)).ID
	replaced := profiletest.Record(t, p, profiletest.Idle(2)).ID
	others := map[string]string{damaged: "LOL", replaced: contents(t, ours), "from-a-friend": contents(t, ours)}
	for id, data := range others {
		must(t, os.WriteFile(replayPath(dir, id), []byte(data), 0o600))
	}
	if _, err := p.Replay(t.Context(), damaged); err == nil || !strings.Contains(err.Error(), damaged) {
		t.Errorf("a damaged replay gave %v", err)
	}
	for minute := range 100 {
		profiletest.Record(t, p, profiletest.Idle(3+minute))
	}
	if _, err := os.Stat(ours); !errors.Is(err, os.ErrNotExist) {
		t.Errorf("the oldest replay is still there: %v", err)
	}
	for id, data := range others {
		if contents(t, replayPath(dir, id)) != data {
			t.Errorf("%s changed", id)
		}
	}
}

func TestProfilesShareAFolder(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	want := make([]profile.Entry, 40)
	var players sync.WaitGroup
	for player := range 2 {
		players.Go(func() {
			p := profile.Local(dir, dir)
			for i := player; i < len(want); i += 2 {
				game := profiletest.Idle(0)
				game.Played = game.Played.Add(-time.Duration(i) * time.Millisecond)
				var err error
				if want[i], err = p.Record(t.Context(), game); err != nil {
					t.Error(err)
				}
			}
		})
	}
	players.Wait()
	profiletest.WantHistory(t, profile.Local(dir, dir), want...)
}

func TestRecordingTwiceKeepsABest(t *testing.T) {
	p := profile.Local(t.TempDir(), t.TempDir())
	best := profiletest.Record(t, p, profiletest.Sprint(0, 500))
	profiletest.Record(t, p, profiletest.Sprint(0, 500))
	profiletest.WantHistory(t, p, best)
}

func TestIDCannotLeaveTheFolder(t *testing.T) {
	dir := t.TempDir()
	p := profile.Local(dir, dir)
	id := profiletest.Record(t, p, profiletest.Idle(0)).ID
	must(t, os.Rename(replayPath(dir, id), replayPath(dir, "../outside")))
	if _, err := p.Replay(t.Context(), "../outside"); !errors.Is(err, profile.ErrNoReplay) {
		t.Errorf("got %v", err)
	}
}

func TestVersion1IndexReads(t *testing.T) {
	p := profile.Local(t.TempDir(), "testdata/data-v1")
	history, err := p.History(t.Context())
	if err != nil || len(history) != 1 || !history[0].Best || history[0].Imported || !history[0].Ranked() || history[0].Name != profiletest.Player {
		t.Fatalf("History() = %+v, %v", history, err)
	}
	profiletest.WantHistory(t, p, history...)
}

func TestFilesWithoutAnIndexAreListedAndNeverPruned(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	p := profile.Local(dir, dir)
	own := profiletest.Record(t, p, profiletest.Sprint(1, 500))
	must(t, os.RemoveAll(filepath.Join(dir, "replays", "index")))
	friends := profiletest.Sprint(0, 100)
	friends.Name = "friend"
	data, err := friends.MarshalBinary()
	must(t, err)
	must(t, os.WriteFile(replayPath(dir, "from a friend"), data, 0o600))
	must(t, os.WriteFile(replayPath(dir, "junk"), []byte("junk"), 0o600))

	slower, faster := profiletest.Record(t, p, profiletest.Sprint(2, 600)), profiletest.Record(t, p, profiletest.Sprint(3, 400))
	if slower.Best || !faster.Best {
		t.Errorf("a best must beat the player's own old game, and need not beat a friend's: %v, %v", slower.Best, faster.Best)
	}
	want := []profile.Entry{faster, {ID: own.ID}, {ID: "from a friend"}}
	for minute := range 100 {
		want = slices.Insert(want, 0, profiletest.Record(t, p, profiletest.Idle(4+minute)))
	}
	profiletest.WantHistory(t, p, want...)
}

func long(minute int) *replay.Replay { return profiletest.Padded(profiletest.Idle(minute), 40_000) }

func TestInMemoryRefusesAHugeReplay(t *testing.T) {
	p := profile.InMemory()
	entry, err := p.Record(t.Context(), profiletest.Padded(profiletest.Sprint(0, 500), 100_000))
	if !errors.Is(err, profile.ErrReplayNotKept) || !entry.Best {
		t.Errorf("Record() = %+v, %v", entry, err)
	}
	profiletest.WantHistory(t, p)
}

func TestInMemoryHasABudgetButKeepsTheCurrentBest(t *testing.T) {
	p := profile.InMemory()
	profiletest.Record(t, p, profiletest.Padded(profiletest.Sprint(0, 500), 40_000))
	best := profiletest.Record(t, p, profiletest.Padded(profiletest.Sprint(1, 400), 40_000))
	var newest profile.Entry
	for minute := range 10 {
		newest = profiletest.Record(t, p, long(2+minute))
	}
	history, err := p.History(t.Context())
	must(t, err)
	if len(history) > 8 || history[0].ID != newest.ID || history[len(history)-1].ID != best.ID {
		t.Errorf("kept %+v", history)
	}
}

func BenchmarkLocalWith100LongReplays(b *testing.B) {
	p, minute := profile.Local(b.TempDir(), b.TempDir()), 0
	for ; minute < 100; minute++ {
		profiletest.Record(b, p, long(minute))
	}
	b.Run("History", func(b *testing.B) {
		for b.Loop() {
			_, err := p.History(b.Context())
			must(b, err)
		}
	})
	b.Run("Record", func(b *testing.B) {
		for b.Loop() {
			minute++
			profiletest.Record(b, p, long(minute))
		}
	})
}
