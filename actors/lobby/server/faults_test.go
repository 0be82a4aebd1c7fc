package server

import (
	"context"
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"github.com/lolgrid/lolgrid/actors/lobby"
	"github.com/lolgrid/lolgrid/actors/lobby/peer"
	"github.com/lolgrid/lolgrid/actors/lobby/record"
	"github.com/lolgrid/lolgrid/actors/lobby/room"
	"github.com/lolgrid/lolgrid/proto"
)

func (h *testHost) drain(grace time.Duration) <-chan struct{} {
	done := make(chan struct{})
	go func() {
		defer close(done)
		ctx, cancel := context.WithTimeout(context.Background(), grace)
		defer cancel()
		h.Drain(ctx)
		h.Close()
	}()
	return done
}

func TestADrainMovesARoomWithItsSettingsAndScores(t *testing.T) {
	withHosts(t, func(s *service, a, b, c *testHost) {
		ann := a.visit("ann", 1, proto.Join{Intent: proto.CreatePrivate})
		code := ann.room().Name
		bob, guest := b.visit("bob", 2, play(code)), a.visit("guest", 0, play(code))
		ann.says(proto.SetRules{Rules: "modern2"}, proto.SetMatch{FirstTo: 5}, proto.SetHandicap{Name: "guest", Percent: 20})
		begin(ann, bob, guest)
		stopped := a.drain(time.Minute)
		time.Sleep(3 * time.Second)
		if !bob.room().Playing {
			s.t.Fatal("the game did not go on")
		}
		finish(ann, bob, guest)
		before := bob.room()
		<-stopped
		ann.wasTold("Connect again")

		c.visit("ann", 1, atMenu)
		time.Sleep(room.AwaitTime / 2) // The match waits.
		b.visit("guest", 0, play(code))
		after := bob.sitsWith("ann", "bob", "guest")
		if after.Name != code || after.Playing || after.Rules != "modern2" || after.FirstTo != 5 || after.Master != "ann" || after.Seats[2].Handicap != 20 {
			s.t.Errorf("the room came back as %+v", after)
		}
		score := func(view proto.Room) (scores []int) {
			for _, seat := range view.Seats {
				scores = append(scores, seat.Score)
			}
			return scores
		}
		if !slices.Contains(score(before), 1) || !slices.Equal(score(before), score(after)) || len(s.saved()) != 1 {
			s.t.Errorf("the scores %v became %v, and %d games were saved", score(before), score(after), len(s.saved()))
		}
	})
}

func TestWhenGraceEndsTheGameIsVoidAndTheRoomStillMoves(t *testing.T) {
	withHosts(t, func(s *service, a, b, _ *testHost) {
		ann, bob := a.visit("ann", 1, play("den")), b.visit("bob", 2, play("den"))
		ann.says(proto.SetMatch{FirstTo: 5}, proto.AddBots{Level: 2, Count: 1})
		begin(ann, bob)
		<-a.drain(time.Second)
		bob.wasTold("void")
		if view := bob.sitsWith("bob", "bot:rex"); view.FirstTo != 5 || view.Playing || len(s.saved()) != 0 {
			s.t.Errorf("got %+v, and %d games were saved", view, len(s.saved()))
		}
	})
}

func TestADrainLetsAGameOnAnotherHostFinish(t *testing.T) {
	withHosts(t, func(s *service, a, b, c *testHost) {
		ann, bob := a.visit("ann", 1, play("den")), b.visit("bob", 2, play("den"))
		begin(ann, bob)
		stopped := b.drain(time.Minute)
		time.Sleep(3 * time.Second)
		finish(ann, bob)
		<-stopped
		bob.wasTold("It counted")
		bob.wasTold("Connect again")
		c.visit("bob", 2, atMenu).sitsWith("ann", "bob")
		if got := accounts(s.saved()[0]); !slices.Equal(got, []record.AccountID{1, 2}) {
			s.t.Errorf("the result has the accounts %v", got)
		}
	})
}

