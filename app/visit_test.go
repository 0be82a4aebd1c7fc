package app_test

import (
	"strings"
	"testing"
	"time"

	"github.com/lolgrid/lolgrid/actors/lobby/room"
	"github.com/lolgrid/lolgrid/actors/lobby/server"
	"github.com/lolgrid/lolgrid/actors/network"
	"github.com/lolgrid/lolgrid/actors/player"
	"github.com/lolgrid/lolgrid/app"
	"github.com/lolgrid/lolgrid/app/apptest"
	"github.com/lolgrid/lolgrid/app/profile"
	"github.com/lolgrid/lolgrid/engine"
	"github.com/lolgrid/lolgrid/proto"
)

const ctrlY, ctrlN = "\x19", "\x0e"

func visit(t *testing.T, host *server.Server, name proto.Name, open app.Opening) *apptest.Client {
	t.Helper()
	config := apptest.Guest(host, open)
	config.Name = name
	return apptest.Start(t, config)
}

func challenge(x *apptest.Client, name string) {
	x.Choose("Ranked duel")
	x.Choose("Challenge")
	x.Write(name)
}

func alertsOf(x *apptest.Client) (bells int, title string) {
	x.Inspect(func(m *app.Model) { bells, title = m.Bells(), m.WindowTitle() })
	return bells, title
}

func TestAQueuedPlayerIsAskedInTheMiddleOfASprint(t *testing.T) {
	apptest.Run(t, func(t *testing.T) {
		host := apptest.NewHost(t)
		ann, bob := host.Visit("ann", app.Opening{}), host.Visit("bob", app.Opening{})
		ann.Choose("Ranked duel")
		ann.Choose("Find a rival")
		ann.Choose("Practise alone")
		ann.Choose("Sprint")
		ann.Pass(3 * time.Second)
		ann.See("queued for a duel 0:03")
		bob.See("2 online · 1 waiting")

		bob.Choose("Ranked duel")
		bob.Choose("Find a rival")
		bob.Pass(2 * time.Second)
		ann.Press("y", "n", " ", apptest.Enter)
		ann.See("Ranked duel with bob", "ctrl+y play")
		if game := ann.Game(); ann.Over() || game.Stats().Pieces != 1 {
			t.Fatal("the invitation took the game's keys")
		}
		ann.Press(ctrlY)
		bob.Press(ctrlY)
		ann.Pass(7 * time.Second)
		ann.SeeNo("queued")
		if game := ann.Game(); ann.Over() || game.Mode().Solo() {
			t.Errorf("no duel is running:\n%s", ann.Screen())
		}
	})
}

func TestAChallengeCanBeDeclinedOrAcceptedInAGameAgainstBots(t *testing.T) {
	apptest.Run(t, func(t *testing.T) {
		host := apptest.NewHost(t)
		ann := host.Visit("ann", app.Opening{Screen: app.Bots})
		ann.Pass(player.Countdown)
		challenge(host.Visit("bob", app.Opening{}), "ann")
		ann.See("bob challenges you")
		ann.Press(ctrlN)
		if ann.SeeNo("challenges"); ann.Over() {
			t.Fatal("declining ended the game")
		}

		cat := host.Visit("cat", app.Opening{Screen: app.Bots})
		cat.Pass(player.Countdown)
		challenge(host.Visit("dan", app.Opening{}), "cat")
		cat.Press(ctrlY)
		cat.Pass(time.Second)
		cat.SeeNo("Oh noes")
		cat.SeeNo("bot:")
		cat.See("type to chat")
	})
}

func TestAnAcceptedChallengeTakesTheChallengerToTheDuel(t *testing.T) {
	for _, queued := range []bool{false, true} {
		apptest.Run(t, func(t *testing.T) {
			host := apptest.NewHost(t)
			ann, bob := host.Visit("ann", app.Opening{}), host.Visit("bob", app.Opening{})
			if queued {
				bob.Choose("Ranked duel")
				bob.Choose("Find a rival")
				bob.Press(apptest.Escape)
			}
			challenge(bob, "ann")
			ann.Press(ctrlY)
			bob.SeeNo("ctrl+y")
			bob.Pass(7 * time.Second)
			if ann.Over() || bob.Over() {
				t.Errorf("no duel is running:\n%s", bob.Screen())
			}
		})
	}
}

func TestAChallengerWhoIsPlayingIsAskedFirst(t *testing.T) {
	apptest.Run(t, func(t *testing.T) {
		host := apptest.NewHost(t)
		ann, bob := host.Visit("ann", app.Opening{}), host.Visit("bob", app.Opening{})
		challenge(bob, "ann")
		bob.Choose("Practise alone")
		bob.Choose("Sprint")
		ann.Press(ctrlY)
		bob.Pass(player.Countdown)
		bob.TopOut()
		bob.See("watch the replay", "Ranked duel with ann", "ctrl+y play")
		bob.Press(ctrlY)
		bob.Pass(7 * time.Second)
		if ann.Over() {
			t.Errorf("no duel is running:\n%s", ann.Screen())
		}
	})
}

