package room_test

import (
	"strings"
	"testing"
	"time"

	tea "charm.land/bubbletea/v2"

	"github.com/lolgrid/lolgrid/actors/player"
	"github.com/lolgrid/lolgrid/app"
	"github.com/lolgrid/lolgrid/app/apptest"
	"github.com/lolgrid/lolgrid/app/screen/game"
)

func TestTwoPeopleChatPlayAndMeetAgain(t *testing.T) {
	apptest.Run(t, func(t *testing.T) {
		lobby := apptest.NewLobby(t)
		a, b := apptest.Start(t, apptest.Guest(lobby, apptest.InMain)), apptest.Start(t, apptest.Guest(lobby, apptest.InMain))
		b.See("mia2", "waiting for you and mia to be ready", "ssh -t host join main")
		b.Write("gl hf?")
		a.See("mia2: gl hf?")

		a.Act("set up")
		a.Press(apptest.Right, apptest.Escape)
		b.See("modern rules")
		a.Act("start")
		watcher := apptest.Start(t, apptest.Guest(lobby, app.Opening{Screen: app.Watch}))
		a.Pass(player.Countdown)
		empty := watcher.Screen()
		b.Press(" ")
		b.Pass(time.Second)
		if watcher.See("a game is on"); watcher.Screen() == empty {
			t.Errorf("the watcher saw no drop on\n%s", empty)
		}

		b.TopOut()
		b.Pass(time.Second)
		a.See("U WIN!")
		b.See("U LOST")
		a.Pass(game.ResultTime)
		a.See("1st", "2nd", "enter start")
	})
}

func TestEnterSaysReadyAndACountdownStartsWhenAllAre(t *testing.T) {
	apptest.Run(t, func(t *testing.T) {
		lobby := apptest.NewLobby(t)
		master, x := apptest.Start(t, apptest.Guest(lobby, apptest.InMain)), apptest.Start(t, apptest.Guest(lobby, apptest.InMain))
		away := apptest.Start(t, apptest.Guest(lobby, apptest.InMain))
		away.Act("sit out")
		x.See("▸ mia2")
		x.Press(apptest.Enter)
		master.See("ready", "away", "waiting for you to be ready")
		master.Act("ready")
		x.See("Next game in")
		x.Pass(10 * time.Second)
		x.See("hold", "next")
		away.See("a game is on")
	})
}

func TestTheMasterSetsAMatchUpInOneForm(t *testing.T) {
	apptest.Run(t, func(t *testing.T) {
		lobby := apptest.NewLobby(t)
		master, x := apptest.Start(t, apptest.Guest(lobby, apptest.InMain)), apptest.Start(t, apptest.Guest(lobby, apptest.InMain))
		master.Act("set up")
		for _, label := range []string{"Rules", "Match", "Match", "Teams", "Level of new bots", "Bots", "Bots", "mia2: handicap"} {
			master.Point(label)
			master.Press(apptest.Right)
		}
		master.Golden("setup")
		x.Pass(time.Second)
		x.See("modern rules · first to 3 · 2 teams", "level 2", "0/3", "10%")
		x.Golden("match")
	})
}

func TestAWatcherFollowsOnePlayerAtFullSize(t *testing.T) {
	apptest.Run(t, func(t *testing.T) {
		lobby := apptest.NewLobby(t)
		a, b := apptest.Start(t, apptest.Guest(lobby, apptest.InMain)), apptest.Start(t, apptest.Guest(lobby, apptest.InMain))
		a.Act("start")
		a.Pass(player.Countdown)
		watcher := apptest.Start(t, apptest.Guest(lobby, app.Opening{Screen: app.Watch}))
		watcher.Press(apptest.Down)
		watcher.Act("follow mia2")
		watcher.See("hold", "next", "enter show all")
		before := watcher.Screen()
		b.Press(apptest.Left)
		if b.Pass(150 * time.Millisecond); watcher.Screen() == before {
			t.Errorf("the falling piece did not move on\n%s", before)
		}
		watcher.Press(apptest.Escape)
		watcher.See("chat", "a game is on")
		b.TopOut()
		b.Pass(2 * time.Second)
		watcher.Press(apptest.Enter)
		watcher.See("2 players", "take a seat")
	})
}

func TestAWatcherFollowsThePlayerUnderTheCursorAndSkipsThoseWhoAreOut(t *testing.T) {
	apptest.Run(t, func(t *testing.T) {
		host := apptest.NewHost(t)
		mia, ann := host.Visit("mia", apptest.InMain), host.Visit("ann", apptest.InMain)
		mia.Write("/bot 1 5")
		mia.Act("start")
		mia.Pass(player.Countdown)
		watcher := host.Visit("bob", app.Opening{Screen: app.Watch})
		watcher.See("7 of 7 still in", "enter follow mia", "▸ mia ─")
		ann.TopOut()
		ann.Pass(5 * time.Second)
		watcher.See("6 of 7 still in", "ann is out")
		watcher.Press(apptest.Enter)
		for range 5 {
			watcher.Press(apptest.Down)
			watcher.See("───── bot:")
		}
		watcher.Press(apptest.Down)
		watcher.See("───── mia ─────", "esc back")
	})
}