func TestARoomWhoseHostDiesIsBackWithin15Seconds(t *testing.T) {
	for _, first := range []proto.Join{play("den"), {Intent: proto.CreatePrivate}} {
		withHosts(t, func(s *service, a, b, c *testHost) {
			time.Sleep(record.LeaseTime)
			ann := a.visit("ann", 1, first)
			name := ann.room().Name
			bob, cat := b.visit("bob", 2, play(name)), c.visit("cat", 3, play(name))
			begin(ann, bob, cat)
			a.cutOff(true)
			time.Sleep(5 * time.Second)
			heard(bob, func(said proto.Phrase) bool { return said == proto.Stop })
			finish(bob, cat)
			time.Sleep(8 * time.Second)
			if view := cat.room(); view.Name != name || len(view.Seats) != 2 || view.Playing {
				s.t.Fatalf("got %+v", view)
			}
			if bob.pongs != bob.pings || len(s.saved()) != 0 {
				s.t.Errorf("%d pings had %d pongs, and %d games were saved", bob.pings, bob.pongs, len(s.saved()))
			}
		})
	}
}

func TestAPlayerWhoseHostDiesIsOutAndUnrated(t *testing.T) {
	withHosts(t, func(s *service, a, b, c *testHost) {
		ann, bob, cat := a.visit("ann", 1, play("den")), b.visit("bob", 2, play("den")), c.visit("cat", 3, play("den"))
		begin(ann, bob, cat)
		c.cutOff(true)
		time.Sleep(5 * time.Second)
		if view := ann.sitsWith("ann", "bob"); !view.Playing {
			s.t.Fatal("the others did not play on")
		}
		finish(ann, bob)
		if got := accounts(s.saved()[0]); !slices.Equal(got, []record.AccountID{0, 1, 2}) {
			s.t.Errorf("the result has the accounts %v", got)
		}
		b.visit("cat", 3, atMenu).sitsWith("ann", "bob", "cat")
	})
}

func TestAnOutageStopsJoinsAndStartsAndLosesNoResult(t *testing.T) {
	withHosts(t, func(s *service, a, b, c *testHost) {
		ann, bob, cat := a.visit("ann", 1, play("den")), b.visit("bob", 2, play("den")), c.visit("cat", 3, atMenu)
		s.setDatabase(false)
		time.Sleep(6 * time.Second)
		begin(ann, bob)
		time.Sleep(5 * time.Second)
		if bob.wasTold("cannot reach its database"); !bob.room().Playing {
			s.t.Fatal("the game did not go on")
		}
		finish(ann, bob)
		bob.wasTold("not saved yet")
		ann.says(proto.Start)
		ann.wasTold("The game cannot start")
		cat.says(play("den"))
		cat.wasTold("no room can be joined")

		// The room's own host is the last to see the database again.
		time.Sleep(time.Minute)
		c.noDatabase.Store(false)
		time.Sleep(3 * time.Second)
		cat.says(play("den"))
		time.Sleep(6 * time.Second)
		if view := cat.room(); view.Name != "" {
			s.t.Fatalf("the room was taken over: %+v", view)
		}
		s.setDatabase(true)
		time.Sleep(3 * time.Second)
		bob.wasTold("waited for the database is saved")
		cat.says(play("den"))
		begin(ann, bob, cat)
		if len(s.saved()) != 1 {
			s.t.Errorf("%d games were saved", len(s.saved()))
		}
	})
}

func TestAHostThatWasCutOffStartsNoGameInARoomThatItLost(t *testing.T) {
	withHosts(t, func(s *service, a, b, _ *testHost) {
		ann, kept := a.visit("ann", 1, proto.Join{Intent: proto.CreatePrivate}), a.visit("kit", 4, play("hall"))
		kept.says(proto.SetMatch{FirstTo: 7})
		code := ann.room().Name
		a.cutOff(true)
		time.Sleep(15 * time.Second)
		bob := b.visit("bob", 2, play(code))
		bob.sitsWith("bob")

		for tick := range 100 {
			a.cutOff(tick < 10)
			ann.says(proto.Start)
			time.Sleep(100 * time.Millisecond)
		}
		if _, started := take[proto.Neighbours](ann, nil); started {
			s.t.Error("a game started")
		}
		bob.sitsWith("bob", "ann")
		if view := kept.room(); view.FirstTo != 7 {
			s.t.Errorf("a room that nobody took is %+v", view)
		}
		begin(kept)
	})
}

func TestADrainDoesNotKeepARemotePlayerAtTheMenuWaiting(t *testing.T) {
	withHosts(t, func(s *service, a, _, _ *testHost) {
		ann, bob := a.visit("ann", 1, play("den")), a.visitAs("bob", lobby.Visitor{Tunnel: true}, atMenu)
		begin(ann)
		stopped := a.drain(time.Minute)
		time.Sleep(3 * time.Second)
		if _, refused := take[proto.Refusal](bob, nil); refused || !bob.isClosed() || ann.isClosed() {
			s.t.Errorf("bob: refused %v, closed %v; ann: closed %v", refused, bob.isClosed(), ann.isClosed())
		}
		<-stopped
	})
}

