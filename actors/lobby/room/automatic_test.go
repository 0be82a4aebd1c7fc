package room

import (
	"testing"
	"time"

	"github.com/lolgrid/lolgrid/actors/lobby/record"
	"github.com/lolgrid/lolgrid/engine"
	"github.com/lolgrid/lolgrid/engine/replay"
	"github.com/lolgrid/lolgrid/proto"
)

// testRoom is a room with players called p1, p2 and so on.
type testRoom struct {
	*Room
	now     time.Duration
	results []record.Game
}

func newTestRoom(kind proto.RoomKind, players int) *testRoom {
	t := &testRoom{Room: New(Config{Kind: kind})}
	for id := 1; id <= players; id++ {
		name := proto.Name("p").Numbered(id)
		t.Join(0, Player{ID: PlayerID(id), Name: name, Account: record.AccountID(id), Kind: proto.Person, Level: 2, Connected: true, Endpoint: Endpoint{Hosted: true}}, false)
	}
	return t
}

// pass returns how many were dealt into a game that started in that time.
func (t *testRoom) pass(span time.Duration) (dealt int) {
	for end := t.now + span; ; t.now += time.Second {
		for _, effect := range t.Step(t.now, 1) {
			switch e := effect.(type) {
			case Started:
				dealt = len(e.Players)
			case Ended:
				t.results = append(t.results, e.Result)
			}
		}
		if t.now >= end {
			return dealt
		}
	}
}

// finish has the players go out in that order, and come back.
func (t *testRoom) finish(order ...PlayerID) {
	for lasted, id := range order {
		t.Handle(t.now, id, proto.Track{Chunk: replay.NewChunk(time.Duration(lasted)*time.Second, nil)})
		t.Handle(t.now, id, proto.Return{Port: 1})
	}
}

func TestARankedDuelIsForfeited(t *testing.T) {
	for name, leave := range map[string]func(*Room, time.Duration, PlayerID){"left": (*Room).Leave, "dropped": (*Room).Hold} {
		duel := newTestRoom(proto.RankedRoom, 2)
		if duel.pass(MatchCountdown) != 2 || duel.Summary().Mode != engine.Modern2 {
			t.Fatal("the duel does not start by itself, under modern rules")
		}
		duel.finish(1, 2)
		leave(duel.Room, duel.now, 2)
		if duel.pass(HoldTime-time.Second) != 0 || (duel.Export().Champion == "") != (name == "dropped") {
			t.Errorf("%s: only a held seat is waited for: %+v", name, duel.Export())
		}
		duel.pass(time.Second)
		if got := duel.Export().Champion; got != "p1" {
			t.Errorf("%s: the champion is %q", name, got)
		}
	}
}

func TestARankedDuelCanBePlayedAgain(t *testing.T) {
	duel := newTestRoom(proto.RankedRoom, 2)
	for range rankedFirstTo {
		duel.pass(MatchCountdown)
		duel.finish(1, 2)
	}
	duel.Handle(duel.now, 1, proto.Start)
	if duel.pass(time.Minute) != 0 || duel.Export().Champion != "p2" {
		t.Fatalf("the match is not over: %+v", duel.Export())
	}
	duel.Handle(duel.now, 2, proto.Start)
	if duel.pass(ReadyCountdown) != 2 || duel.Export().Champion != "" {
		t.Errorf("no new match: %+v", duel.Export())
	}
}

func TestNobodyCanStallPlayOnline(t *testing.T) {
	online := newTestRoom(proto.OnlineRoom, 3)
	online.pass(OnlineCountdown)
	online.Handle(online.now, 1, proto.Report{})
	online.finish(2, 3)
	if dealt := online.pass(OnlineCountdown); dealt != 2 {
		t.Errorf("%d are dealt in, want the 2 who came back", dealt)
	}
}
