package solo_test

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/lolgrid/lolgrid/actors/player"
	"github.com/lolgrid/lolgrid/app"
	"github.com/lolgrid/lolgrid/app/apptest"
	"github.com/lolgrid/lolgrid/app/arena"
	"github.com/lolgrid/lolgrid/app/profile"
	"github.com/lolgrid/lolgrid/app/referee"
	"github.com/lolgrid/lolgrid/app/store"
	"github.com/lolgrid/lolgrid/app/ui"
	"github.com/lolgrid/lolgrid/engine"
	"github.com/lolgrid/lolgrid/engine/replay"
)

// start is in a game whose countdown is over.
func start(t *testing.T, config app.Config, mode engine.Mode) *apptest.Client {
	t.Helper()
	config.Open = app.Opening{Screen: app.Solo, Mode: mode}
	x := apptest.Start(t, config)
	x.Pass(player.Countdown)
	return x
}

// clearLines plays well up to a number of lines.
func clearLines(x *apptest.Client, lines int) {
	x.PlayUntil(func(game *engine.Game) bool { return game.Stats().Lines >= lines })
}

func TestEveryModeSavesItsReplayAndBest(t *testing.T) {
	for _, mode := range ui.SoloModes() {
		for _, where := range []string{"locally", "on a host"} {
			t.Run(mode.String()+" "+where, func(t *testing.T) {
				apptest.Run(t, func(t *testing.T) {
					config := app.Config{Profile: profile.InMemory()}
					if where == "on a host" {
						config = member(t)
					}
					x := start(t, config, mode)
					x.PlayUntil(func(game *engine.Game) bool { return game.Mode().Rules().Goal == 0 && game.Stats().Lines > 0 })
					played := x.Game()
					x.Stop()
					best, err := config.Profile.Best(t.Context(), mode)
					if err != nil || !best.Found || best.Summary.Stats != played.Stats() {
						t.Errorf("the best is %+v (%v), want the game with %+v", best, err, played.Stats())
					}
				})
			})
		}
	}
}

// member is a visitor with an ssh key, on a host that deals the daily as a real one does.
func member(t *testing.T) app.Config {
	t.Helper()
	config := apptest.Member(t, apptest.NewStore(t), "key")
	account, _ := config.Profile.(*store.Account)
	config.Host.Solo = referee.Solo{Profile: account, Trusted: true, DealDaily: account.DealDaily}
	return config
}

func TestARaceIsComparedWithTheBestAtEachSplit(t *testing.T) {
	apptest.Run(t, func(t *testing.T) {
		x := start(t, app.Config{}, engine.Daily)
		x.ReportReleases()
		x.Golden("start")
		x.Pass(2 * time.Second)
		x.PlayWell()
		first := x.Game()
		x.See("DUN!", "★ New personal best ★", "replay saved")

		x.Press("r")
		x.See("0/40", "pb", ui.Stopwatch(first.Now()))
		x.Pass(player.Countdown)
		clearLines(x, 20)
		x.See("s ahead of your best")
		x.Golden("ahead")
		x.PlayWell()
		second := x.Game()
		x.See(fmt.Sprintf("New personal best, by %.3f s", (first.Now() - second.Now()).Seconds()))
		x.Golden("best")
		still := x.Screen()
		x.Pass(time.Second)
		if x.Screen() == still {
			t.Error("no confetti falls")
		}

		x.Press("r")
		x.Pass(player.Countdown + 5*time.Second)
		clearLines(x, 10)
		x.See("s behind your best")
		x.PlayWell()
		x.See("s short of your best, " + ui.Stopwatch(second.Now()))
	})
}

func TestKeysAreCountedOnlyWhereRepeatsAreKnown(t *testing.T) {
	apptest.Run(t, func(t *testing.T) {
		x := apptest.Sprinter(t)
		x.SeeNo("kpp")
		x.SeeNo("faults")
		x.TopOut()
		x.See("reports no key releases")
		x.SeeNo("faults")
		x.Golden("topped-out")

		x.ReportReleases()
		x.Press("r")
		x.Pass(player.Countdown)
		x.Press("x", "z", " ")
		x.See("kpp     3.00", "faults     2")
	})
}

func TestUltraCountsDownAndEndsWithAScore(t *testing.T) {
	apptest.Run(t, func(t *testing.T) {
		x := start(t, app.Config{}, engine.Ultra)
		x.See("2:00 left")
		clearLines(x, 8)
		x.Golden("ultra")
		x.Pass(2 * time.Minute)
		game := x.Game()
		x.See("DUN!", "2:00.000")
		x.Resize(60, 15) // too small for large digits
		x.See(ui.Headline(game.Result()))
	})
}

func TestFinesseReturnsAPieceAndShowsTheShortestKeys(t *testing.T) {
	apptest.Run(t, func(t *testing.T) {
		x := start(t, app.Config{}, engine.Finesse)
		x.See("use , and . to reach the walls")
		x.Press(apptest.Left, apptest.Left, apptest.Left, apptest.Left, " ")
		x.See("3 keys too many", "shortest:  wall (,)   space")
		x.ReportReleases()
		x.See("shortest:  hold ←   space")
		x.Golden("finesse")
		x.Press(",", " ")
		x.SeeNo("shortest")
		if game := x.Game(); game.Stats().Pieces != 1 {
			t.Errorf("%d pieces stayed, want 1", game.Stats().Pieces)
		}
	})
}

