package menu_test

import (
	"testing"

	"github.com/lolgrid/lolgrid/app"
	"github.com/lolgrid/lolgrid/app/apptest"
)

func TestPictures(t *testing.T) {
	apptest.Run(t, func(t *testing.T) {
		apptest.Start(t, app.Config{}).Golden("local")
		apptest.Start(t, apptest.Guest(apptest.NewLobby(t), app.Opening{})).Golden("host")
	})
}
