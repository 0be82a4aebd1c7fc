package bots_test

import (
	"testing"

	"github.com/lolgrid/lolgrid/app"
	"github.com/lolgrid/lolgrid/app/apptest"
	"github.com/lolgrid/lolgrid/engine"
)

func TestTheFormStartsTheChosenGame(t *testing.T) {
	apptest.Run(t, func(t *testing.T) {
		x := apptest.Start(t, app.Config{})
		x.Choose("Against bots")
		x.Press(apptest.Left, apptest.Down, apptest.Right, apptest.Down, apptest.Right)
		x.Golden("bots")
		x.Press(apptest.Enter)
		x.See("YOU ▸ bot:rex ▸ bot:tux ")
		x.SeeNo("bot:mog")
		if game := x.Game(); game.Mode() != engine.Modern2 {
			t.Errorf("the rules are %v", game.Mode())
		}
	})
}
