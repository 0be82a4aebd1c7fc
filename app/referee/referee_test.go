package referee

import (
	"context"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/lolgrid/lolgrid/actors/player"
	"github.com/lolgrid/lolgrid/app/profile"
	"github.com/lolgrid/lolgrid/engine"
	"github.com/lolgrid/lolgrid/engine/match"
)

// play drops five pieces, with a wait before the last, and finishes the game.
func play(t *testing.T, dealer Solo, pause bool, wait time.Duration) (profile.Entry, error) {
	t.Helper()
	game, err := dealer.Deal(t.Context(), engine.Sprint, "ann")
	if err != nil {
		t.Fatal(err)
	}
	p := player.SoloFrom(time.Now(), player.Config{SendTrack: true}, game.Setup())
	step := func(after time.Duration, msg player.Msg) {
		time.Sleep(after)
		p.Step(time.Now(), msg)
		game.Follow(p.Round())
	}
	for range 4 {
		step(500*time.Millisecond, player.Tick{})
	}
	for range 4 {
		step(200*time.Millisecond, player.Tap(engine.HardDrop))
	}
	step(0, player.Pause(pause))
	step(wait, player.Pause(false))
	step(200*time.Millisecond, player.Tap(engine.HardDrop))
	step(0, player.Quit{})
	return game.Finish(t.Context(), p.Round().Replay())
}

func TestTheRefereeRecordsOnlyATrackThatKeepsTheRules(t *testing.T) {
	for name, c := range map[string]struct {
		trusted, pause bool
		wait           time.Duration
		failure        string
	}{
		"steady":             {},
		"paused":             {pause: true, wait: time.Minute},
		"silent":             {wait: time.Minute, failure: match.Silent.String()},
		"silent but trusted": {trusted: true, wait: time.Minute},
		"paused for hours":   {pause: true, wait: 2 * time.Hour, failure: errStopped.Error()},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				dealer := Solo{Profile: profile.InMemory(), Trusted: c.trusted}
				entry, err := play(t, dealer, c.pause, c.wait)
				history, _ := dealer.Profile.History(t.Context())
				if c.failure != "" {
					if err == nil || !strings.Contains(err.Error(), c.failure) || len(history) > 0 {
						t.Fatalf("got %v and %d games, want %q and none", err, len(history), c.failure)
					}
					return
				}
				if err != nil || len(history) != 1 || entry.Stats.Pieces < 5 || entry.Paused != c.pause || entry.Name != "ann" {
					t.Fatalf("got %+v, %v and %d games", entry, err, len(history))
				}
			})
		})
	}
}

func TestDealing(t *testing.T) {
	dealer := Solo{DealDaily: func(context.Context, time.Time) (int, bool, error) { return 77, true, nil }}
	if game, err := dealer.Deal(t.Context(), engine.Daily, "ann"); err != nil || game.Setup().PieceSeed != 77 {
		t.Errorf("the daily game is not on the day's seed: %v", err)
	}
	for _, mode := range []engine.Mode{engine.Classic, 200} {
		if _, err := dealer.Deal(t.Context(), mode, "ann"); err == nil {
			t.Errorf("%v was dealt", mode)
		}
	}
}