func TestARefusalDuringASearchLeavesNoStaleRoom(t *testing.T) {
	withHosts(t, func(s *service, a, b, _ *testHost) {
		a.visit("ann", 1, play("den"))
		bob := b.visit("bob", 2, play("den"))
		a.cutOff(true)
		time.Sleep(5 * time.Second)
		bob.says(play("no such name"))
		if view := bob.room(); view.Name != "" {
			s.t.Errorf("bob still sees %+v", view)
		}
	})
}

func TestALeaseAlsoRunsOutByTheWallClock(t *testing.T) {
	withHosts(t, func(_ *service, a, _, _ *testHost) {
		ann := a.visit("ann", 1, play("den"))
		a.noDatabase.Store(true)
		suspended := lobby.LeaseRenewed{Lease: record.Lease{Host: 1, Epoch: 1}, Until: time.Hour}
		a.actor.clusterEvents <- clusterEvent{ClusterEvent: suspended, until: time.Now().Add(-time.Minute)}
		synctest.Wait()
		ann.says(proto.Start)
		ann.wasTold("The game cannot start")
	})
}

func TestARankedDuelKeepsItsScoreOnAHostThatHasRunForLong(t *testing.T) {
	withHosts(t, func(s *service, a, b, _ *testHost) {
		time.Sleep(room.HoldTime)
		ann, bob := a.visit("ann", 1, atMenu), a.visit("bob", 2, atMenu)
		ann.says(proto.Challenge{Name: "bob"})
		bob.says(play(heard[proto.Invitation](bob, nil).Room))
		ann.says(play(heard[proto.Invitation](ann, nil).Room))
		time.Sleep(room.MatchCountdown)
		ann.says(proto.Ack)
		bob.says(proto.Ack)
		finish(ann, bob)
		<-a.drain(time.Minute)

		b.visit("ann", 1, atMenu)
		if view := b.visit("bob", 2, atMenu).sitsWith("bob", "ann"); view.Seats[1].Score != 1 || view.Champion != "" {
			s.t.Errorf("the duel came back as %+v", view)
		}
	})
}

func TestAPrivateRoomMovesWhileAThirdHostIsSilent(t *testing.T) {
	withHosts(t, func(s *service, a, b, c *testHost) {
		code := a.visit("ann", 1, proto.Join{Intent: proto.CreatePrivate}).room().Name
		c.noOthers.Store(true)
		time.Sleep(5 * time.Second)
		<-a.drain(time.Minute)
		if view := b.visit("ann", 1, atMenu).room(); view.Name != code {
			s.t.Errorf("ann came back to %q", view.Name)
		}
	})
}

// A host that wakes from a freeze tells its rooms of the lapsed lease in the step that ends a link.
func TestAMessageForALinkThatHasJustEndedIsDropped(t *testing.T) {
	a := &actor{log: newLogger(nil)}
	if !a.log.guard("effect", func() { a.carryOut(lobby.ToHost{Host: 2, Message: peer.Status{}}) }) {
		t.Error("it panicked")
	}
}

func TestAWatcherWaitsForARoomWhoseHostDiedToOpenAgain(t *testing.T) {
	withHosts(t, func(_ *service, a, b, c *testHost) {
		time.Sleep(record.LeaseTime)
		a.visit("ann", 1, play("den"))
		watcher := b.visit("bob", 2, proto.Join{Intent: proto.Watch, Room: "den"})
		a.cutOff(true)
		time.Sleep(15 * time.Second)
		c.visit("cat", 3, play("den"))
		time.Sleep(2 * time.Second)
		watcher.sitsWith("cat")
	})
}

func TestARoomWhoseHostDiesDuringAnOutageIsBackAfterIt(t *testing.T) {
	withHosts(t, func(s *service, a, b, c *testHost) {
		a.visit("ann", 1, play("den"))
		bob, cat := b.visit("bob", 2, play("den")), c.visit("cat", 3, play("den"))
		s.setDatabase(false)
		a.cutOff(true)
		time.Sleep(time.Minute)
		b.noDatabase.Store(false)
		c.noDatabase.Store(false)
		time.Sleep(2 * record.LeaseTime)
		for _, player := range []*client{bob, cat} {
			if view := player.room(); view.Name != "den" || len(view.Seats) != 2 {
				s.t.Errorf("got %+v", view)
			}
		}
	})
}
