package help_test

import (
	"testing"

	"github.com/lolgrid/lolgrid/app"
	"github.com/lolgrid/lolgrid/app/apptest"
)

func TestPicture(t *testing.T) {
	apptest.Run(t, func(t *testing.T) {
		x := apptest.Start(t, app.Config{})
		x.Press("?")
		x.Golden("help")
	})
}
