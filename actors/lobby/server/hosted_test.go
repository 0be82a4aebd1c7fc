package server

import (
	"errors"
	"io"
	"net"
	"testing"
	"testing/synctest"
	"time"

	"github.com/lolgrid/lolgrid/actors/lobby"
	"github.com/lolgrid/lolgrid/actors/lobby/room"
	"github.com/lolgrid/lolgrid/actors/network"
	"github.com/lolgrid/lolgrid/actors/relay"
	"github.com/lolgrid/lolgrid/proto"
)

func TestAHostedPlayerReachesOnlyTheLobbyAndItsRing(t *testing.T) {
	s := start(t, Config{})
	lobbyAddress := serve(t, s)
	_, bystander := listen(t)
	a, b := hosted(t, s, lobby.Visitor{}, "a").welcomed(), hosted(t, s, lobby.Visitor{Tunnel: true}, "b").welcomed()
	other := hosted(t, s, lobby.Visitor{}, "other", proto.Join{Intent: proto.CreatePrivate}).welcomed()
	forbidden := func(addresses ...string) {
		t.Helper()
		for _, address := range append(addresses, lobbyAddress, bystander, other.listener.Addr().String(), "") {
			if _, err := a.network.Dial(t.Context(), address); !errors.Is(err, relay.ErrForbidden) {
				t.Errorf("dialling %q: %v", address, err)
			}
		}
	}
	forbidden(b.listener.Addr().String())

	a.send(proto.Start)
	starboard := next[proto.Neighbours](a.line).Starboard
	host := newLine(t, must(a.network.Dial(t.Context(), starboard.String())), proto.FromPeer)
	host.send(proto.Hello{Name: "anybody"})
	if got := next[proto.Greeting](host).Name; got != "b" {
		t.Errorf("the host greets as %q", got)
	}
	forbidden()

	b.send(proto.Report{}, proto.Join{Intent: proto.Browse})
	until(a.line, func(roster proto.Roster) bool { return len(roster) == 1 })
	a.send(proto.Report{}, proto.Return{Port: 1}, proto.Start)
	next[proto.Neighbours](a.line)
	forbidden(starboard.String())
}

func TestClosingANetworkFreesItsPlayer(t *testing.T) {
	s := start(t, Config{})
	a, b := hosted(t, s, lobby.Visitor{}, "a").welcomed(), hosted(t, s, lobby.Visitor{}, "b").welcomed()
	hostedNet, _ := a.network.(*relay.PlayerNetwork)
	hostedNet.Close()
	until(b.line, func(room proto.Room) bool { return room.Master == "b" })
	if _, err := a.listener.Accept(); !errors.Is(err, net.ErrClosed) {
		t.Errorf("its listener: %v", err)
	}
	if _, err := hostedNet.Dial(t.Context(), network.Lobby); !errors.Is(err, net.ErrClosed) {
		t.Errorf("dialling again: %v", err)
	}
}

func TestARingOfMemoryAndTCP(t *testing.T) {
	s := start(t, Config{})
	guest := hosted(t, s, lobby.Visitor{}, "guest").welcomed()
	old := overTCP(t, serve(t, s), "old").welcomed()
	guest.send(proto.Start)
	port := next[proto.Neighbours](old.line).Starboard
	old.call(port, guest)
	guest.call(next[proto.Neighbours](guest.line).Starboard, old)

	guest.send(proto.Report{}, proto.Return{Port: 1}, proto.Start)
	next[proto.Neighbours](guest.line)
	if _, err := old.network.Dial(t.Context(), port.String()); err == nil {
		t.Error("the port outlived its game")
	}
}

func TestRunningOutOfRingPorts(t *testing.T) {
	busy := must(network.TCP{}.Listen(t.Context(), 0))
	port := network.AddrPort(busy.Addr()).Port()
	s := start(t, Config{RingPorts: relay.PortRange{First: port, Last: port}})
	guest := hosted(t, s, lobby.Visitor{}, "guest").welcomed()
	old := overTCP(t, serve(t, s), "old").welcomed()
	guest.send(proto.Start)
	old.isTold("no ring port free")

	_ = busy.Close()
	guest.send(proto.Start)
	if got := next[proto.Neighbours](old.line).Starboard.Port(); got != port {
		t.Errorf("the port is on port %d, want %d", got, port)
	}
}

func TestAKickCutsTheRingLinks(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := start(t, Config{})
		boss, troll := hosted(t, s, lobby.Visitor{Admin: true}, "boss").welcomed(), hosted(t, s, lobby.Visitor{Tunnel: true}, "troll").welcomed()
		boss.send(proto.Start)
		toBoss := next[proto.Neighbours](troll.line).Starboard.String()
		troll.send(proto.Ack)
		links := []net.Conn{must(troll.network.Dial(t.Context(), toBoss)), must(troll.listener.Accept())}
		boss.send(proto.Kick{Name: "troll"})
		troll.isRefused("kicked")
		for _, link := range links {
			_, _ = io.Copy(io.Discard, link) // The bubble fails if this blocks.
		}
		if _, err := troll.network.Dial(t.Context(), toBoss); !errors.Is(err, relay.ErrForbidden) {
			t.Errorf("dialling again: %v", err)
		}
	})
}

func TestBotsPlayOnOnlyWhileThe2011PlayerDoes(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := start(t, Config{})
		on := admit(t, s, lobby.Visitor{Tunnel: true})
		old := join(t, on, must(on.Listen(t.Context(), 0)), network.Lobby, "old")
		old.send(proto.Say{Text: "/bot 1 3"}, proto.Start)
		starboard := next[proto.Neighbours](old.line).Starboard
		old.send(proto.Ack)
		in := newLine(t, must(old.listener.Accept()), proto.FromPeer)
		out := newLine(t, must(on.Dial(t.Context(), starboard.String())), proto.FromPeer)
		in.send(proto.Greeting{Name: "old"})
		out.send(proto.Hello{Name: "old"})
		for range 3 * room.UnlinkedTimeout / time.Second {
			time.Sleep(time.Second)
			in.send(proto.Ack)
			out.send(proto.Ack)
		}
		if got := s.Census(); got.Games != 1 {
			t.Errorf("while the player is in: %+v", got)
		}
		_, _ = in.Close(), out.Close()
		on.Close()
		time.Sleep(room.UnlinkedTimeout + 2*time.Second)
		if got := s.Census(); got != (Census{Finished: 1}) {
			t.Errorf("after they hung up: %+v", got)
		}
	})
}

func TestTheHostPassesOnWhatABotHasEarned(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := start(t, Config{})
		a := hosted(t, s, lobby.Visitor{}, "a").welcomed()
		a.send(proto.SetRules{Rules: "modern2"}, proto.AddBots{Level: 6, Count: 1}, proto.Start)
		next[proto.Neighbours](a.line)
		a.send(proto.Ack)
		larboard := newLine(t, must(a.listener.Accept()), proto.FromPeer)
		if got := next[proto.Hello](larboard).Name; got != "bot:rex" {
			t.Errorf("the host calls as %q", got)
		}
		for range 30 {
			time.Sleep(time.Second)
			a.send(proto.Ping)
			until(a.line, func(phrase proto.Phrase) bool { return phrase == proto.Pong })
		}
		if lines := next[proto.Penalty](larboard); lines < 1 {
			t.Errorf("a penalty of %d lines", lines)
		}
	})
}