func TestADuelThatWaitsForTheRivalIsNotCalledUnrated(t *testing.T) {
	apptest.Run(t, func(t *testing.T) {
		host := apptest.NewHost(t)
		ann, bob := host.Visit("ann", app.Opening{}), host.Visit("bob", app.Opening{})
		for _, x := range []*apptest.Client{ann, bob} {
			x.Choose("Ranked duel")
			x.Choose("Find a rival")
		}
		ann.Pass(2 * time.Second)
		ann.Press(ctrlY)
		ann.See("waiting for the rival")
		ann.SeeNo("unrated")
		bob.Press(ctrlY)
		bob.Do(app.Detached{})
		ann.Pass(2 * time.Second)
		ann.See("away")
		ann.SeeNo("unrated")
	})
}

func TestOnlyTheOthersAreToldOfAnArrival(t *testing.T) {
	apptest.Run(t, func(t *testing.T) {
		host := apptest.NewLobby(t)
		ann, bob := visit(t, host, "ann", apptest.InMain), visit(t, host, "bob", apptest.InMain)
		ann.See("bob is here.")
		bob.SeeNo("is here")
		ann.Act("start")
		ann.Pass(player.Countdown)
		cat := visit(t, host, "cat", apptest.InMain)
		ann.See("cat is here")
		cat.SeeNo("is here")
		cat.See("You will play in the next")
	})
}

func TestReconnectingShowsUntilTheLobbyIsBackOrGivenUp(t *testing.T) {
	apptest.Run(t, func(t *testing.T) {
		host := apptest.NewLobby(t)
		x, cut := apptest.StartRemote(t, apptest.Guest(host, apptest.InMain))
		x.SeeNo("Reconnecting…")
		cut()
		x.Pass(0)
		x.See("Reconnecting…", "type to chat")
		x.Pass(6 * time.Second)
		x.SeeNo("Reconnecting…")
		x.See("1 player")

		cut()
		host.Close()
		x.Pass(30 * time.Second)
		x.See("Reconnecting…")
		x.Pass(time.Minute)
		x.SeeNo("Reconnecting…")
		x.See("Oh noes")
	})
}

func TestANewNameReachesTheLobby(t *testing.T) {
	apptest.Run(t, func(t *testing.T) {
		host := apptest.NewHost(t)
		ann := host.Visit("ann", app.Opening{})
		ann.Choose("Settings")
		ann.Press(apptest.Enter)
		ann.Write("ie")
		challenge(host.Visit("bob", app.Opening{}), "annie")
		ann.See("bob challenges you")
	})
}

func TestAReturningPlayerLandsInTheirRoom(t *testing.T) {
	apptest.Run(t, func(t *testing.T) {
		host, attic := apptest.NewHost(t), app.Opening{Screen: app.Join, Room: "attic"}
		host.Visit("bob", attic)
		config := host.Member("ann", attic)
		apptest.Start(t, config)
		config.Host.Network.(network.Closer).Close()
		ann := host.Visit("ann", app.Opening{})
		ann.See("attic", "bob")
		ann.SeeNo("ann2")
	})
}

func TestAnArrivalAMentionAndAStartRingTheBell(t *testing.T) {
	for _, on := range []bool{true, false} {
		apptest.Run(t, func(t *testing.T) {
			host, saved := apptest.NewLobby(t), profile.InMemory()
			settings, _ := saved.Settings(t.Context())
			settings.Alerts = on
			if err := saved.SaveSettings(t.Context(), settings); err != nil {
				t.Fatal(err)
			}
			bob := visit(t, host, "bob", apptest.InMain)
			config := apptest.Guest(host, apptest.InMain)
			config.Profile = saved
			mia := apptest.Start(t, config)
			want := func(bells int, title string) {
				t.Helper()
				if !on {
					bells, title = 0, "lolgrid"
				}
				if gotBells, got := alertsOf(mia); gotBells != bells || got != title {
					t.Fatalf("%d bells and the title %q, not %d and %q", gotBells, got, bells, title)
				}
			}
			want(0, "lolgrid")
			cat := visit(t, host, "cat", apptest.InMain)
			cat.Pass(5 * time.Second)
			want(1, "* cat is here - lolgrid")
			mia.Press("a")
			cat.Write("miaow")
			want(1, "lolgrid")
			cat.Write("hi Mia!")
			cat.Write("mia, mia")
			cat.Pass(5 * time.Second)
			want(2, "* cat mentioned you - lolgrid")
			bob.Act("start")
			bob.Pass(time.Second)
			want(3, "* a game is starting - lolgrid")
		})
	}
}

