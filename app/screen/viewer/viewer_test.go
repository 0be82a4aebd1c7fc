package viewer_test

import (
	"testing"
	"time"

	"github.com/lolgrid/lolgrid/actors/player"
	"github.com/lolgrid/lolgrid/app"
	"github.com/lolgrid/lolgrid/app/apptest"
	"github.com/lolgrid/lolgrid/app/arena"
	"github.com/lolgrid/lolgrid/app/profile"
	"github.com/lolgrid/lolgrid/engine"
	"github.com/lolgrid/lolgrid/engine/replay"
)

const end = "\x1b[F"

func watch(t *testing.T, saved profile.Profile) *apptest.Client {
	t.Helper()
	return apptest.Start(t, app.Config{Profile: saved, Open: app.Opening{Screen: app.Replay, Replay: apptest.RingReplay()}})
}

func TestTheViewerPausesSeeksAndSpeedsUp(t *testing.T) {
	apptest.Run(t, func(t *testing.T) {
		x := apptest.Sprinter(t)
		x.Pass(time.Minute)
		x.TopOut()
		x.Pass(arena.KeyGuard)
		x.Press(apptest.Tab)
		x.Pass(2 * time.Second)
		x.See("1× 0:02 / 1:00")
		x.Press(apptest.Up, apptest.Up)
		x.Pass(2 * time.Second)
		x.See("4× 0:10")
		x.Press(" ", apptest.Right)
		x.Pass(time.Minute)
		x.See("0:15 /", "PAUSED")
		x.Golden("viewer")
	})
}

func TestARingShowsEveryBoardAndWhoAttackedWhom(t *testing.T) {
	apptest.Run(t, func(t *testing.T) {
		x := watch(t, nil)
		x.Press(" ", apptest.Right)
		x.See("mia", "bot:rex", "ann", "old", "ann sent 4 to mia", "4 ▸ mia", "4 incoming")
		x.Golden("ring")
		x.Resize(160, 50)
		x.See("no board")
		x.Press(end)
		x.See("mia knocked out bot:rex", "✗ 3rd", "✗ 4th", "★ won")
		for _, name := range []string{"bot:rex", "ann", "mia"} { // the 2011 client has no board to follow
			x.Press(apptest.Tab)
			x.See("modern · " + name)
		}
	})
}

func TestNobodyIsOutOfAGameThatWasStopped(t *testing.T) {
	apptest.Run(t, func(t *testing.T) {
		r := apptest.RingReplay()
		r.Place, r.Won = 0, false
		for seat := range r.Others {
			r.Others[seat].Place = 0
		}
		x := apptest.Start(t, app.Config{Open: app.Opening{Screen: app.Replay, Replay: r}})
		x.Resize(160, 50)
		x.Press(end)
		x.See("TEH END")
		x.SeeNo("out")
	})
}

func TestSteppingShowsEachPieceAndItsKeys(t *testing.T) {
	apptest.Run(t, func(t *testing.T) {
		x := watch(t, nil)
		x.Press("s")
		x.See("no keys yet")
		x.Press(".", ".", ".", ",")
		x.Pass(time.Minute)
		x.See("PAUSED", "pieces     2", "←… drop cw →│ drop")
		x.Golden("keys")
	})
}

func TestPlayingOnLeavesTheZenGameAlone(t *testing.T) {
	apptest.Run(t, func(t *testing.T) {
		saved, zen := profile.InMemory(), engine.New(engine.Setup{Mode: engine.Zen})
		putAway, _ := profile.NewZenGame(zen.Position())
		if err := saved.SaveZen(t.Context(), putAway); err != nil {
			t.Fatal(err)
		}
		x := watch(t, saved)
		x.Press(apptest.Tab, apptest.Right, "t")
		x.Pass(player.Countdown)
		want := replay.NewPlayback(apptest.RingReplay().For(1).Track)
		want.Seek(5 * time.Second)
		if got := x.Game(); got.Mode() != engine.Zen || got.Board() != want.Game().Board() || got.Next() != want.Game().Next() {
			t.Errorf("the game goes on from\n%s", x.Screen())
		}
		x.Press(" ", apptest.Escape)
		x.See("PAUSED", "0:05 /")
		x.Stop()
		if kept, err := saved.Zen(t.Context()); err != nil || string(kept) != string(putAway) {
			t.Errorf("the zen game has changed (%v)", err)
		}
	})
}

func TestPlayingOnFromATopOutStartsBeforeIt(t *testing.T) {
	apptest.Run(t, func(t *testing.T) {
		x := apptest.Sprinter(t)
		for !x.Over() {
			x.Pass(time.Second)
			x.Press(" ")
		}
		x.Pass(arena.KeyGuard)
		x.Press(apptest.Tab, end, "t")
		if game := x.Game(); game.State() != engine.Playing || game.Mode() != engine.Zen || game.Board() == (engine.Board{}) {
			t.Errorf("the game goes on from\n%s", x.Screen())
		}
	})
}

func TestEveryKeyIsInTheFooterOrOnItsCard(t *testing.T) {
	apptest.Run(t, func(t *testing.T) {
		x := apptest.Start(t, app.Config{Open: app.Opening{Screen: app.Replay, Replay: apptest.RingReplay()}})
		x.See("space pause", "↑↓ speed", "tab next", "v review")
		x.Press("?")
		x.See(",.    step", "s     show keys", "home  start")
	})
}
