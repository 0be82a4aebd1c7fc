package ranked_test

import (
	"testing"
	"time"

	"github.com/lolgrid/lolgrid/app"
	"github.com/lolgrid/lolgrid/app/apptest"
)

func TestTheQueueIsJoinedAndLeft(t *testing.T) {
	apptest.Run(t, func(t *testing.T) {
		x := apptest.NewHost(t).Visit("mia", app.Opening{})
		x.Choose("Ranked duel")
		x.Choose("Find a rival")
		x.Pass(42 * time.Second)
		x.Golden("queued")
		x.Choose("Leave the queue")
		x.SeeNo("queued")
	})
}

func TestTheRoomOfADuelIsCalledOne(t *testing.T) {
	apptest.Run(t, func(t *testing.T) {
		host := apptest.NewHost(t)
		x, ann := host.Visit("mia", app.Opening{}), host.Visit("ann", app.Opening{})
		x.Choose("Ranked duel")
		x.Choose("Challenge")
		x.Write("ann")
		ann.Press("\x19") // Ctrl+Y
		ann.See("lolgrid ranked duel")
	})
}
