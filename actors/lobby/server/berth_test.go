package server

import (
	"errors"
	"io"
	"net"
	"strings"
	"testing"

	"github.com/lolgrid/lolgrid/actors/lobby"
	"github.com/lolgrid/lolgrid/actors/network"
	"github.com/lolgrid/lolgrid/proto"
)

func TestABerthReachesOnlyTheLobbyAndItsRing(t *testing.T) {
	s := start(t, Config{})
	lobbyAddress := serve(t, s)
	_, bystander := listen(t)
	a, b := hosted(t, s, lobby.Visitor{}, "a").welcomed(), hosted(t, s, lobby.Visitor{Tunnel: true}, "b").welcomed()
	other := hosted(t, s, lobby.Visitor{}, "other", proto.Join{Intent: proto.CreatePrivate}).welcomed()
	offLimits := func(addresses ...string) {
		t.Helper()
		for _, address := range append(addresses, lobbyAddress, bystander, other.door.Addr().String(), "") {
			if _, err := a.network.Dial(t.Context(), address); !errors.Is(err, errOffLimits) {
				t.Errorf("dialling %q: %v", address, err)
			}
		}
	}
	offLimits(b.door.Addr().String())

	a.send(proto.Start)
	starboard := next[proto.Neighbours](a.line).Starboard
	a.call(starboard, b)
	offLimits()

	b.send(proto.Report{}, proto.Join{Intent: proto.Browse})
	until(a.line, func(roster proto.Roster) bool { return len(roster) == 1 })
	a.send(proto.Report{}, proto.Return{Port: 1}, proto.Start)
	next[proto.Neighbours](a.line)
	offLimits(starboard.String())
}

func TestABerthHoldsOnlySoMuch(t *testing.T) {
	berth := admit(t, start(t, Config{}), lobby.Visitor{})
	for kind, open := range map[allowance]func() (io.Closer, error){
		doors:      func() (io.Closer, error) { return berth.Listen(t.Context(), 0) },
		lobbyLinks: func() (io.Closer, error) { return berth.Dial(t.Context(), network.Lobby) },
	} {
		var last io.Closer
		for range kind.most {
			last = must(open())
		}
		if _, err := open(); err == nil || !strings.Contains(err.Error(), kind.of) {
			t.Errorf("one too many %s: %v", kind.of, err)
		}
		_ = last.Close()
		must(open())
	}
}

func TestClosingABerthFreesItsPlayer(t *testing.T) {
	s := start(t, Config{})
	a, b := hosted(t, s, lobby.Visitor{}, "a").welcomed(), hosted(t, s, lobby.Visitor{}, "b").welcomed()
	berth, _ := a.network.(*Berth)
	berth.Close()
	until(b.line, func(room proto.Room) bool { return room.Master == "b" })
	if _, err := a.door.Accept(); !errors.Is(err, net.ErrClosed) {
		t.Errorf("its door: %v", err)
	}
	if _, err := berth.Dial(t.Context(), network.Lobby); !errors.Is(err, net.ErrClosed) {
		t.Errorf("dialling again: %v", err)
	}
}
