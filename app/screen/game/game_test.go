package game_test

import (
	"fmt"
	"net/netip"
	"strings"
	"testing"
	"time"

	tea "charm.land/bubbletea/v2"

	"github.com/charmbracelet/colorprofile"

	"github.com/lolgrid/lolgrid/actors/lobby"
	"github.com/lolgrid/lolgrid/actors/lobby/server"
	"github.com/lolgrid/lolgrid/actors/network"
	"github.com/lolgrid/lolgrid/actors/player"
	"github.com/lolgrid/lolgrid/app"
	"github.com/lolgrid/lolgrid/app/apptest"
	"github.com/lolgrid/lolgrid/app/profile"
	"github.com/lolgrid/lolgrid/app/screen/game"
	"github.com/lolgrid/lolgrid/app/ui"
	"github.com/lolgrid/lolgrid/proto"
)

func TestOneKeyReachesThreeBotsAndOneMoreTheRematch(t *testing.T) {
	apptest.Run(t, func(t *testing.T) {
		x := apptest.Start(t, app.Config{})
		x.Press(apptest.Enter)
		x.See("GET REDY", "YOU ▸ bot:rex ▸ bot:tux ▸ bot:mog", "larboard", "starboard")
		x.Pass(player.Countdown)
		x.TopOut()
		x.See("U LOST TEH GAME", "4th place")
		x.Pass(game.KeyGuard)
		x.Press(apptest.Enter)
		x.See("GET REDY")
		x.Pass(player.Countdown)
		x.PlayWell()
		x.See("U WIN!")
	})
}

func TestFranticKeysDoNotDismissTheResult(t *testing.T) {
	apptest.Run(t, func(t *testing.T) {
		x := apptest.Sprinter(t)
		x.TopOut()
		for range 10 {
			x.Pass(game.KeyGuard / 2)
			x.Press(" ", apptest.Enter, apptest.Escape, apptest.Tab)
			x.See("GAME OVAR")
		}
		x.Pass(game.KeyGuard)
		x.Press(apptest.Escape)
		x.See("Quick play")
	})
}

func TestASprintSetsABestWhoseReplayCanBeWatched(t *testing.T) {
	apptest.Run(t, func(t *testing.T) {
		x := apptest.Sprinter(t)
		x.PlayWell()
		played := x.Game()
		result := ui.Stopwatch(played.Now())
		x.See("DUN!", result, "New personal best")
		x.Press("r")
		x.See("0/40", "pb", result)

		x.Press(apptest.Escape)
		x.Choose("Replays")
		x.See("★ best")
		x.Press(apptest.Enter, "\x1b[F")
		x.See("TEH END", result, fmt.Sprint(played.Stats().Lines, "/40"))
	})
}

func TestPauseAndHelpStopASoloGame(t *testing.T) {
	apptest.Run(t, func(t *testing.T) {
		x := apptest.Sprinter(t)
		x.Pass(time.Second)
		x.Press("p", " ")
		x.Pass(time.Hour)
		x.See("PAUSED")
		x.Press("p")
		x.Pass(time.Second)
		x.Press("?")
		x.Pass(time.Hour)
		x.See("Players sit in a ring")
		x.Press(apptest.Escape)
		if g := x.Game(); g.Now() != 2*time.Second || g.Stats().Pieces != 0 {
			t.Errorf("%d pieces in %v, want none in 2s", g.Stats().Pieces, g.Now())
		}
	})
}

func TestASilentNeighbourIsShownAsBeingReplaced(t *testing.T) {
	apptest.Run(t, func(t *testing.T) {
		host := apptest.NewLobby(t)
		x := apptest.Start(t, apptest.Guest(host, apptest.InMain))
		silent := host.Admit(lobby.Visitor{})
		listener, _ := silent.Listen(t.Context(), 5000)
		conn, _ := silent.Dial(t.Context(), network.Lobby)
		defer silent.Close()
		defer listener.Close()
		_, _ = conn.Write(proto.Intro{Port: 5000, Name: "mute"}.Append(nil))
		x.Pass(0)
		x.Press(apptest.Enter)
		x.Pass(5 * time.Second)
		x.See("replacing…", "gravity waits", "0:00")
		x.Pass(5 * time.Second)
		x.See("No contest")
	})
}

