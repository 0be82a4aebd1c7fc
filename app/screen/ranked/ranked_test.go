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
