package app_test

import (
	"context"
	"strings"
	"testing"
	"time"
	"unicode"

	"github.com/lolgrid/lolgrid/actors/player"
	"github.com/lolgrid/lolgrid/app"
	"github.com/lolgrid/lolgrid/app/apptest"
	"github.com/lolgrid/lolgrid/app/profile"
	"github.com/lolgrid/lolgrid/app/ui"
	"github.com/lolgrid/lolgrid/engine"
)

func TestQuittingInMidGameSavesIt(t *testing.T) {
	apptest.Run(t, func(t *testing.T) {
		saved := profile.InMemory()
		x := apptest.Start(t, app.Config{Profile: saved, Open: app.Opening{Screen: app.Solo, Mode: engine.Marathon}})
		x.Pass(player.Countdown)
		x.Press(" ", " ", "\x03")
		x.Stop()
		if games, _ := saved.History(context.Background()); !x.Quit || len(games) != 1 || games[0].Stats.Pieces != 2 {
			t.Errorf("quit %v, saved %+v", x.Quit, games)
		}
	})
}

func TestAClosingHostLetsTheGameEndFirst(t *testing.T) {
	apptest.Run(t, func(t *testing.T) {
		x := apptest.Sprinter(t)
		if x.Do(app.Closing{}); x.Quit {
			t.Fatal("quit in mid-game")
		}
		if x.TopOut(); !x.Quit {
			t.Error("stayed after the game")
		}
	})
}

func TestTheClockWaitsForTheFrameDelay(t *testing.T) {
	apptest.Run(t, func(t *testing.T) {
		const delay = 200 * time.Millisecond
		x := apptest.Start(t, app.Config{Open: apptest.InMain, MaxFrameDelay: delay})
		x.Act("start")
		x.Pass(player.Countdown + 2*delay)
		x.Press(" ") // takes gravity out of step with the clock
		played := x.Game()
		x.Pass(time.Second + delay - time.Millisecond - played.Now())
		x.See("0:00")
		x.Pass(time.Millisecond)
		x.See("0:01")
	})
}

func TestOnlyOthersChatWaitsForTheFrameDelay(t *testing.T) {
	apptest.Run(t, func(t *testing.T) {
		lobby := apptest.NewLobby(t)
		config := apptest.Guest(lobby, apptest.InMain)
		config.MaxFrameDelay = 200 * time.Millisecond
		x, other := apptest.Start(t, config), apptest.Start(t, apptest.Guest(lobby, apptest.InMain))
		x.Write("o hai")
		x.See("mia: o hai")
		other.Write("o rly")
		x.SeeNo("o rly")
		x.Pass(config.MaxFrameDelay)
		x.See("mia2: o rly")
	})
}

func TestAClosingHostEndsAPausedGameAndSavesIt(t *testing.T) {
	apptest.Run(t, func(t *testing.T) {
		saved := profile.InMemory()
		x := apptest.Start(t, app.Config{Profile: saved, Open: apptest.Sprint})
		x.Pass(player.Countdown)
		x.Press(" ", "p")
		x.Do(app.Closing{})
		x.Stop()
		if games, _ := saved.History(t.Context()); !x.Quit || len(games) != 1 || !games[0].Paused {
			t.Errorf("quit %v, saved %+v", x.Quit, games)
		}
	})
}

func TestKeysCannotPileUpJobs(t *testing.T) {
	apptest.Run(t, func(t *testing.T) {
		disk := &slowDisk{Profile: profile.InMemory(), ready: make(chan struct{})}
		x := apptest.Start(t, app.Config{Profile: disk})
		x.Point("Replays")
		for range 100 {
			x.Press(apptest.Enter, apptest.Escape)
		}
		x.See("still being saved or loaded")
		x.Pass(time.Minute)
		x.Choose("Settings")
		x.Press(apptest.Down, apptest.Right, apptest.Escape)
		close(disk.ready)
		x.Stop()
		if saved, _ := disk.Settings(t.Context()); saved.Theme != profile.Pastel || disk.reads > 20 {
			t.Errorf("saved the theme %s, after %d reads", saved.Theme, disk.reads)
		}
	})
}

type slowDisk struct {
	profile.Profile
	ready chan struct{}
	reads int
}

func (d *slowDisk) History(ctx context.Context) ([]profile.Entry, error) {
	<-d.ready
	d.reads++
	return d.Profile.History(ctx)
}

func TestATerminalThatCannotShowBoxLinesGetsASCII(t *testing.T) {
	apptest.Run(t, func(t *testing.T) {
		wide := apptest.Start(t, app.Config{Open: app.Opening{Screen: app.Bots}})
		wide.Do(app.WideAmbiguous{})
		wide.See("the ascii theme is used")
		for _, x := range []*apptest.Client{wide, apptest.Start(t, app.Config{Open: app.Opening{Screen: app.Bots}, ASCII: true})} {
			x.See("+ bot:rex -+", "[][]")
			if screen := x.Screen(); strings.ContainsFunc(screen, func(r rune) bool { return r > unicode.MaxASCII }) {
				t.Errorf("not ASCII:\n%s", screen)
			}
		}
	})
}

func TestParseOpening(t *testing.T) {
	for command, want := range map[string]app.Opening{
		"": {}, "BOTS": {Screen: app.Bots}, "sprint 40": apptest.Sprint, "watch attic": {Screen: app.Watch, Room: "attic"},
	} {
		if got, err := app.ParseOpening(strings.Fields(command)); got != want || err != nil {
			t.Errorf("%q opens %+v, %v", command, got, err)
		}
	}
	for _, mode := range ui.SoloModes() {
		if got, err := app.ParseOpening([]string{mode.String()}); got != (app.Opening{Screen: app.Solo, Mode: mode}) || err != nil {
			t.Errorf("%s opens %+v, %v", mode, got, err)
		}
	}
	for _, command := range []string{"classic", "sprint now", "bots 3", "join a b"} {
		if _, err := app.ParseOpening(strings.Fields(command)); err == nil || !strings.Contains(err.Error(), "marathon") {
			t.Errorf("%q gives %v", command, err)
		}
	}
}

func TestTheLastFrameIsBlank(t *testing.T) {
	apptest.Run(t, func(t *testing.T) {
		x := apptest.Start(t, app.Config{})
		x.Press("q")
		x.Inspect(func(m *app.Model) {
			if last := m.View().Content; last != "" {
				t.Errorf("the last frame is\n%s", last)
			}
		})
	})
}
