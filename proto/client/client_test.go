package client_test

import (
	"errors"
	"net"
	"os"
	"slices"
	"testing"
	"time"

	"github.com/lolgrid/lolgrid/proto"
	"github.com/lolgrid/lolgrid/proto/client"
	"github.com/lolgrid/lolgrid/proto/ring"
)

const (
	askMore = "lobby: " + string(proto.AskMore)
	start   = "lobby: " + string(proto.Start)
	intro   = "lobby: HOHAI!! I IZ IN UR GAME, LISTENIN ON "
)

func room(name string, seats ...proto.Seat) proto.Room {
	return proto.Room{Name: name, Master: "a", Rules: proto.Classic, Seats: seats}
}

func waiting(name proto.Name) proto.Seat {
	return proto.Seat{Name: name, Kind: proto.Person, Status: proto.Waiting}
}

func TestAGameInALolgridLobby(t *testing.T) {
	r := newHarness(t, client.Config{Bot: true, Join: proto.Join{Room: "attic"}})
	r.want("listen 1", "dial lobby", askMore)
	r.hear("lobby", level1, proto.Welcome{Name: "a"})
	r.want("lobby: I IZ A BOT", "lobby: I WANTZ 2 PLAY @attic", intro+"5001, MAH NAYMZ a", ping)
	r.start()
	r.want("dial b", "b: HOHAI!!! I IZ a", "lobby: KTHXBYE")
	r.hear("lobby", proto.GiveUp)
	r.Game().Report(proto.Report{Sent: 3, By: "c"})
	r.Return(r.now)
	r.wantOf("lobby", "lobby: MAH GAME IZ OVAR, WON 0 SENT 3 PWND BY c", "lobby: I IZ BAK, LISTENIN ON 5002")
	r.Leave()
	r.want("lobby: "+string(proto.Leave), "close lobby")
}

func TestA2011LobbyGetsNoExtension(t *testing.T) {
	r := newHarness(t, client.Config{Bot: true})
	r.hear("lobby", proto.NotIntroduced, proto.Welcome{Name: "a"}, roster)
	r.Join(proto.Join{Intent: proto.Browse})
	r.wait(2 * time.Second)
	if view := r.View(); !view.IsMaster() || view.Waiting() != 3 {
		t.Errorf("the list gave the room %+v", view.Room)
	}
	r.start()
	r.Game().Drop(r.now, proto.Board(""), 1)
	r.wait(time.Second)
	r.Game().Lose()
	r.Game().Report(proto.Report{})
	r.Return(r.now)
	r.hear("lobby", proto.NotIntroduced)
	r.wantOf("lobby", askMore, intro+"5001, MAH NAYMZ a", ping, ping, ping, "lobby: KTHXBYE", "close lobby", askMore, intro+"5002, MAH NAYMZ a")
}

func TestErrorIsPlainAndCanBeRetried(t *testing.T) {
	closeWith := func(err error) func(*harness) {
		return func(r *harness) { r.handle(proto.Closed{Link: r.links["lobby"], Err: err}) }
	}
	answer := func(messages ...proto.Message) func(*harness) {
		return func(r *harness) { r.hear("lobby", messages...) }
	}
	for _, test := range []struct {
		cause func(*harness)
		want  client.Error
	}{
		{
			closeWith(&net.OpError{Op: "dial", Err: os.NewSyscallError("connect", errors.New("connection refused"))}),
			client.Error{Reason: "Cannot reach the lobby: connection refused."},
		},
		{closeWith(&net.DNSError{Name: "nowhere"}), client.Error{Reason: "Cannot reach the lobby: cannot look up nowhere."}},
		{func(r *harness) { r.wait(6 * time.Second) }, client.Error{Reason: "Cannot reach the lobby: it does not answer."}},
		{func(r *harness) { r.join(level1); r.cut("lobby") }, client.Error{Reason: "Lost the lobby: it closed the connection."}},
		{answer(level1, proto.Refusal{Reason: "It is full."}), client.Error{Reason: "It is full."}},
		{answer(level1, proto.NameTaken), client.Error{Reason: `The name "a" is taken in this lobby.`, Rename: true}},
		{answer(level1, proto.NotIntroduced), client.Error{Reason: `The lobby does not accept the name "a".`, Rename: true}},
		{answer(proto.NotIntroduced), client.Error{Reason: "This is a 2011 lobby: it has no rooms. Join it without one."}},
	} {
		t.Run(test.want.Reason, func(t *testing.T) {
			r := newHarness(t, client.Config{Join: proto.Join{Room: "attic"}})
			r.collect()
			test.cause(r)
			r.wantError(test.want)
			r.forget()
			r.wait(time.Minute)
			r.want()
			r.Retry(r.now, "z")
			r.hear("lobby", level1)
			r.want("dial lobby", askMore, "lobby: I WANTZ 2 PLAY @attic", intro+"5001, MAH NAYMZ z")
		})
	}
}

