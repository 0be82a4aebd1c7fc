package review_test

import (
	"runtime"
	"testing"
	"time"

	"github.com/lolgrid/lolgrid/actors/player"
	"github.com/lolgrid/lolgrid/actors/thinking"
	"github.com/lolgrid/lolgrid/app"
	"github.com/lolgrid/lolgrid/app/apptest"
	"github.com/lolgrid/lolgrid/engine"
	"github.com/lolgrid/lolgrid/engine/coach"
	"github.com/lolgrid/lolgrid/engine/replay"
)

func review(t *testing.T, r *replay.Replay, budget *thinking.Budget) *apptest.Client {
	t.Helper()
	x := apptest.Start(t, app.Config{Open: app.Opening{Screen: app.Replay, Replay: r}, Thinking: budget})
	x.Press("v")
	return x
}

func TestAMistakeIsExplainedAndTriedAgain(t *testing.T) {
	apptest.Run(t, func(t *testing.T) {
		reviewer := coach.NewReviewer(apptest.RingReplay().Track)
		for reviewer.Step() {
		}
		second := reviewer.Review().Mistakes[1]

		x := review(t, apptest.RingReplay(), nil)
		x.Golden("mistake")
		x.Press(apptest.Down)
		x.See("▸ 2", "This drop "+second.Reason[:10])
		x.Press(apptest.Enter)
		x.Pass(player.Countdown)
		for range 2 {
			if game := x.Game(); game.Board() != second.Before.Board() || game.Piece().Kind != second.Before.Piece().Kind {
				t.Errorf("the game goes on from\n%s", x.Screen())
			}
			x.Press(" ", "r")
			x.Pass(player.Countdown)
		}
		x.Press(apptest.Escape)
		x.See("▸ 2")
	})
}

func TestAGameWithNothingToCorrect(t *testing.T) {
	apptest.Run(t, func(t *testing.T) {
		r := &replay.Replay{Track: replay.Track{Name: "mia", Setup: engine.Setup{Mode: engine.Sprint, PieceSeed: 1}, Length: time.Second}}
		review(t, r, nil).See("No piece was dropped")

		r.Inputs = []replay.Input{{Action: engine.WallLeft}, {Action: engine.HardDrop}}
		x := review(t, r, nil)
		x.Press(apptest.Down, apptest.Enter)
		x.See("No drop cost much")
		x.Golden("flawless")
	})
}

func TestTheHeaderSaysWhatIsJudged(t *testing.T) {
	for mode, want := range map[engine.Mode]string{engine.Sprint: "judged by attack", engine.Cheese18: "judged by lines dug out"} {
		apptest.Run(t, func(t *testing.T) {
			track := replay.Track{Name: "mia", Setup: engine.Setup{Mode: mode, PieceSeed: 1}, Length: time.Second}
			track.Inputs = []replay.Input{{Action: engine.HardDrop}}
			review(t, &replay.Replay{Track: track}, nil).See(want)
		})
	}
}

func TestAReviewWaitsItsTurnAndLeavingCancelsIt(t *testing.T) {
	apptest.Run(t, func(t *testing.T) {
		budget, release := thinking.NewBudget(1), make(chan struct{})
		go budget.Review(t.Context(), func() bool { <-release; return false }) //nolint:errcheck // it only holds the turn
		time.Sleep(time.Second)
		leaver := review(t, apptest.RingReplay(), budget)
		leaver.See("Waiting for the coach")
		leaver.Golden("waiting")
		waiting := runtime.NumGoroutine()
		leaver.Press(apptest.Escape)
		if left := runtime.NumGoroutine(); left >= waiting {
			t.Errorf("%d goroutines are left of %d, so the review still waits", left, waiting)
		}
		leaver.See("seek")
		stayer := review(t, apptest.RingReplay(), budget)

		close(release)
		stayer.Pass(time.Minute)
		stayer.See("This drop")
		leaver.SeeNo("Review")
		leaver.SeeNo("Cannot")
	})
}
