package modes_test

import (
	"testing"
	"time"

	"github.com/lolgrid/lolgrid/actors/player"
	"github.com/lolgrid/lolgrid/app"
	"github.com/lolgrid/lolgrid/app/apptest"
	"github.com/lolgrid/lolgrid/app/ui"
	"github.com/lolgrid/lolgrid/engine"
)

func TestEverySoloModeCanBeChosen(t *testing.T) {
	apptest.Run(t, func(t *testing.T) {
		x, played := apptest.Start(t, app.Config{}), map[engine.Mode]bool{}
		x.Choose("Solo")
		for _, group := range ui.GroupModes(ui.SoloModes()) {
			for range group {
				x.Press(apptest.Enter)
				game := x.Game()
				played[game.Mode()] = true
				x.Press(apptest.Escape, apptest.Right)
			}
			x.Press(apptest.Down)
		}
		if len(played) != len(ui.SoloModes()) {
			t.Errorf("played only %v", played)
		}
	})
}

func TestANewBestIsListed(t *testing.T) {
	apptest.Run(t, func(t *testing.T) {
		x := apptest.Start(t, app.Config{})
		x.Choose("Solo")
		x.Golden("modes")
		x.Choose("Sprint")
		x.Pass(player.Countdown)
		x.PlayWell()
		game := x.Game()
		x.Pass(time.Second)
		x.Press(apptest.Escape)
		x.See("your best", ui.Stopwatch(game.Now()))
	})
}
