package app_test

import (
	"context"
	"strings"
	"testing"
	"time"

	"github.com/lolgrid/lolgrid/actors/lobby"
	"github.com/lolgrid/lolgrid/actors/lobby/server"
	"github.com/lolgrid/lolgrid/actors/network"
	"github.com/lolgrid/lolgrid/app"
	"github.com/lolgrid/lolgrid/app/apptest"
	"github.com/lolgrid/lolgrid/app/profile"
	"github.com/lolgrid/lolgrid/proto"
)

func TestATakenNameCanBeChangedAndTheHostIsRemembered(t *testing.T) {
	apptest.Run(t, func(t *testing.T) {
		lobby, saved := apptest.NewLobby(t), profile.InMemory()
		apptest.Start(t, apptest.Guest(lobby, apptest.InMain))
		x := apptest.Start(t, app.Config{Profile: saved, Machine: apptest.MachineTo(lobby), Open: app.Opening{Screen: app.Join, Address: "example.org", Name: "mia"}})
		x.See(`The name "mia" is taken`)
		x.Press(apptest.Enter)
		x.Write(".")
		x.See("cannot end in a period")
		x.Press("\x7f")
		x.Write("ow")
		x.See("miaow", "2 players")
		x.Press(apptest.Escape)
		x.Choose("Join")
		x.See("▸ example.org")
		if settings, _ := saved.Settings(context.Background()); len(settings.Recent) != 1 {
			t.Errorf("saved the hosts %q", settings.Recent)
		}
	})
}

func TestALobbyThatIsNotThereCanBeTriedAgain(t *testing.T) {
	apptest.Run(t, func(t *testing.T) {
		memory := network.NewMemory()
		me, far := memory.Join(), memory.Join()
		x := apptest.Start(t, app.Config{Open: apptest.InMain, Machine: &app.Machine{Join: func(context.Context, string) (app.LobbyRoute, error) {
			return app.LobbyRoute{Network: me, Address: far.Addr().String() + ":4241"}, nil
		}}})
		x.See("Cannot reach the lobby", "refused")

		listener, _ := far.Listen(t.Context(), 4241)
		defer listener.Close()
		x.Press(apptest.Enter)
		conn, _ := listener.Accept()
		defer conn.Close()
		// A foreign lobby may send anything.
		evil := proto.Name("e\x1b[2J\u202evil")
		for _, m := range []proto.Message{proto.NotIntroduced, proto.Welcome{Name: "mia"}, proto.Chat{From: evil, Text: "\x1b]0;x\a\x1b[31mhi"}} {
			_, _ = conn.Write(m.Append(nil))
		}
		_, _ = conn.Write([]byte("PLAYERZ LIST R:\n" + evil + "\t10.0.0.1:1\n\n"))
		x.Pass(0)
		x.See("e[2Jvil: ]0;x[31mhi")

		x.Pass(20 * time.Second)
		x.See("Lost the lobby")
	})
}

func TestAHostIsAskedBeforeSendingFriendsHome(t *testing.T) {
	apptest.Run(t, func(t *testing.T) {
		lobby := apptest.NewLobby(t)
		x := apptest.Start(t, app.Config{Machine: apptest.MachineTo(lobby)})
		x.Choose("Host a game")
		apptest.Start(t, apptest.Guest(lobby, apptest.InMain))
		x.Press(apptest.Escape)
		x.See("Stop hosting?")
		x.Press(apptest.Escape)
		x.Act("rooms")
		x.Press(apptest.Escape)
		x.See("Stop hosting?")
		x.Press("y")
		x.See("Quick play")
	})
}

func TestHundredsWithOneNameEachGetANumber(t *testing.T) {
	apptest.Run(t, func(t *testing.T) {
		lobby := apptest.NewLobby(t)
		for range 120 {
			apptest.Start(t, apptest.Guest(lobby, app.Opening{Screen: app.Watch})).See("type to chat")
		}
	})
}

func TestQuickPlayOnAHostUsesAPrivateRoomOfItsLobby(t *testing.T) {
	apptest.Run(t, func(t *testing.T) {
		host := apptest.NewLobby(t)
		x, browser := apptest.Start(t, apptest.Guest(host, app.Opening{})), apptest.Start(t, apptest.Guest(host, app.Opening{}))
		x.Press(apptest.Enter)
		x.See("GET REDY", "bot:mog")
		if bots := host.Census().Bots; bots != 3 {
			t.Errorf("the host counts %d bots", bots)
		}
		browser.Choose("Rooms")
		browser.See("No room is open")
	})
}

func TestAHostsRefusalOfBotsIsShown(t *testing.T) {
	apptest.Run(t, func(t *testing.T) {
		limits := lobby.DefaultLimits
		limits.Bots = 2
		host := server.Start(server.Config{Limits: limits})
		t.Cleanup(host.Close)
		x := apptest.Start(t, apptest.Guest(host, app.Opening{}))
		x.Press(apptest.Enter)
		x.Pass(time.Second)
		x.See("Oh noes", "too many bots")
		x.Press(apptest.Escape)
		x.See("Quick play")
	})
}

func TestAPlayersLineInTheBannerIsOneRowThatStartsWithTheirName(t *testing.T) {
	apptest.Run(t, func(t *testing.T) {
		host := apptest.NewLobby(t)
		x := apptest.Start(t, apptest.Guest(host, apptest.InMain))
		x.Act("start")
		other := apptest.Start(t, apptest.Guest(host, app.Opening{Screen: app.Watch}))
		other.Write("hi" + strings.Repeat(" ", 80) + "You are banned.")
		x.See("\n mia2: hi You are banned.")
		x.Press(apptest.Escape, apptest.Escape, apptest.Escape)
		x.SeeNo("banned")
	})
}

func TestAShortNoticeLeavesTheHeaderInView(t *testing.T) {
	apptest.Run(t, func(t *testing.T) {
		x := apptest.Start(t, apptest.Guest(apptest.NewLobby(t), apptest.InMain))
		x.Do(app.Notice("bob wins."))
		x.See("bob wins.", "classic rules")
		x.Do(app.Notice(strings.Repeat("long ", 14)))
		x.SeeNo("rules")
	})
}
