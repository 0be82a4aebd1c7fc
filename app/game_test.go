package app

import (
	"context"
	"strings"
	"testing"
	"time"

	tea "charm.land/bubbletea/v2"

	"github.com/lolgrid/lolgrid/actors/lobby"
	"github.com/lolgrid/lolgrid/actors/network"
	"github.com/lolgrid/lolgrid/actors/player"
	"github.com/lolgrid/lolgrid/app/profile"
	"github.com/lolgrid/lolgrid/engine"
	"github.com/lolgrid/lolgrid/proto"
)

func TestOneKeyReachesThreeBotsAndOneMoreTheRematch(t *testing.T) {
	bubble(t, func(t *testing.T) {
		x := start(t, Config{})
		x.press(enter)
		x.see("GET REDY", "YOU ▸ bot:rex ▸ bot:tux ▸ bot:mog", "larboard", "starboard")
		x.pass(player.Countdown)
		x.topOut()
		x.see("U LOST TEH GAME", "4th place", "replay saved")
		x.pass(calm)
		x.press(enter)
		x.see("GET REDY")
		x.pass(player.Countdown)
		x.playWell()
		x.see("U WIN!")
	})
}

func TestFranticKeysDoNotDismissTheResult(t *testing.T) {
	bubble(t, func(t *testing.T) {
		x := sprinter(t)
		x.topOut()
		for range 10 {
			x.pass(calm / 2)
			x.press(" ", enter, escape, tab)
			x.see("GAME OVAR")
		}
		x.pass(calm)
		x.press(escape)
		x.see("Quick play")
	})
}

func TestASprintSetsABestWhoseReplayEndsOnTheSameBoard(t *testing.T) {
	bubble(t, func(t *testing.T) {
		x := sprinter(t)
		x.playWell()
		played := x.game()
		time := stopwatch(played.Now())
		x.see("DUN!", time, "New personal best")
		x.press("r")
		x.see("0/40", "pb", time)

		x.press(escape)
		x.choose("Replays")
		x.see("★ best")
		x.press(enter, "\x1b[F")
		x.see("TEH END", time)
		x.do(inspect(func() {
			if watched := x.m.top().(*viewerScreen).playback.Game(); watched.Board() != played.Board() {
				t.Errorf("the replay ends on\n%v\nand the game on\n%v", watched.Board(), played.Board())
			}
		}))
	})
}

func TestTheViewerPausesSeeksAndSpeedsUp(t *testing.T) {
	bubble(t, func(t *testing.T) {
		x := sprinter(t)
		x.pass(time.Minute)
		x.topOut()
		x.pass(calm)
		x.press(tab)
		x.pass(2 * time.Second)
		x.see("1× 0:02 / 1:00")
		x.press(up, up)
		x.pass(2 * time.Second)
		x.see("4× 0:10")
		x.press(" ", right)
		x.pass(time.Minute)
		x.see("0:15 /", "PAUSED")
	})
}

func TestPauseAndHelpStopASoloGame(t *testing.T) {
	bubble(t, func(t *testing.T) {
		x := sprinter(t)
		x.pass(time.Second)
		x.press("p", " ")
		x.pass(time.Hour)
		x.see("PAUSED")
		x.press("p")
		x.pass(time.Second)
		x.press("?")
		x.pass(time.Hour)
		x.see("Players sit in a ring")
		x.press(escape)
		if game := x.game(); game.Now() != 2*time.Second || game.Stats().Pieces != 0 {
			t.Errorf("%d pieces in %v, want none in 2s", game.Stats().Pieces, game.Now())
		}
	})
}

func TestQuittingInMidGameSavesIt(t *testing.T) {
	bubble(t, func(t *testing.T) {
		saved := profile.InMemory()
		x := start(t, Config{Profile: saved, Open: Opening{Screen: Marathon}})
		x.pass(player.Countdown)
		x.press(" ", " ", "\x03")
		x.stop()
		if games, _ := saved.History(context.Background()); !x.quit || len(games) != 1 || games[0].Stats.Pieces != 2 {
			t.Errorf("quit %v, saved %+v", x.quit, games)
		}
	})
}

