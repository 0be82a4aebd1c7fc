package game_test

import (
	"net/netip"
	"regexp"
	"slices"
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
	"github.com/lolgrid/lolgrid/app/arena"
	"github.com/lolgrid/lolgrid/app/profile"
	"github.com/lolgrid/lolgrid/app/screen/game"
	"github.com/lolgrid/lolgrid/proto"
)

// againstBots is in a game against so many bots, whose countdown is over.
func againstBots(t *testing.T, bots int, change func(*profile.Settings)) (*apptest.Client, profile.Profile) {
	t.Helper()
	saved, settings := profile.InMemory(), profile.Defaults()
	settings.Bots, settings.BotLevel, settings.HintsDone = bots, 1, true
	if change != nil {
		change(&settings)
	}
	if err := saved.SaveSettings(t.Context(), settings); err != nil {
		t.Fatal(err)
	}
	x := apptest.Start(t, app.Config{Profile: saved, Open: app.Opening{Screen: app.Bots}})
	x.Pass(player.Countdown)
	return x, saved
}

func TestOneKeyReachesThreeBotsAndOneMoreTheRematch(t *testing.T) {
	apptest.Run(t, func(t *testing.T) {
		x := apptest.Start(t, app.Config{})
		x.Press(apptest.Enter)
		x.See("GET REDY", "YOU ▸ bot:", "bot:rex", "bot:tux", "bot:mog", "larboard", "starboard")
		x.Pass(player.Countdown)
		x.TopOut()
		x.Pass(time.Second)
		x.See("U LOST TEH GAME", "4th place of 4", "✗ YOU ▸", "You are out")
		x.Press(apptest.Enter)
		x.See("GET REDY")
		x.Pass(player.Countdown)
		x.PlayWell()
		x.Pass(time.Second)
		x.See("U WIN!", "1st", "2nd", "3rd", "▸  1 mia", "pps", "apm", "vs")
	})
}

func TestALossNamesWhoDidItAndOneKeyShowsTheReplay(t *testing.T) {
	apptest.Run(t, func(t *testing.T) {
		x, _ := againstBots(t, 1, func(s *profile.Settings) { s.BotLevel = 5 })
		for !x.Over() {
			x.Pass(time.Second)
		}
		x.Pass(time.Second)
		x.See("Knocked out by bot:rex", "1 bot:rex", "▸  2 mia")
		x.SeeNo("place of 2")
		x.Press(apptest.Up, apptest.Up)
		x.See("▸  1 bot:rex")
		x.Press(apptest.Down)
		x.See("▸  2 mia")
		x.Press("r")
		x.See("seek")
		x.Press(apptest.Escape)
		x.See("U LOST")
		x.Press("v")
		x.See("better")
		x.SeeNo("U LOST")
	})
}

func TestAPlayerWhoIsOutCanSeeEveryBoardOfALargeGame(t *testing.T) {
	apptest.Run(t, func(t *testing.T) {
		x, _ := againstBots(t, 7, nil)
		x.TopOut()
		x.Pass(time.Second)
		x.See("page 1 of 2")
		x.SeeNo("0:00\n") // the player's own clock, which has stopped
		shown := x.Screen()
		x.Press(apptest.Down)
		x.See("page 2 of 2")
		names := regexp.MustCompile(`bot:\w+`).FindAllString(shown+x.Screen(), -1)
		if slices.Sort(names); len(slices.Compact(names)) != 7 {
			t.Errorf("the two pages show only %v", names)
		}
	})
}

func TestFranticKeysDoNotDismissTheResult(t *testing.T) {
	apptest.Run(t, func(t *testing.T) {
		x, _ := againstBots(t, 1, nil)
		x.TopOut()
		for range 10 {
			x.Pass(arena.KeyGuard / 2)
			x.Press(" ", apptest.Enter, apptest.Escape, apptest.Tab)
			x.See("U LOST")
		}
		x.Pass(arena.KeyGuard)
		x.Press(apptest.Escape)
		x.See("Quick play")
	})
}

func TestPauseAndHelpStopAGameAgainstBots(t *testing.T) {
	apptest.Run(t, func(t *testing.T) {
		x, _ := againstBots(t, 3, nil)
		x.Pass(time.Second)
		x.Press("p", " ")
		x.Pass(time.Minute)
		x.See("PAUSED", "p to go on")
		x.Press("p")
		x.Pass(time.Second)
		x.Press("?")
		x.Pass(time.Minute)
		x.Press(apptest.Escape)
		if g := x.Game(); x.Over() || g.Now() != 2*time.Second || g.Stats().Pieces != 0 {
			t.Errorf("%d pieces in %v, want none in 2s:\n%s", g.Stats().Pieces, g.Now(), x.Screen())
		}
	})
}

