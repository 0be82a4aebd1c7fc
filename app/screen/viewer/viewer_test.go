package viewer_test

import (
	"testing"
	"time"

	"github.com/lolgrid/lolgrid/app/apptest"
	"github.com/lolgrid/lolgrid/app/screen/game"
)

func TestTheViewerPausesSeeksAndSpeedsUp(t *testing.T) {
	apptest.Run(t, func(t *testing.T) {
		x := apptest.Sprinter(t)
		x.Pass(time.Minute)
		x.TopOut()
		x.Pass(game.KeyGuard)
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
