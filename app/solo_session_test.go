package app_test

import (
	"context"
	"errors"
	"testing"
	"time"

	"github.com/lolgrid/lolgrid/actors/player"
	"github.com/lolgrid/lolgrid/app"
	"github.com/lolgrid/lolgrid/app/apptest"
	"github.com/lolgrid/lolgrid/app/profile"
	"github.com/lolgrid/lolgrid/app/referee"
	"github.com/lolgrid/lolgrid/engine"
	"github.com/lolgrid/lolgrid/proto"
)

func solo(mode engine.Mode) app.Opening { return app.Opening{Screen: app.Solo, Mode: mode} }

func TestZenGoesOnWhereItWasQuit(t *testing.T) {
	apptest.Run(t, func(t *testing.T) {
		config := app.Config{Profile: profile.InMemory(), Open: solo(engine.Zen)}
		x := apptest.Start(t, config)
		x.Pass(player.Countdown)
		x.Press(" ", " ", " ")
		left := x.Game()
		x.Stop()

		found := apptest.Start(t, config).Game()
		if found.Board() != left.Board() || found.Board() == (engine.Board{}) {
			t.Errorf("left\n%v\nfound\n%v", left.Board(), found.Board())
		}
	})
}

func TestTheLocalDailyHasOneSetOfPiecesForEachDay(t *testing.T) {
	apptest.Run(t, func(t *testing.T) {
		seed := func() (seed int) {
			apptest.Start(t, app.Config{Open: solo(engine.Daily)}).Inspect(func(m *app.Model) { seed = m.Round().Replay().Setup.PieceSeed })
			return seed
		}
		first, second := seed(), seed()
		if want := profile.DailySeed(nil, time.Now()); first != want || second != want {
			t.Errorf("the seeds are %d and %d, not %d", first, second, want)
		}
	})
}

// slowDealer is a host that answers when it is told to.
type slowDealer struct {
	answers   chan error
	abandoned int
}

type abandonedGame struct {
	referee.Game
	count *int
}

func (g abandonedGame) Abandon() { *g.count++ }

func (d *slowDealer) Deal(ctx context.Context, mode engine.Mode, name proto.Name) (referee.Game, error) {
	game, err := referee.Solo{Profile: profile.InMemory(), Trusted: true}.Deal(ctx, mode, name)
	return abandonedGame{game, &d.abandoned}, errors.Join(err, <-d.answers)
}

func TestADealThatFailsOrComesTooLateStartsNoGame(t *testing.T) {
	apptest.Run(t, func(t *testing.T) {
		dealer := &slowDealer{answers: make(chan error)}
		config := apptest.Guest(apptest.NewLobby(t), apptest.Sprint)
		config.Host.Solo = dealer
		x := apptest.Start(t, config)
		dealer.answers <- errors.New("the link is down")
		x.Pass(0)
		x.See("Cannot start the game: the link is down.")
		x.Press(apptest.Escape)

		x.Choose("Solo")
		x.Press(apptest.Enter, apptest.Escape)
		x.Choose("Rooms")
		dealer.answers <- nil
		if x.Pass(0); !x.Over() || dealer.abandoned != 1 {
			t.Errorf("%d games were abandoned, and the screen is\n%s", dealer.abandoned, x.Screen())
		}
	})
}
