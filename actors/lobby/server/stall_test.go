package server

import (
	"context"
	"slices"
	"testing"
	"time"

	"github.com/lolgrid/lolgrid/actors/lobby"
	"github.com/lolgrid/lolgrid/actors/lobby/record"
	"github.com/lolgrid/lolgrid/engine/replay"
	"github.com/lolgrid/lolgrid/proto"
)

// stall blocks a host's lobby, while its links go on answering pings.
func (h *testHost) stall(length time.Duration) {
	answer := make(chan Census)
	h.actor.census <- answer
	time.Sleep(length)
	<-answer
	time.Sleep(100 * time.Millisecond)
}

// playDuel has two players send honest tracks while during runs. The room is on ann's host.
func playDuel(annAt, bobAt *testHost, during func()) (ann *client) {
	ann = annAt.visitAs("ann", lobby.Visitor{Account: 1, Tunnel: true}, play("den"))
	bob := bobAt.visitAs("bob", lobby.Visitor{Account: 2, Tunnel: true}, play("den"))
	ann.says(proto.SetMatch{FirstTo: 1})
	begin(ann, bob)
	time.Sleep(1500 * time.Millisecond) // for the first piece
	start := time.Now()
	ctx, done := context.WithCancel(context.Background())
	go func() {
		defer done()
		time.Sleep(2 * time.Second)
		during()
		time.Sleep(time.Second)
	}()
	for ctx.Err() == nil {
		time.Sleep(250 * time.Millisecond)
		line := proto.Track{Chunk: replay.NewChunk(time.Since(start), nil)}.Append(nil)
		_, _ = ann.Write(line)
		_, _ = bob.Write(line)
	}
	return ann
}

func TestASlowHostFailsNoneOfItsPlayers(t *testing.T) {
	for _, roomIsThere := range []bool{true, false} {
		withHosts(t, func(s *service, a, b, _ *testHost) {
			if roomIsThere {
				a = b
			}
			ann := playDuel(a, b, func() {
				for range 20 {
					b.stall(2 * time.Second)
				}
			})
			if out, failed := take[proto.Out](ann, nil); failed {
				s.t.Errorf("with the room on that host: %v, got %+v", roomIsThere, out)
			}
		})
	}
}

func TestAMessageThatWaitedForTheLobbyExcusesALateTrack(t *testing.T) {
	for waited, excused := range map[time.Duration]bool{staleAfter / 2: false, staleAfter: true} {
		withHosts(t, func(s *service, a, _, _ *testHost) {
			ann := a.visitAs("ann", lobby.Visitor{Account: 1, Tunnel: true}, play("den"))
			begin(ann, a.visitAs("bob", lobby.Visitor{Account: 2, Tunnel: true}, play("den")))
			time.Sleep(1500 * time.Millisecond) // for the first piece
			track := proto.Track{Chunk: replay.NewChunk(0, nil)}
			ann.says(track)
			time.Sleep(3 * time.Second)
			a.actor.events <- linkEvent{proto.Heard{Message: proto.Ping}, a.actor.now() - waited}
			time.Sleep(2 * time.Second)
			ann.says(track)
			if _, failed := take[proto.Out](ann, nil); failed == excused {
				s.t.Errorf("after a message had waited %v, the track failed: %v", waited, failed)
			}
		})
	}
}

func TestAGameThatAHostsFaultDecidesIsNotHeldAgainstItsPlayer(t *testing.T) {
	for name, fault := range map[string]func(*testHost){
		"stalled": func(h *testHost) { h.stall(12 * time.Second) },
		"cut off": func(h *testHost) {
			h.noOthers.Store(true)
			time.Sleep(5 * time.Second)
			h.noOthers.Store(false)
		},
	} {
		t.Run(name, func(t *testing.T) {
			withHosts(t, func(s *service, a, b, _ *testHost) {
				ann := playDuel(a, b, func() { fault(b) })
				ann.wasTold("ann wins.")
				if got := accounts(s.saved()[0]); !slices.Equal(got, []record.AccountID{0, 1}) {
					s.t.Errorf("the result has the accounts %v", got)
				}
				if view := ann.room(); view.Champion != "" || view.Seats[0].Score != 0 {
					s.t.Errorf("the match stands at %+v", view)
				}
			})
		})
	}
}