func TestNeighboursAreFullSizeWhenTheWindowAllows(t *testing.T) {
	apptest.Run(t, func(t *testing.T) {
		x := apptest.Start(t, app.Config{Open: app.Opening{Screen: app.Bots}})
		x.See("╭ bot:rex ─╮")
		x.Resize(100, 24)
		x.See("╭───── bot:rex ──────╮")
	})
}

func TestPictures(t *testing.T) {
	apptest.Run(t, func(t *testing.T) {
		x := apptest.Start(t, app.Config{Open: apptest.Sprint})
		x.Golden("countdown")
		x.Pass(player.Countdown)
		x.Press("c", " ", apptest.Left, apptest.Left, " ")
		x.Golden("sprint")
		x.Press("p")
		x.Golden("paused")
		x.Press("p")
		x.TopOut()
		x.Golden("result")

		x = apptest.Start(t, app.Config{Open: app.Opening{Screen: app.Bots}})
		x.Pass(player.Countdown)
		x.Press("p") // hides the pieces, which the lobby deals
		x.Golden("ring")
	})
}

func TestPiecesShowInEveryThemeWithNoColour(t *testing.T) {
	for _, theme := range profile.Themes {
		apptest.Run(t, func(t *testing.T) {
			saved, settings := profile.InMemory(), profile.Defaults()
			settings.Theme = theme
			if err := saved.SaveSettings(t.Context(), settings); err != nil {
				t.Fatal(err)
			}
			x := apptest.Start(t, app.Config{Profile: saved, Open: apptest.Sprint})
			x.Pass(player.Countdown)
			x.Do(tea.ColorProfileMsg{Profile: colorprofile.ASCII})
			// The falling piece and five previews.
			if screen := x.Screen(); strings.Count(screen, "██")+strings.Count(screen, "[]") != 6*4 {
				t.Errorf("%s shows\n%s", theme, screen)
			}
		})
	}
}

func TestAResultSaysWhyItDoesNotRank(t *testing.T) {
	apptest.Run(t, func(t *testing.T) {
		config := apptest.Member(t, apptest.NewStore(t), "key")
		config.Open = apptest.Sprint
		x := apptest.Start(t, config)
		x.Pass(player.Countdown + time.Second)
		x.Press("p", "p")
		x.PlayWell()
		x.See("DUN!", "paused")
	})
}

func TestAStoppedGameHasNoLoser(t *testing.T) {
	apptest.Run(t, func(t *testing.T) {
		host := apptest.NewLobby(t)
		a, b := apptest.Start(t, apptest.Guest(host, app.Opening{})), apptest.Start(t, apptest.Guest(host, app.Opening{}))
		a.Choose("Play online")
		a.Act("play bots meanwhile")
		b.Choose("Play online")
		a.Pass(time.Minute + time.Second)
		a.See("Game stopped", "Nobody lost", "keeps no ratings")
		a.SeeNo("LOST")
	})
}

func TestABannedPlayerIsToldThatTheyWereRemoved(t *testing.T) {
	apptest.Run(t, func(t *testing.T) {
		host := server.Start(server.Config{Store: apptest.NewStore(t)})
		t.Cleanup(host.Close)
		asAdmin, asRude := apptest.Guest(host, app.Opening{Screen: app.Watch}), apptest.Guest(host, apptest.InMain)
		asAdmin.Host.Network = host.Admit(lobby.Visitor{Admin: true})
		asRude.Host.Network, asRude.Name = host.Admit(lobby.Visitor{Address: netip.MustParseAddr("192.0.2.1")}), "rude"
		x, rude, admin := apptest.Start(t, apptest.Guest(host, apptest.InMain)), apptest.Start(t, asRude), apptest.Start(t, asAdmin)
		x.See("unrated unless two of its players have ssh keys")
		x.Act("start")
		x.Pass(player.Countdown)
		admin.Write("/ban rude")
		admin.Pass(time.Second)
		rude.See("Removed from the game", "banned")
		x.See("U WIN!", "A game is unrated")
	})
}
