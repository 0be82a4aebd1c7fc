package leaders_test

import (
	"testing"

	"github.com/lolgrid/lolgrid/actors/player"
	"github.com/lolgrid/lolgrid/app/apptest"
	"github.com/lolgrid/lolgrid/app/arena"
	"github.com/lolgrid/lolgrid/app/ui"
)

func TestABestIsListedAndOpens(t *testing.T) {
	apptest.Run(t, func(t *testing.T) {
		x := apptest.Start(t, apptest.Member(t, apptest.NewStore(t), "key"))
		x.Choose("Leaderboards")
		x.Press(apptest.Left)
		x.Golden("ratings")
		x.Press(apptest.Escape)
		x.Choose("Solo")
		x.Choose("Sprint")
		x.Pass(player.Countdown)
		x.PlayWell()
		played := x.Game()
		x.Pass(arena.KeyGuard)
		x.Press(apptest.Escape, apptest.Escape)
		x.Choose("Leaderboards")
		x.See("1 ~mia", ui.Stopwatch(played.Now()))
		x.Press("p")
		x.See("Rating 1000", "personal best", ui.Stopwatch(played.Now()))
		x.Press(apptest.Enter)
		x.See("seek")
		x.Press(apptest.Escape, apptest.Escape, apptest.Enter)
		x.See("seek")
	})
}
