package server

import (
	"bytes"
	"context"
	"log/slog"
	"net/netip"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/lolgrid/lolgrid/actors/headless"
	"github.com/lolgrid/lolgrid/actors/lobby"
	"github.com/lolgrid/lolgrid/actors/lobby/record"
	"github.com/lolgrid/lolgrid/actors/network"
	"github.com/lolgrid/lolgrid/app/store"
	"github.com/lolgrid/lolgrid/engine/replay"
	"github.com/lolgrid/lolgrid/proto"
)

func TestRealBotsPlayToAWinnerAndLeaveWithTheirMaster(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := start(t, Config{})
		a := hosted(t, s, lobby.Visitor{}, "a")
		a.send(proto.Say{Text: "/bot 5 1"}, proto.Say{Text: "/bot 1 1"}, proto.Start)
		next[proto.Neighbours](a.line)
		_ = a.listener.Close()
		a.send(proto.Ack, proto.Report{}, proto.Return{Port: 1})
		var room proto.Room
		for room.Playing = true; room.Playing; {
			time.Sleep(time.Second)
			a.send(proto.Ping)
			until(a.line, func(m proto.Message) bool {
				if latest, ok := m.(proto.Room); ok {
					room = latest
				}
				return m == proto.Pong
			})
		}
		if s := room.Seats; s[0].Place != 3 || s[1].Place+s[2].Place != 3 || s[1].Wins+s[2].Wins != 1 {
			t.Errorf("the game ended as %+v", s)
		}

		a.send(proto.Leave)
		synctest.Wait()
		if got := s.Census(); got != (Census{Finished: 1}) || len(s.actor.bots) != 0 {
			t.Errorf("left behind: %+v, %d bots", got, len(s.actor.bots))
		}
	})
}

func TestTheSilentAreDropped(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		began, a := time.Now(), hosted(t, start(t, Config{}), lobby.Visitor{}, "a")
		next[proto.Roster](a.line)
		a.ends()
		if waited := time.Since(began); waited != 6*time.Second {
			t.Errorf("dropped after %v", waited)
		}
	})
}

func TestABotsPanicEndsOnlyThatBot(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var log bytes.Buffer
		s := start(t, Config{Log: slog.New(slog.NewTextHandler(&log, nil))})
		s.actor.runBot = func(context.Context, network.Network, headless.Config) error { panic("hairball") }
		a := hosted(t, s, lobby.Visitor{}, "a", proto.Join{Intent: proto.CreatePrivate})
		code := next[proto.Room](a.line).Name
		a.send(proto.Say{Text: "whisper"}, proto.Say{Text: "/bot"}, proto.Start)
		next[proto.Neighbours](a.line)
		s.Close()
		if text := log.String(); !strings.Contains(text, "hairball") || strings.Contains(text, code) || strings.Contains(text, "whisper") {
			t.Errorf("the log should hold the panic, and no code or chat:\n%s", text)
		}
	})
}

func TestDrainThenClose(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := start(t, Config{})
		a := hosted(t, s, lobby.Visitor{}, "a")
		a.send(proto.Start)
		next[proto.Neighbours](a.line)

		ctx, cancel := context.WithTimeout(t.Context(), time.Second)
		defer cancel()
		go s.Drain(ctx)
		a.isTold("shutting down")
		if a.isTold("nobody lost it"); ctx.Err() == nil {
			t.Error("Drain did not wait for the game")
		}
		a.send(proto.Report{})
		s.Drain(t.Context())
		s.Close()
		a.isRefused("shutting down")
		if _, err := admit(t, s, lobby.Visitor{}).Dial(t.Context(), network.Lobby); err == nil {
			t.Error("a closed lobby answered")
		}
	})
}

func TestABlockedPortIsPointedToSSH(t *testing.T) {
	lobby := serve(t, start(t, Config{SSHPort: 2222}))
	listener, _ := listen(t)
	_ = listener.Close()
	join(t, network.TCP{}, listener, lobby, "a", proto.AskMore).isTold("lolgrid join ssh://127.0.0.1:2222")
}

func openStore(t *testing.T) *store.Store {
	db := must(store.Open(t.TempDir()))
	t.Cleanup(func() { _ = db.Close() })
	return db
}

func TestHostedGamesAreSaved(t *testing.T) {
	db := openStore(t)
	s, winner := start(t, Config{Store: db}), must(db.Login(t.Context(), "key a"))
	a := hosted(t, s, lobby.Visitor{Account: winner.ID()}, "a").welcomed()
	b := hosted(t, s, lobby.Visitor{Account: must(db.Login(t.Context(), "key b")).ID()}, "b").welcomed()
	play := func() {
		a.send(proto.Start)
		for lasted, p := range []scripted{b, a} {
			next[proto.Neighbours](p.line)
			p.send(proto.Track{Chunk: replay.NewChunk(time.Duration(lasted)*time.Second, nil)}, proto.Report{}, proto.Return{Port: 1})
		}
	}
	play()
	a.isTold("too short to raise your rating")
	if career := must(winner.Career(t.Context())); career.Games != 1 || career.Wins != 1 {
		t.Errorf("the winner's career is %+v", career)
	}

	_ = db.Close()
	play()
	b.isTold("could not save")
	if failed := s.Census().FailedSaves; failed != 1 {
		t.Errorf("%d failed saves, want 1", failed)
	}
}

func TestBansOutliveTheServer(t *testing.T) {
	db, troll := openStore(t), lobby.Visitor{Address: netip.MustParseAddr("2001:db8::7")}
	s := start(t, Config{Store: db})
	target, boss := hosted(t, s, troll, "troll").welcomed(), hosted(t, s, lobby.Visitor{Admin: true}, "boss")
	boss.send(proto.Say{Text: "/ban troll"})
	target.isRefused("banned")
	boss.isTold("is banned.")
	_, _ = target.Close(), boss.Close()
	s.Close()

	s, troll.Address = start(t, Config{Store: db}), troll.Address.Next()
	hosted(t, s, troll, "saint").isRefused("banned")
	boss = hosted(t, s, lobby.Visitor{Admin: true}, "boss")
	boss.send(proto.Say{Text: "/unban troll"})
	boss.isTold("is banned no more.")
	hosted(t, s, troll, "saint").welcomed()
}

// panickyStore panics when it is asked about the name "boom", and at any write.
type panickyStore struct{ record.Store }

func (panickyStore) Banned(record.AccountID, netip.Addr) bool { return false }

func (panickyStore) Owner(name proto.Name) record.AccountID {
	if name == "boom" {
		panic("boom")
	}
	return 0
}

func TestAPanicInTheLobbyOrItsStoreEndsNothingElse(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := start(t, Config{Store: panickyStore{}})
		boss := hosted(t, s, lobby.Visitor{Admin: true}, "boss").welcomed()
		hosted(t, s, lobby.Visitor{}, "boom").isRefused("fault of its own")
		hosted(t, s, lobby.Visitor{Account: 5}, "troll").welcomed()
		boss.send(proto.Say{Text: "/ban troll"})
		boss.isTold("the ban is not stored")
		hosted(t, s, lobby.Visitor{Account: 5}, "troll").isRefused("banned")
	})
}