func TestABusyPortCanBeRetried(t *testing.T) {
	r := newHarness(t, client.Config{Port: pinned})
	r.listenErr = os.NewSyscallError("bind", errors.New("address already in use"))
	r.want("listen 1")
	r.wantError(client.Error{Reason: "Cannot listen on port 4242: address already in use. Choose another with --port."})
	r.listenErr = nil
	r.Retry(r.now, "a")
	r.want("listen 2", "dial lobby", askMore)
}

func TestATakenNameGetsANumberButNotForEver(t *testing.T) {
	r := newHarness(t, client.Config{AutoRename: true})
	r.hear("lobby", level1)
	r.forget()
	r.hear("lobby", proto.NameTaken)
	r.want(intro + "5001, MAH NAYMZ a2")
	r.hear("lobby", slices.Repeat([]proto.Message{proto.NameTaken}, 100)...)
	if err := r.View().Err; err == nil || !err.Rename {
		t.Errorf("after 100 taken names the err is %v", err)
	}
}

func TestALostLobbyIsDialledOnceMore(t *testing.T) {
	for seat, intent := range map[proto.Seat]string{waiting("a"): "PLAY", {Name: "a", Status: proto.Gone}: "WATCH"} {
		r := seated(t, client.Config{}, level1)
		r.hear("lobby", room("attic", seat))
		r.wait(6 * time.Second)
		r.want(ping, ping, ping, ping, ping, "close lobby", "dial lobby", askMore)
		r.hear("lobby", level1)
		r.want("lobby: I WANTZ 2 "+intent+" @attic", intro+"5001, MAH NAYMZ a")
		r.cut("lobby")
		r.wantError(client.Error{Reason: "Lost the lobby: it closed the connection."})
	}
}

func TestAGameOutlivesItsLobby(t *testing.T) {
	r := seated(t, client.Config{}, level1)
	r.start()
	r.forget()
	r.cut("lobby")
	r.want("close lobby")
	r.Game().Lose()
	r.forget()
	r.Game().Report(proto.Report{})
	r.Return(r.now)
	r.want("listen 2", "dial lobby", askMore)
}

func TestStartAtAsksOnceEnoughWait(t *testing.T) {
	r := seated(t, client.Config{}, level1)
	r.StartAt(2)
	r.hear("lobby", room("main", waiting("a")))
	r.want()
	r.hear("lobby", room("main", waiting("a"), waiting("b")), room("main", waiting("a"), waiting("b")))
	r.want(start)
}

func TestStartAtWaitsForTheNextVisitToA2011Lobby(t *testing.T) {
	r := seated(t, client.Config{Port: pinned}, proto.NotIntroduced)
	r.playAndLose()
	r.StartAt(len(roster))
	r.join(proto.NotIntroduced)
	r.hear("lobby", roster)
	r.want(start)
}

func TestBrowsingIgnoresLateNewsOfTheRoom(t *testing.T) {
	r := seated(t, client.Config{}, level1)
	r.Join(proto.Join{Intent: proto.Browse})
	r.hear("lobby", room("main", waiting("a")), proto.Rooms{{Name: "attic"}})
	if view := r.View(); !view.Browsing || len(view.Rooms) != 1 {
		t.Fatalf("the view is %+v", view)
	}
	r.Join(proto.Join{Intent: proto.Play, Room: "attic"})
	if r.hear("lobby", room("attic", waiting("a"))); r.View().Browsing {
		t.Error("the client still browses")
	}
}

func TestWatchersGetFiveBoardsASecondAnd2011StarboardsToo(t *testing.T) {
	const own = "lobby: LOOK AT TEH BORD OF a"
	r := seated(t, client.Config{}, level1)
	r.hear("lobby", room("main", waiting("a"), proto.Seat{Name: "b", Kind: proto.Classic2011}))
	r.wait(time.Second)
	r.start()
	r.forget()
	for range 90 {
		r.Game().Drop(r.now, proto.Board(""), 0)
		r.wait(10 * time.Millisecond)
	}
	r.want(own, own, own, own, own)
	r.hear("b", proto.Greeting{Name: "b"}, proto.Board("i........."))
	r.wait(100 * time.Millisecond)
	r.wantOf("lobby", ping, own, "lobby: LOOK AT TEH BORD OF b")
}