func TestALargeRoomShowsEverybodyAndLittleEmptyChat(t *testing.T) {
	apptest.Run(t, func(t *testing.T) {
		host := apptest.NewHost(t)
		x := host.Visit("mia", apptest.InMain)
		host.Visit("ann", apptest.InMain).Act("sit out")
		x.Write("/bot 3 2")
		x.Resize(160, 50)
		x.Golden("large")
	})
}

func TestTheMasterKicksAndAnyoneMutes(t *testing.T) {
	apptest.Run(t, func(t *testing.T) {
		lobby := apptest.NewLobby(t)
		attic := app.Opening{Screen: app.Join, Room: "attic"}
		a, b := apptest.Start(t, apptest.Guest(lobby, attic)), apptest.Start(t, apptest.Guest(lobby, attic))
		b.Press(apptest.Up)
		b.Act("mute mia")
		a.Write("boo")
		b.SeeNo("boo")
		a.Press(apptest.Down)
		a.Act("kick mia2")
		b.See("mia kicked you out.", "retry")
	})
}

func TestPlayOnlinePlaysBotsUntilSomeoneComes(t *testing.T) {
	apptest.Run(t, func(t *testing.T) {
		lobby := apptest.NewLobby(t)
		a, b := apptest.Start(t, apptest.Guest(lobby, app.Opening{})), apptest.Start(t, apptest.Guest(lobby, app.Opening{}))
		a.SeeNo("Host a game")
		a.SeeNo("Join")
		a.Choose("Play online")
		a.See("waiting for somebody to come")
		a.SeeNo("no ratings")
		a.Act("play bots meanwhile")
		a.See("GET REDY", "bot:rex")
		b.Choose("Play online")
		a.See("mia2 wants to play", "GET REDY")
		a.Do(tea.KeyPressMsg{Code: 'y', Mod: tea.ModCtrl})
		b.See("lolgrid online ", "2 players", "Next game in")
		b.SeeNo("set up")
	})
}

func TestRoomsListsPublicRoomsAndOpensPrivateOnes(t *testing.T) {
	apptest.Run(t, func(t *testing.T) {
		lobby := apptest.NewLobby(t)
		apptest.Start(t, apptest.Guest(lobby, app.Opening{Screen: app.Join, Room: "attic"}))
		x := apptest.Start(t, apptest.Guest(lobby, app.Opening{}))
		x.Choose("Rooms")
		x.See("attic", "1/32")
		x.Press("n")
		x.Write("k3f.9x.mq")
		x.See("no such room")
		x.Press("p")
		_, invite, _ := strings.Cut(x.Screen(), "ssh -t host join ")
		friend := apptest.Start(t, apptest.Guest(lobby, app.Opening{Screen: app.Join, Room: strings.Fields(invite)[0]}))
		friend.See("private", "2 players")
	})
}

func TestPictures(t *testing.T) {
	apptest.Run(t, func(t *testing.T) {
		host := apptest.NewLobby(t)
		x := apptest.Start(t, apptest.Guest(host, apptest.InMain))
		other := apptest.Start(t, apptest.Guest(host, apptest.InMain))
		other.Write("o hai, this line is too long for one row of the chat")
		x.Golden("room")
		browser := apptest.Start(t, apptest.Guest(host, app.Opening{}))
		browser.Choose("Rooms")
		browser.Golden("list")
		x.Act("start")
		browser.Press("w")
		browser.Golden("watching")
	})
}

func TestAWatcherCanTakeASeatAfterAGame(t *testing.T) {
	apptest.Run(t, func(t *testing.T) {
		host := apptest.NewLobby(t)
		a, b := apptest.Start(t, apptest.Guest(host, apptest.InMain)), apptest.Start(t, apptest.Guest(host, apptest.InMain))
		a.Act("start")
		a.Pass(player.Countdown)
		b.TopOut()
		b.Pass(time.Second + game.ResultTime)
		b.Write("/watch")
		b.Act("take a seat")
		a.See("2 players")
	})
}

func TestAnyoneSeatedCanAskForAStart(t *testing.T) {
	apptest.Run(t, func(t *testing.T) {
		host := apptest.NewLobby(t)
		master, x := apptest.Start(t, apptest.Guest(host, apptest.InMain)), apptest.Start(t, apptest.Guest(host, apptest.InMain))
		x.Act("ask to start")
		master.See("mia2 asks for a game")
		apptest.Start(t, apptest.Guest(host, app.Opening{Screen: app.Watch})).SeeNo("ask to start")
	})
}

func TestTheSetupFormShowsTheHostsAnswer(t *testing.T) {
	apptest.Run(t, func(t *testing.T) {
		master := apptest.Start(t, apptest.Guest(apptest.NewLobby(t), apptest.InMain))
		master.Write("/first 500")
		master.Act("set up")
		master.SeeNo("first to 1 to")
		master.Press(apptest.Right)
		master.See("The next game has modern rules.")
	})
}
