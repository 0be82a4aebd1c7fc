package ranked_test

import (
	"testing"
	"time"

	"github.com/lolgrid/lolgrid/actors/lobby/room"
	"github.com/lolgrid/lolgrid/actors/player"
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

func startDuel(t *testing.T) (mia, ann *apptest.Client) {
	t.Helper()
	host := apptest.NewHost(t)
	mia, ann = host.Visit("mia", app.Opening{}), host.Visit("ann", app.Opening{})
	mia.Choose("Ranked duel")
	mia.Choose("Challenge")
	mia.Write("ann")
	ann.Press("\x19") // Ctrl+Y
	return mia, ann
}

// loseNextGame leaves both players at the game's result.
func loseNextGame(loser *apptest.Client) {
	loser.Pass(room.MatchCountdown + player.Countdown + time.Second)
	loser.TopOut()
	loser.Pass(2 * time.Second)
}

func TestADuelCanBeLeftFreelyBeforeItsFirstGame(t *testing.T) {
	apptest.Run(t, func(t *testing.T) {
		_, ann := startDuel(t)
		ann.See("lolgrid ranked duel")
		ann.Press(apptest.Escape)
		ann.See("Play online")
	})
}

func TestEveryWayOutOfAnUndecidedDuelAsksFirst(t *testing.T) {
	for name, leave := range map[string]func(*apptest.Client){
		"Esc at the result": func(x *apptest.Client) { x.Press(apptest.Escape) },
		"Esc in the room":   func(x *apptest.Client) { x.Press(apptest.Enter, apptest.Escape) },
		"the rooms button":  func(x *apptest.Client) { x.Press(apptest.Enter); x.Act("rooms") },
		"a command":         func(x *apptest.Client) { x.Press(apptest.Enter); x.Write("/join attic") },
	} {
		t.Run(name, func(t *testing.T) {
			apptest.Run(t, func(t *testing.T) {
				mia, ann := startDuel(t)
				loseNextGame(mia)
				ann.Press(apptest.Enter)
				leave(mia)
				mia.See("Forfeit the match?", "can cost you rating")
				ann.SeeNo("wins the match")
				mia.Press("y")
				mia.Pass(time.Second)
				mia.SeeNo("Forfeit")
				ann.See("ann wins the match")
				ann.Press(apptest.Escape)
				ann.See("Play online")
			})
		})
	}
}

func TestWaitingForARivalWhoIsAwayNeedsNoKey(t *testing.T) {
	apptest.Run(t, func(t *testing.T) {
		mia, ann := startDuel(t)
		loseNextGame(mia)
		mia.Press(apptest.Enter)
		mia.Act("sit out")
		ann.Pass(room.HoldTime + time.Second)
		ann.See("ann wins the match")
	})
}

func TestAForfeitMakesAChampionOfWhoeverLostTheLastGame(t *testing.T) {
	apptest.Run(t, func(t *testing.T) {
		mia, ann := startDuel(t)
		loseNextGame(mia)
		ann.Press(apptest.Escape, "y")
		mia.Pass(time.Second)
		mia.See("U R TEH CHAMPION!", "Your rival has forfeited the match", "1 mia", "2 ann")
		mia.Press(apptest.Enter)
		mia.See("the match is over", "enter back to the menu", "1 mia", "2 ann")
	})
}

func TestTheWinnerOfTheLastGameLosesTheMatchByBeingAway(t *testing.T) {
	apptest.Run(t, func(t *testing.T) {
		mia, ann := startDuel(t)
		loseNextGame(mia)
		awayFor := func(d time.Duration) {
			ann.Do(app.Detached{})
			ann.Pass(d)
			ann.Do(app.Attached{})
		}
		awayFor(room.HoldTime - time.Second)
		mia.Press(apptest.Enter)
		ann.Press(apptest.Enter)
		loseNextGame(mia)
		awayFor(2 * time.Second)
		ann.See("U LOST TEH MATCH", "You were away for too long")
	})
}
