package replays_test

import (
	"testing"

	"github.com/lolgrid/lolgrid/app/apptest"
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