func TestZenUndoesHintsAndWaitsForTheNextVisit(t *testing.T) {
	apptest.Run(t, func(t *testing.T) {
		config := app.Config{Profile: profile.InMemory()}
		x := start(t, config, engine.Zen)
		clearLines(x, 4)
		kept := x.Game()
		x.Press(" ", "u", "r")
		x.See("Press r again")
		x.Pass(time.Minute)
		x.Press("b")
		x.See("the bot", "gravity  off")
		x.Pass(time.Minute)
		x.Golden("zen")
		x.Press(" ")
		x.SeeNo("the bot")
		x.Press("u", "g")
		x.See("gravity   on")
		x.Press(apptest.Escape)
		x.Stop()

		x = start(t, config, engine.Zen)
		x.See("gravity   on", fmt.Sprintf("lines %6d", kept.Stats().Lines))
		if again := x.Game(); again.Board() != kept.Board() || again.Next() != kept.Next() {
			t.Errorf("zen came back as\n%s", x.Screen())
		}
		x.Press("r", "r")
		x.Stop()
		if fresh := start(t, config, engine.Zen).Game(); fresh.Board() != (engine.Board{}) {
			t.Errorf("a new zen game has the board\n%v", fresh.Board())
		}
	})
}

func TestAGameThatIsNoBestDoesNotClaimARow(t *testing.T) {
	apptest.Run(t, func(t *testing.T) {
		x := start(t, member(t), engine.Marathon)
		clearLines(x, 4)
		x.TopOut()
		x.See("1st on this host's leaderboard")
		x.Press("r")
		x.Pass(player.Countdown)
		clearLines(x, 1)
		x.Pass(2 * time.Second)
		x.TopOut()
		x.See("would be 2nd, but only your best ranks")
	})
}

func TestOnlyTheFirstDailyAttemptRanks(t *testing.T) {
	apptest.Run(t, func(t *testing.T) {
		x := start(t, member(t), engine.Daily)
		x.See("this attempt ranks")
		x.PlayWell()
		x.See("1st on this host's leaderboard")
		x.Press("r")
		x.See("a retry: not ranked")
		x.Pass(player.Countdown)
		x.PlayWell()
		x.See("does not rank", "first")

		guest := start(t, apptest.Guest(apptest.NewLobby(t), app.Opening{}), engine.Daily)
		guest.See("guests do not rank")
		guest.PlayWell()
		guest.See("Guests do not rank")
	})
}

func TestAResultSaysWhyItDoesNotRank(t *testing.T) {
	apptest.Run(t, func(t *testing.T) {
		x := start(t, member(t), engine.Cheese10)
		x.See("0/10")
		x.Pass(time.Second)
		x.Press("p", "p")
		x.PlayWell()
		x.See("DUN!", "paused")
		x.Golden("unranked")
	})
}

func TestAnUnfinishedCheeseCountsOnlyWhatWasDug(t *testing.T) {
	apptest.Run(t, func(t *testing.T) {
		x := start(t, member(t), engine.Cheese100)
		x.PlayUntil(func(game *engine.Game) bool { return game.Stats().Lines > game.Stats().Dug })
		x.TopOut()
		game := x.Game()
		x.Resize(60, 15)
		x.See(fmt.Sprint(game.Stats().Dug, " dug"), "Only a finished game sets a time.")
	})
}

// fullDisk is a profile that can save no game.
type fullDisk struct{ profile.Profile }

func (fullDisk) Record(context.Context, *replay.Replay) (profile.Entry, error) {
	return profile.Entry{}, errors.New("the disk is full")
}

func TestAResultSaysThatItWasNotSaved(t *testing.T) {
	apptest.Run(t, func(t *testing.T) {
		x := start(t, app.Config{Profile: fullDisk{profile.InMemory()}}, engine.Marathon)
		x.TopOut()
		x.Pass(time.Minute)
		x.See("The disk is full.")
	})
}

func TestFranticKeysDoNotDismissTheResult(t *testing.T) {
	apptest.Run(t, func(t *testing.T) {
		x := apptest.Sprinter(t)
		x.TopOut()
		for range 10 {
			x.Pass(arena.KeyGuard / 2)
			x.Press(" ", apptest.Enter, apptest.Escape, apptest.Tab, "v", "p")
			x.See("GAME OVAR")
		}
		x.Pass(arena.KeyGuard)
		for key, text := range map[string]string{apptest.Tab: "seek", "v": "Review", "p": "Progress"} {
			x.Press(key)
			x.See(text)
			x.Press(apptest.Escape)
		}
		x.Press(apptest.Escape)
		x.See("Quick play")
	})
}

func TestPauseAndHelpStopTheGame(t *testing.T) {
	apptest.Run(t, func(t *testing.T) {
		x := apptest.Sprinter(t)
		x.Pass(time.Second)
		x.Press("p", " ")
		x.Pass(time.Hour)
		x.See("PAUSED")
		x.Press("p")
		x.Pass(time.Second)
		x.Press("?")
		x.Pass(time.Hour)
		x.Press(apptest.Escape)
		if g := x.Game(); g.Now() != 2*time.Second || g.Stats().Pieces != 0 {
			t.Errorf("%d pieces in %v, want none in 2s", g.Stats().Pieces, g.Now())
		}
	})
}

func TestAStatusLineDoesNotHalveTheBoard(t *testing.T) {
	apptest.Run(t, func(t *testing.T) {
		x := apptest.Sprinter(t)
		x.Resize(80, 23)
		x.See("0:00", "esc leave", "╰"+strings.Repeat("─", 2*engine.Width)+"╯")
	})
}
