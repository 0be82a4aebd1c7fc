package progress_test

import (
	"context"
	"testing"
	"time"

	"github.com/lolgrid/lolgrid/actors/player"
	"github.com/lolgrid/lolgrid/app"
	"github.com/lolgrid/lolgrid/app/apptest"
	"github.com/lolgrid/lolgrid/app/arena"
	"github.com/lolgrid/lolgrid/app/profile"
	"github.com/lolgrid/lolgrid/engine"
)

// improver has finished twelve sprints of 100 pieces, one each day.
type improver struct{ profile.Profile }

func (improver) Progress(_ context.Context, mode engine.Mode) (games []profile.ProgressPoint, _ error) {
	if mode != engine.Sprint {
		return nil, nil
	}
	for day, seconds := range []int{90, 80, 85, 70, 75, 60, 65, 50, 55, 40, 50, 45} {
		length := time.Duration(seconds) * time.Second
		games = append(games, profile.ProgressPoint{Played: time.Now().AddDate(0, 0, day-12), Length: length, Pieces: 100})
	}
	return games, nil
}

func TestEachModeIsChartedByEachFigure(t *testing.T) {
	apptest.Run(t, func(t *testing.T) {
		x := apptest.Start(t, app.Config{Profile: improver{profile.InMemory()}, Open: apptest.Sprint})
		x.Pass(player.Countdown)
		x.TopOut()
		x.Pass(arena.KeyGuard)
		x.Press("p")
		x.See("12 games", "0:40.000", "0:45.000", "0:59.500", "1:30.000 │") // the best, the latest, the average and the axis
		x.Golden("sprint")
		x.Press(apptest.Down)
		x.See("2.50 │", "1.11 │")
		x.Press(apptest.Left)
		x.See("No finished game")
		x.Golden("empty")
		x.Press(apptest.Right)
		x.See("12 games")
	})
}
