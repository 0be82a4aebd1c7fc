package replays_test

import (
	"testing"

	"github.com/lolgrid/lolgrid/app"
	"github.com/lolgrid/lolgrid/app/apptest"
	"github.com/lolgrid/lolgrid/app/profile"
)

func TestAGameIsListedAndOpens(t *testing.T) {
	apptest.Run(t, func(t *testing.T) {
		x := apptest.Sprinter(t)
		x.Press(" ", apptest.Escape)
		x.Choose("Replays")
		x.Golden("replays")
		x.Press(apptest.Enter)
		x.See("seek")
	})
}

func TestARingIsListedWithItsOpponentsAndPlace(t *testing.T) {
	apptest.Run(t, func(t *testing.T) {
		saved := profile.InMemory()
		if _, err := saved.Record(t.Context(), apptest.RingReplay()); err != nil {
			t.Fatal(err)
		}
		x := apptest.Start(t, app.Config{Profile: saved})
		x.Choose("Replays")
		x.See("1st of 4", "rex, old, ann")
		x.Golden("ring")
		x.Press("v")
		x.See("This drop")
		x.Press(apptest.Escape, "p")
		x.See("attack a minute", "1 game")
	})
}

func TestAnAccountIsShownHowToDownloadAGame(t *testing.T) {
	apptest.Run(t, func(t *testing.T) {
		config := apptest.NewHost(t).Member("mia", app.Opening{})
		entry, err := config.Profile.Record(t.Context(), apptest.RingReplay())
		if err != nil {
			t.Fatal(err)
		}
		x := apptest.Start(t, config)
		x.Choose("Replays")
		x.See("ssh HOST replay " + entry.ID + " > FILE")
	})
}
