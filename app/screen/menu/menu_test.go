package menu_test

import (
	"testing"

	"github.com/lolgrid/lolgrid/app"
	"github.com/lolgrid/lolgrid/app/apptest"
	"github.com/lolgrid/lolgrid/app/ui"
)

func TestPictures(t *testing.T) {
	apptest.Run(t, func(t *testing.T) {
		apptest.Start(t, app.Config{}).Golden("local")
		apptest.Start(t, apptest.Guest(apptest.NewLobby(t), app.Opening{})).Golden("host")
	})
}

func TestEverySoloModeIsOnTheMenu(t *testing.T) {
	apptest.Run(t, func(t *testing.T) {
		x := apptest.Start(t, app.Config{})
		for _, mode := range ui.SoloModes() {
			x.Choose(mode.Info().Title)
			if g := x.Game(); g.Mode() != mode {
				t.Errorf("%s starts %s", mode, g.Mode())
			}
			x.Press(apptest.Escape)
		}
	})
}