func TestAClosingHostLetsTheGameEndFirst(t *testing.T) {
	bubble(t, func(t *testing.T) {
		x := sprinter(t)
		if x.do(Closing{}); x.quit {
			t.Fatal("quit in mid-game")
		}
		if x.topOut(); !x.quit {
			t.Error("stayed after the game")
		}
	})
}

// The kitty protocol's forms of a key: down, repeated and up.
const (
	leftDown, leftAgain, leftUp = "\x1b[1;1:1D", "\x1b[1;1:2D", "\x1b[1;1:3D"
	spaceAgain, spaceUp         = "\x1b[32;1:2u", "\x1b[32;1:3u"
)

func TestHeldKeys(t *testing.T) {
	delay, repeat := engine.DefaultHandling.Delay, engine.DefaultHandling.Repeat
	for name, c := range map[string]struct {
		play  func(x *tester)
		moved int
	}{
		"a press and its release act once": {func(x *tester) { x.press(leftDown, leftUp); x.pass(time.Second) }, 1},
		"nothing repeats before the delay": {func(x *tester) { x.press(leftDown, leftAgain); x.pass(delay - time.Millisecond) }, 1},
		"the game repeats":                 {func(x *tester) { x.press(leftDown); x.pass(delay + repeat) }, 3},
		"turning does not stop it":         {func(x *tester) { x.press(leftDown, "a", "a"); x.pass(delay + repeat) }, 3},
		"losing focus releases":            {func(x *tester) { x.press(leftDown); x.do(tea.BlurMsg{}); x.pass(time.Second) }, 1},
		"Shift may come down meanwhile":    {func(x *tester) { x.press(leftDown, "\x1b[1;2:3D"); x.pass(time.Second) }, 1},
		"with Caps Lock and Num Lock":      {func(x *tester) { x.press("\x1b[1;193:1D"); x.pass(delay) }, 2},
	} {
		t.Run(name, func(t *testing.T) {
			bubble(t, func(t *testing.T) {
				x := sprinter(t)
				x.do(tea.KeyboardEnhancementsMsg{Flags: 3})
				from := x.column()
				if c.play(x); from-x.column() != c.moved {
					t.Errorf("moved %d columns, want %d", from-x.column(), c.moved)
				}
			})
		})
	}
}

func TestAHeldHardDropDropsOnce(t *testing.T) {
	bubble(t, func(t *testing.T) {
		x := sprinter(t)
		x.do(tea.KeyboardEnhancementsMsg{Flags: 3})
		x.press("\x1b[32u", spaceAgain, spaceAgain, spaceUp)
		if game := x.game(); game.Stats().Pieces != 1 {
			t.Errorf("dropped %d pieces", game.Stats().Pieces)
		}
	})
}

func TestWithoutReleasesShiftGoesToTheWall(t *testing.T) {
	bubble(t, func(t *testing.T) {
		x := sprinter(t)
		x.press("\x1b[1;2D", right)
		if x.pass(time.Second); x.column() != 1 {
			t.Errorf("the piece is in column %d, want 1", x.column())
		}
	})
}

func TestCapsLockAndTheAlphabetChangeNothing(t *testing.T) {
	for _, hold := range []string{"c", "C", "\x1b[99;65u", "\x1b[99;65;67u", "\x1b[99;66;99u", "\x1b[1089:1057:99;2;1057u"} {
		bubble(t, func(t *testing.T) {
			x := sprinter(t)
			x.press(hold)
			if game := x.game(); game.Held() == engine.Empty {
				t.Errorf("%q held nothing", hold)
			}
		})
	}
}

func TestAPastePlaysNoMove(t *testing.T) {
	bubble(t, func(t *testing.T) {
		x := sprinter(t)
		before := x.game()
		if x.do(tea.PasteMsg{Content: "c  xz" + left}); x.game() != before {
			t.Error("the game changed")
		}
	})
}