func TestAPlayerWhoIsNotThereIsAway(t *testing.T) {
	apptest.Run(t, func(t *testing.T) {
		host := apptest.NewLobby(t)
		ann := visit(t, host, "ann", apptest.InMain)
		ann.Pass(2 * app.AwayAfter)
		bob := visit(t, host, "bob", apptest.InMain)
		want := func(away bool, when string) {
			t.Helper()
			bob.Press(apptest.Down)
			bob.Pass(time.Second)
			if screen := bob.Screen(); strings.Contains(screen, "away") != away {
				t.Fatalf("%s, away is not %v:\n%s", when, away, screen)
			}
		}
		want(false, "after waiting alone")
		bob.Pass(app.AwayAfter)
		want(true, "with no key")
		ann.Press(apptest.Down)
		want(false, "after a key")
		ann.Do(app.Detached{})
		want(true, "with no terminal")
		ann.Do(app.Attached{})
		want(false, "with a new terminal")
	})
}

func TestWaitingForARunningGameNeedsNoKey(t *testing.T) {
	apptest.Run(t, func(t *testing.T) {
		host := apptest.NewLobby(t)
		ann, bob := visit(t, host, "ann", apptest.InMain), visit(t, host, "bob", apptest.InMain)
		ann.Act("start")
		late := visit(t, host, "cy", apptest.InMain)
		for end := time.Now().Add(app.AwayAfter + 5*time.Second); time.Now().Before(end); {
			for _, x := range []*apptest.Client{ann, bob} {
				before := x.Game()
				x.PlayUntil(func(game *engine.Game) bool { return game.Stats().Pieces > before.Stats().Pieces })
			}
			late.Pass(time.Second)
		}
		if ann.Over() {
			t.Fatal("the game ended too soon to show anything")
		}
		ann.TopOut()
		late.Pass(20 * time.Second)
		ann.Press(apptest.Enter)
		ann.See("cy")
		ann.SeeNo("away")
	})
}

func TestATipWaitsForTheEndOfAGameThatALostTerminalPaused(t *testing.T) {
	apptest.Run(t, func(t *testing.T) {
		x := apptest.Sprinter(t)
		x.Do(app.Tip("Try this. Your keys take 153 ms to show, so install lolgrid and run: lolgrid ssh host"))
		x.Do(app.Detached{})
		x.Pass(time.Minute)
		x.Do(app.Attached{})
		if game := x.Game(); game.Now() != 0 {
			t.Errorf("the game ran for %v", game.Now())
		}
		x.SeeNo("Try this.")
		x.Press(apptest.Escape, apptest.Down)
		x.See("Try this.", "lolgrid ssh host")
		x.Pass(2 * time.Second)
		x.Press(apptest.Down)
		x.SeeNo("Try this.")
	})
}

func TestARingGameIsSavedOnceAndWhole(t *testing.T) {
	for name, finish := range map[string]func(ann, bob *apptest.Client){
		"at its end":  func(_, bob *apptest.Client) { bob.TopOut() },
		"on quitting": func(ann, _ *apptest.Client) { ann.Stop() },
	} {
		apptest.Run(t, func(t *testing.T) {
			host, saved := apptest.NewLobby(t), profile.InMemory()
			config := apptest.Guest(host, apptest.InMain)
			config.Profile = saved
			ann := apptest.Start(t, config)
			bob := visit(t, host, "bob", apptest.InMain)
			visit(t, host, "cat", apptest.InMain)
			ann.Act("start")
			ann.Pass(player.Countdown + time.Second)
			ann.TopOut()
			ann.Pass(time.Second)
			if games, _ := saved.History(t.Context()); len(games) != 0 {
				t.Fatal("the game was saved while others still played")
			}
			finish(ann, bob)
			bob.Pass(2 * time.Second)
			if games, _ := saved.History(t.Context()); len(games) != 1 || games[0].Players != 3 {
				t.Errorf("%s, saved %+v", name, games)
			}
		})
	}
}

func TestALobbyThatIsLostAtTheMenuIsToldOfAndLeavesSoloGames(t *testing.T) {
	apptest.Run(t, func(t *testing.T) {
		host := apptest.NewLobby(t)
		x := visit(t, host, "ann", app.Opening{})
		x.See("1 online")
		host.Close()
		x.Pass(time.Second)
		x.See("shutting down")
		x.SeeNo("1 online")
		x.Choose("Solo")
		if x.Choose("Sprint"); x.Over() {
			t.Errorf("no game is running:\n%s", x.Screen())
		}
	})
}

func TestAStoppedGameIsKeptThoughTheHostHasNoResult(t *testing.T) {
	apptest.Run(t, func(t *testing.T) {
		host := apptest.NewHost(t)
		config := host.Member("ann", apptest.InMain)
		ann := apptest.Start(t, config)
		ann.Write("/bot")
		ann.Pass(time.Second)
		ann.Act("start")
		ann.Pass(player.Countdown + time.Second)
		ann.Press(" ", "p")
		host.Visit("bob", apptest.InMain)
		ann.Pass(room.YieldTimeout + 5*time.Second)
		if games, err := config.Profile.History(t.Context()); len(games) != 1 || games[0].Players != 2 {
			t.Errorf("saved %+v, %v", games, err)
		}
	})
}
