package profile_test

import (
	"context"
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
	"github.com/lolgrid/lolgrid/engine"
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
	if _, err := p.Replay(context.Background(), damaged); err == nil || !strings.Contains(err.Error(), damaged) {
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
				if want[i], err = p.Record(context.Background(), game); err != nil {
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
	if _, err := p.Replay(context.Background(), "../outside"); !errors.Is(err, profile.ErrNoReplay) {
		t.Errorf("got %v", err)
	}
}

// long is a game of some tens of thousands of keys.
func long(minute int) *replay.Replay {
	game := profiletest.Idle(minute)
	game.Inputs = slices.Repeat([]replay.Input{{Action: engine.Left}, {Action: engine.Right}}, 20_000)
	return game
}

func TestInMemoryHasABudgetButKeepsAStandingBest(t *testing.T) {
	p := profile.InMemory()
	profiletest.Record(t, p, profiletest.Sprint(0, 500))
	best := profiletest.Record(t, p, profiletest.Sprint(1, 400))
	var newest profile.Entry
	for minute := range 10 {
		newest = profiletest.Record(t, p, long(2+minute))
	}
	history, err := p.History(context.Background())
	must(t, err)
	if len(history) > 8 || history[0] != newest || history[len(history)-1] != best {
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
			_, err := p.History(context.Background())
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
