package client_test

import (
	"slices"
	"testing"
	"time"

	"github.com/lolgrid/lolgrid/proto"
	"github.com/lolgrid/lolgrid/proto/client"
	"github.com/lolgrid/lolgrid/proto/ring"
)

const board = "MAH BORD LOOKZ LIEK DIS"

func TestRule8AFreezeInTheGameIsOutAndSilent(t *testing.T) {
	r := seated(t, client.Config{}, level1)
	r.start()
	r.call()
	r.forget()
	r.Frozen(r.now)
	r.want("close b", "close c", ping)
	r.call()
	r.want("close c")
	if outcome := r.Game().Outcome(); outcome != ring.Frozen {
		t.Errorf("the outcome is %v", outcome)
	}
}

func TestRule8AFreezeInTheLobby(t *testing.T) {
	for name, test := range map[string]struct {
		unanswered bool            // a ping from before the freeze
		after      []proto.Message // on waking, before the start
		want       ring.Outcome
	}{
		"counts":                          {want: ring.Frozen},
		"is cleared by a pong":            {after: []proto.Message{proto.Pong}, want: ring.Playing},
		"is not cleared by an older pong": {unanswered: true, after: []proto.Message{proto.Pong}, want: ring.Frozen},
		"is not cleared after START SOON": {after: []proto.Message{proto.StartSoon, proto.Pong}, want: ring.Frozen},
		"is nothing to a hosted game":     {after: []proto.Message{proto.Room{Name: "main", Hosted: true}}, want: ring.Playing},
	} {
		t.Run(name, func(t *testing.T) {
			r := seated(t, client.Config{}, level1)
			if test.unanswered {
				r.wait(time.Second)
			}
			r.Frozen(r.now)
			r.hear("lobby", test.after...)
			r.start()
			outcome, dialled := r.Game().Outcome(), slices.Contains(r.forget(), "dial b")
			if outcome != test.want || dialled != (test.want == ring.Playing) {
				t.Errorf("the outcome is %v, want %v; dialled: %t", outcome, test.want, dialled)
			}
		})
	}
}

func TestRule9ALoserForwardsUntilTheNextGame(t *testing.T) {
	r := seated(t, client.Config{}, level1)
	r.playAndLose()
	r.connect("c", r.listeners[0])
	r.hear("c", proto.Hello{Name: "c"})
	r.want("c: "+greeting, "c: "+handOver, "close c")
	r.connect("slow", r.listeners[0])
	r.start()
	r.want("unlisten 1", "close slow", "dial b", "b: HOHAI!!! I IZ a", "lobby: KTHXBYE")
}

func TestRule9EndsWhenAStartMayHaveBeenMissed(t *testing.T) {
	r := seated(t, client.Config{Port: pinned}, level1)
	r.playAndLose()
	r.wait(time.Second)
	r.cut("lobby")
	r.call()
	r.wantOf("c", "close c")
}

func TestRule10EachGameHasAFreshPortUnlessPinned(t *testing.T) {
	for port, want := range map[uint16][]string{
		0:      {"listen 2", "lobby: I IZ BAK, LISTENIN ON 5002"},
		pinned: {"lobby: I IZ BAK, LISTENIN ON 4242"},
	} {
		r := seated(t, client.Config{Port: port}, level1)
		r.start()
		r.Game().Lose()
		r.Game().Report(proto.Report{})
		r.forget()
		r.Return(r.now)
		r.want(want...)
	}
}

func TestRule10AnEarlyCallerIsParked(t *testing.T) {
	r := seated(t, client.Config{Port: pinned}, level1)
	r.playAndLose()
	r.call()
	r.hear("c", proto.Penalty(2))
	r.want(ping)
	r.hear("lobby", proto.StartSoon, proto.Pong)
	r.want()
	r.start()
	r.wantOf("c", "c: "+greeting, "c: "+board)
	if penalties := r.Game().TakePenalties(); !slices.Equal(penalties, []client.ReceivedPenalty{{Lines: 2, From: "c"}}) {
		t.Errorf("the penalties are %v", penalties)
	}
}

func TestRule10APongShowsThatTheCallerIsFromTheLastGame(t *testing.T) {
	r := seated(t, client.Config{Port: pinned}, level1)
	r.playAndLose()
	r.wait(time.Second)
	r.call()
	r.hear("lobby", proto.Pong)
	r.want(ping, ping)
	r.hear("lobby", proto.Pong)
	r.want("c: "+greeting, "c: "+handOver, "close c")
}

func TestRule10AParkedCallerWhoHasGoneStillCounts(t *testing.T) {
	r := seated(t, client.Config{}, level1)
	r.call()
	r.cut("c")
	r.start()
	r.cut("b")
	r.cut("c")
	if outcome := r.Game().Outcome(); outcome != ring.Won {
		t.Errorf("the outcome is %v", outcome)
	}
}

func TestStrangeCallersAreTurnedAway(t *testing.T) {
	r := seated(t, client.Config{}, level1)
	r.connect("rude", r.listeners[0])
	r.hear("rude", proto.Penalty(1))
	r.wantOf("rude", "close rude")

	r.call()
	r.hear("c", slices.Repeat([]proto.Message{proto.Penalty(1)}, 100)...)
	r.wantOf("c", "close c")

	r.connect("mute", r.listeners[0])
	r.wait(8 * time.Second)
	r.wantOf("mute", "close mute")
}

func TestAFloodOfCallersIsNoFloodOfPings(t *testing.T) {
	r := seated(t, client.Config{}, level1)
	for range 1000 {
		r.call()
	}
	count := map[string]int{}
	for _, action := range r.forget() {
		count[action]++
	}
	if count[ping] > proto.MaxSeats || count["close c"] != 1000-4*proto.MaxSeats {
		t.Errorf("the client did %v", count)
	}
}
