package bots_test

import (
	"testing"

	"github.com/lolgrid/lolgrid/app"
	"github.com/lolgrid/lolgrid/app/apptest"
)

func TestTheFormStartsTheChosenGame(t *testing.T) {
	apptest.Run(t, func(t *testing.T) {
		x := apptest.Start(t, app.Config{})
		x.Choose("Against bots")
		x.Press(apptest.Left, apptest.Down, apptest.Right)
		x.Golden("bots")
		x.Press(apptest.Enter)
		x.See("YOU ▸ bot:rex ▸ bot:tux ")
		x.SeeNo("bot:mog")
	})
}