func TestBoardsGoToTheLobbyRarelyUntilSomebodyLooks(t *testing.T) {
	const own = "lobby: LOOK AT TEH BORD OF a"
	playing := proto.Seat{Name: "a", Kind: proto.Person, Status: proto.Playing}
	watched := room("main", playing)
	watched.Watchers = 1
	for _, onlooker := range []proto.Room{watched, room("main", playing, waiting("d"))} {
		r := seated(t, client.Config{}, level1)
		r.hear("lobby", room("main", playing, proto.Seat{Name: "e", Kind: proto.Bot, Status: proto.Waiting}))
		r.start()
		for range 70 {
			r.Game().Drop(r.now, proto.Board(""), 0)
			r.wait(100 * time.Millisecond)
			r.hear("lobby", proto.Pong)
		}
		if shown := slices.DeleteFunc(r.forget(), func(action string) bool { return action != own }); len(shown) != 1 {
			t.Errorf("%d boards went to nobody in 7 s, want 1", len(shown))
		}
		r.hear("lobby", onlooker)
		r.wantOf("lobby", own)
	}
}

func TestTheViewIsBounded(t *testing.T) {
	r := seated(t, client.Config{}, level1)
	for range 2000 {
		r.hear("lobby", proto.Chat{From: "b", Text: "hi"})
	}
	if view := r.View(); len(view.Chat) != 100 || view.ChatCount != 2000 {
		t.Errorf("the view holds %d of %d chat lines", len(view.Chat), view.ChatCount)
	}
}

func TestAClaimedNicknameReplacesOnlyASuggestion(t *testing.T) {
	for renumber, want := range map[bool]proto.Name{true: "Zed", false: "a"} {
		r := newHarness(t, client.Config{AutoRename: renumber})
		r.hear("lobby", proto.Nickname("Zed"), level1)
		if got := r.View().Name; got != want {
			t.Errorf("with AutoRename %v the name is %q", renumber, got)
		}
	}
}

func TestARelayedWinNeedsItsRelay(t *testing.T) {
	for want, lobby := range map[ring.Outcome]func(*harness){
		ring.Won:    func(r *harness) { r.hear("lobby", proto.Pong, proto.Pong) },
		ring.CutOff: func(r *harness) { r.cut("lobby") },
	} {
		r := seated(t, client.Config{Relayed: true}, level1)
		r.start()
		r.connect("caller", r.listeners[0])
		r.hear("caller", proto.Hello{Name: "c"})
		for _, link := range []string{"b", "c", "caller"} {
			r.cut(link)
		}
		if got := r.Game().Outcome(); got != ring.Playing {
			t.Fatalf("with no word from the lobby, the outcome is %v", got)
		}
		if lobby(r); r.Game().Outcome() != want {
			t.Errorf("the outcome is %v, want %v", r.Game().Outcome(), want)
		}
	}
}

func TestRequestsTakeTheFormOfTheLobbysLevel(t *testing.T) {
	for offer, want := range map[proto.Message][]string{
		proto.NotIntroduced: nil,
		level1:              {"lobby: I SAYZ /bot 4 2", "lobby: I SAYZ /kick b"},
		proto.Offer(7):      {"lobby: I CAN HAZ 2 BOTZ OF LEVEL 4?", "lobby: GO AWAI @b"},
	} {
		r := seated(t, client.Config{}, offer)
		r.Request(proto.AddBots{Level: 4, Count: 2})
		r.Request(proto.Kick{Name: "b"})
		r.want(want...)
	}
}

func TestAClientTellsItsLevelToALobbyThatCanReadIt(t *testing.T) {
	r := newHarness(t, client.Config{})
	r.forget()
	r.hear("lobby", proto.Offer(7))
	r.want("lobby: I HAZ LEVEL 2", "lobby: I WANTZ 2 PLAY @", intro+"5001, MAH NAYMZ a")
}

func TestTheLobbyCanEndAGame(t *testing.T) {
	for message, want := range map[proto.Message]ring.Outcome{
		proto.GiveUp: ring.Lost, proto.Stop: ring.Stopped, proto.Refusal{Reason: "b kicked you out."}: ring.Removed,
	} {
		r := seated(t, client.Config{Relayed: true}, proto.Offer(proto.CurrentLevel))
		r.start()
		r.call()
		r.forget()
		r.hear("lobby", message)
		r.wantOf("c", "c: "+handOver, "close c")
		if got := r.Game().Outcome(); got != want {
			t.Errorf("after %v the outcome is %v, want %v", message, got, want)
		}
	}
}
