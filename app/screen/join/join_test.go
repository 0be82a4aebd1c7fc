package join_test

import (
	"testing"

	"github.com/lolgrid/lolgrid/app"
	"github.com/lolgrid/lolgrid/app/apptest"
)

func TestAnAddressIsAskedForAndThenOffered(t *testing.T) {
	apptest.Run(t, func(t *testing.T) {
		x := apptest.Start(t, app.Config{})
		x.Choose("Join")
		x.Press(apptest.Enter)
		x.Golden("ask")
		x.Write("example.org")
		x.See("1 player")
		x.Press(apptest.Escape, apptest.Enter)
		x.Golden("recent")
	})
}
