package playerpage_test

import (
	"context"
	"testing"
	"time"

	"github.com/lolgrid/lolgrid/actors/lobby/record"
	"github.com/lolgrid/lolgrid/actors/player"
	"github.com/lolgrid/lolgrid/app"
	"github.com/lolgrid/lolgrid/app/apptest"
	"github.com/lolgrid/lolgrid/app/screen/game"
	"github.com/lolgrid/lolgrid/app/store"
	"github.com/lolgrid/lolgrid/engine"
	"github.com/lolgrid/lolgrid/proto"
)

// oneLeader is a store whose leaderboards hold one player.
type oneLeader struct {
	*store.Leaderboards
	page record.PlayerPage
}

func (s oneLeader) Ratings(context.Context, int) ([]record.RatedPlayer, error) {
	return []record.RatedPlayer{{Name: s.page.Name, Page: s.page.Name}}, nil
}

func (s oneLeader) Player(context.Context, proto.Name) (record.PlayerPage, error) { return s.page, nil }

func TestAPageShowsACareerAndLeadsToAChallenge(t *testing.T) {
	apptest.Run(t, func(t *testing.T) {
		page := record.PlayerPage{
			Name: "ann", Against: &record.HeadToHead{Games: 5, Wins: 2, Losses: 3},
			Career: record.Career{Points: 1090, Games: 6, Wins: 4, Recent: []record.PastGame{
				{Played: time.Now(), Place: 1, Players: 2, Rated: true, Change: 30, Opponents: "mia\x1b[2J"},
				{Played: time.Now(), Place: 3, Players: 4, Opponents: "bot:rex, bot:tux, bot:mog"},
			}},
			Bests: make([]record.Leader, 1),
		}
		best := &page.Bests[0].Summary
		best.Mode, best.Played, best.Stats.Lines = engine.Marathon, time.Now(), 120
		for day, points := range []int{1020, 990, 1030, 1075, 1060, 1090} {
			page.Ratings = append(page.Ratings, record.RatingPoint{Played: time.Now().AddDate(0, 0, day-6), Points: points})
		}
		host := apptest.NewHost(t)
		config := host.Member("mia", app.Opening{})
		config.Host.Store = oneLeader{config.Host.Store.(*store.Leaderboards), page}
		x, ann := apptest.Start(t, config), host.Visit("ann", app.Opening{})

		x.Choose("Leaderboards")
		x.Press(apptest.Left, "p")
		x.Golden("page")
		x.Press("c")
		ann.See("mia challenges you")
	})
}

func TestANewcomerWithNoNicknameHasAPageInTheRoom(t *testing.T) {
	apptest.Run(t, func(t *testing.T) {
		host := apptest.NewHost(t)
		x, ann := host.Visit("mia", apptest.InMain), host.Visit("ann", apptest.InMain)
		x.Act("start")
		x.Pass(player.Countdown)
		ann.TopOut()
		x.Pass(2*time.Second + game.ResultTime)
		x.Press(apptest.Down)
		x.Act("about ann")
		x.See("─ ann ─", "1 won, 0 lost", "2nd of 2", "c challenge")
		x.See("1000 │") // the chart starts from the rating before the first game
	})
}