func TestAFirstGameTeachesTheKeysAndTheRingOnce(t *testing.T) {
	apptest.Run(t, func(t *testing.T) {
		x, saved := againstBots(t, 3, func(s *profile.Settings) { s.HintsDone = false })
		for _, step := range []struct{ hint, key string }{
			{"move the piece", apptest.Left}, {"turn it", "z"}, {"drop it", " "}, {"hold it for later", "c"},
		} {
			x.See(step.hint)
			x.Press(step.key)
		}
		for _, step := range []struct{ hint, wall string }{{"You attack right", "\x1b[1;2D"}, {"a red bar", "\x1b[1;2C"}} {
			x.See(step.hint)
			x.Press(slices.Repeat([]string{step.wall, " "}, 4)...)
		}
		x.SeeNo("a red bar")
		x.Stop()
		if settings, err := saved.Settings(t.Context()); err != nil || !settings.HintsDone {
			t.Errorf("the hints are not saved as done (error %v)", err)
		}
		x = apptest.Start(t, app.Config{Profile: saved, Open: app.Opening{Screen: app.Bots}})
		x.Pass(player.Countdown)
		x.SeeNo("move the piece")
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

func TestThePictureOfADuel(t *testing.T) {
	apptest.Run(t, func(t *testing.T) {
		x, _ := againstBots(t, 1, nil)
		x.Press("p") // hides the pieces, which the lobby deals
		x.Golden("duel")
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

func TestAStoppedGameHasNoLoser(t *testing.T) {
	apptest.Run(t, func(t *testing.T) {
		host := apptest.NewLobby(t)
		a := apptest.Start(t, apptest.Guest(host, apptest.InMain))
		a.Act("add bot")
		a.Act("start")
		apptest.Start(t, apptest.Guest(host, apptest.InMain))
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
		x.See("unrated unless two of its players")
		x.Act("start")
		x.Pass(player.Countdown)
		admin.Write("/ban rude")
		admin.Pass(time.Second)
		rude.See("Removed from the game", "banned")
		x.See("U WIN!", "A game is unrated")
	})
}

func TestAMatchShowsItsScoreAndEndsWithAChampion(t *testing.T) {
	apptest.Run(t, func(t *testing.T) {
		host := apptest.NewHost(t)
		x, ann := host.Visit("mia", apptest.InMain), host.Visit("ann", apptest.InMain)
		x.Write("/first 2")
		x.Act("start")
		x.Pass(player.Countdown + time.Second)
		ann.TopOut()
		x.Pass(2 * time.Second)
		x.See("U WIN!", "mia ●○   ann ○○", "Next game in")
		ann.See("U LOST TEH GAME", "ann ○○   mia ●○", "Next game in")
		ann.SeeNo("too short")
		x.Pass(5*time.Second + player.Countdown)
		ann.TopOut()
		x.Pass(2 * time.Second)
		x.See("U R TEH CHAMPION!", "mia wins the match")
		ann.See("U LOST TEH MATCH")
		x.Pass(game.ResultTime)
		ann.See("enter ready for a rematch")
	})
}

func TestATeamsWinIsCelebratedInASmallWindow(t *testing.T) {
	apptest.Run(t, func(t *testing.T) {
		host := apptest.NewHost(t)
		x, ann := host.Visit("mia", apptest.InMain), host.Visit("ann", apptest.InMain)
		host.Visit("bob", apptest.InMain)
		cy := host.Visit("cy", apptest.InMain)
		x.Write("/teams 2")
		x.Write("/first 3")
		x.Act("start")
		x.Pass(player.Countdown + 10*time.Second)
		ann.See("team 2 ○○○   team 1 ○○○")
		ann.TopOut()
		cy.TopOut()
		x.Pass(5 * time.Second) // the confetti has fallen
		x.See("UR TEAM WINS!", "█▀██ █▀██")
	})
}

func TestAfterALostLinkTheResultFollowsTheRestOfTheGame(t *testing.T) {
	apptest.Run(t, func(t *testing.T) {
		host := apptest.NewHost(t)
		ann, bob := host.Visit("ann", apptest.InMain), host.Visit("bob", apptest.InMain)
		x, cut := apptest.StartRemote(t, host.Member("mia", apptest.InMain))
		ann.Act("start")
		x.Pass(player.Countdown + time.Second)
		cut()
		x.Pass(100 * time.Millisecond)
		cut() // the first try is made at once, and the second after a wait
		x.Pass(100 * time.Millisecond)
		if header, _, _ := strings.Cut(x.Screen(), "\n"); strings.TrimSpace(header) != "Reconnecting…" {
			t.Errorf("the top row is %q", header)
		}
		x.Pass(6 * time.Second)
		x.See("Cut off", "✗ 3rd")
		before := x.Screen()
		bob.Press(" ")
		if x.Pass(time.Second); x.Screen() == before {
			t.Errorf("the boards stand still on\n%s", before)
		}
	})
}

func TestALostLinkDoesNotLeaveTheQueue(t *testing.T) {
	apptest.Run(t, func(t *testing.T) {
		host := apptest.NewHost(t)
		x, cut := apptest.StartRemote(t, host.Member("mia", app.Opening{}))
		x.Choose("Ranked duel")
		x.Choose("Find a rival")
		cut()
		x.Pass(0)
		x.See("Reconnecting…")
		x.Pass(6 * time.Second)
		x.See("queued for a duel")
	})
}

func TestAWinInASCIILeavesNoGapForLettersThatDoNotFit(t *testing.T) {
	apptest.Run(t, func(t *testing.T) {
		host := apptest.NewHost(t)
		config := host.Member("mia", apptest.InMain)
		config.ASCII = true
		x, ann := apptest.Start(t, config), host.Visit("ann", apptest.InMain)
		x.Write("/first 2")
		x.Act("start")
		x.Pass(player.Countdown + time.Second)
		ann.TopOut()
		x.Pass(5 * time.Second) // the confetti has fallen
		x.See("mia o-   ann --")
		if rows := strings.Split(x.Screen(), "\n"); strings.TrimSpace(rows[1]+rows[2]) == "" {
			t.Errorf("the top is empty:\n%s", x.Screen())
		}
	})
}
