package account_test

import (
	"strings"
	"testing"

	"github.com/lolgrid/lolgrid/app"
	"github.com/lolgrid/lolgrid/app/apptest"
)

func TestAGuestIsToldHowToGetAnAccount(t *testing.T) {
	apptest.Run(t, func(t *testing.T) {
		x := apptest.Start(t, apptest.Guest(apptest.NewLobby(t), app.Opening{}))
		x.Choose("Account")
		x.Golden("guest")
	})
}

func TestAKeyIsLinkedOnlyAfterAskingAndCanBeRemoved(t *testing.T) {
	apptest.Run(t, func(t *testing.T) {
		db := apptest.NewStore(t)
		owner, other := apptest.Start(t, apptest.Member(t, db, "SHA256:first")), apptest.Start(t, apptest.Member(t, db, "SHA256:second"))
		owner.Choose("Settings")
		owner.Press(apptest.Enter)
		owner.Write("ow")
		owner.Press(apptest.Escape)
		owner.Choose("Account")
		owner.See("provisional")
		owner.Golden("account")
		owner.Press("l")
		_, below, _ := strings.Cut(owner.Screen(), "and type")
		code := strings.Fields(strings.ReplaceAll(below, "│", ""))[0]
		owner.Press(apptest.Escape)

		other.Choose("Account")
		other.Press("c")
		other.Write(code)
		other.See("Link this key?", "miaow")
		other.Golden("link")
		other.Press(apptest.Enter)
		owner.Press("k")
		owner.SeeNo("SHA256:second")
		other.Press("y")
		other.See("This key is linked")

		owner.Press(apptest.Escape, "k")
		owner.Golden("keys")
		owner.Point("SHA256:first")
		owner.SeeNo("d remove")
		owner.Point("SHA256:second")
		owner.Press("d", "y")
		owner.See("SHA256:first")
		owner.SeeNo("SHA256:second")
	})
}

func TestDeletingNeedsTheWord(t *testing.T) {
	apptest.Run(t, func(t *testing.T) {
		x := apptest.Start(t, apptest.Member(t, apptest.NewStore(t), "key"))
		x.Choose("Account")
		x.Press("d", apptest.Enter)
		x.See("Type delete, or press Esc")
		x.Write("delete")
		x.See("Your account is gone")
		x.Press(apptest.Enter)
		if !x.Quit {
			t.Error("the visit goes on")
		}
	})
}