func TestAnIdleMenuWaitsForNothing(t *testing.T) {
	bubble(t, func(t *testing.T) {
		x := sprinter(t)
		x.press(escape)
		x.pass(2 * time.Second)
		x.do(inspect(func() {
			if x.m.timer.Stop() {
				t.Error("the timer is still set")
			}
		}))
	})
}

func TestATerminalThatIsBehindCostsNoTicks(t *testing.T) {
	bubble(t, func(t *testing.T) {
		x := sprinter(t)
		x.do(inspect(func() {
			x.m.redrawAt = time.Now()
			if x.m.Update(tick{}); !x.m.wakeAt.After(time.Now()) {
				t.Errorf("with no Draw, the timer is set for %v", x.m.wakeAt)
			}
		}))
	})
}

func TestANeighboursBoardAndTheClockWaitForAKeyOrALull(t *testing.T) {
	bubble(t, func(t *testing.T) {
		const lull = 200 * time.Millisecond
		lobby := newLobby(t)
		config := visitor(lobby, inMain)
		config.MaxFrameDelay = lull
		x, neighbour := start(t, config), start(t, visitor(lobby, inMain))
		x.act("start")
		x.pass(player.Countdown + lull)
		blocks := func() int {
			return strings.Count(x.screen(), "▀") + strings.Count(x.screen(), "▄") + strings.Count(x.screen(), "█")
		}
		for _, then := range []func(){func() { x.press(left) }, func() { x.pass(time.Millisecond) }} {
			before := blocks()
			neighbour.press(" ")
			if x.pass(lull - time.Millisecond); blocks() != before {
				t.Fatal("the neighbour's drop got a frame of its own at once")
			}
			if then(); blocks() == before {
				t.Fatalf("the neighbour's drop is not on\n%s", x.screen())
			}
		}

		x.press(" ") // takes gravity out of step with the clock
		played := x.game()
		x.pass(time.Second + lull - time.Millisecond - played.Now())
		x.see("0:00")
		x.pass(time.Millisecond)
		x.see("0:01")
	})
}

func TestKeysCannotPileUpJobs(t *testing.T) {
	bubble(t, func(t *testing.T) {
		disk := slowDisk{profile.InMemory(), make(chan struct{})}
		x := start(t, Config{Profile: disk})
		x.point("Replays")
		for range 10 * maxPending {
			x.press(enter, escape)
		}
		x.see("still being saved or loaded")
		x.do(inspect(func() {
			if x.m.jobs.pending != maxPending {
				t.Errorf("%d jobs wait", x.m.jobs.pending)
			}
		}))
		x.choose("Settings")
		x.press(down, right, escape)
		x.send(inspect(func() { close(disk.ready) }))
		x.stop()
		if saved, _ := disk.Settings(context.Background()); saved.Theme != profile.Pastel {
			t.Error("the settings were lost meanwhile")
		}
	})
}

type slowDisk struct {
	profile.Profile
	ready chan struct{}
}

func (d slowDisk) History(context.Context) ([]profile.Entry, error) {
	<-d.ready
	return d.Profile.History(context.Background())
}

func TestASilentNeighbourIsShownAsBeingReplaced(t *testing.T) {
	bubble(t, func(t *testing.T) {
		hall := newLobby(t)
		x := start(t, visitor(hall, inMain))
		berth := hall.Admit(lobby.Visitor{})
		door, _ := berth.Listen(t.Context(), 5000)
		conn, _ := berth.Dial(t.Context(), network.Lobby)
		defer berth.Close()
		defer door.Close()
		_, _ = conn.Write(proto.Intro{Port: 5000, Name: "mute"}.Append(nil))
		x.pass(0)
		x.press(enter)
		x.pass(5 * time.Second)
		x.see("replacing…", "gravity waits", "0:00")
		x.pass(5 * time.Second)
		x.see("No contest")
	})
}
