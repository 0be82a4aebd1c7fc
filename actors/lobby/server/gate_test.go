package server

import (
	"net/netip"
	"testing"

	"github.com/lolgrid/lolgrid/actors/lobby"
	"github.com/lolgrid/lolgrid/actors/network"
	"github.com/lolgrid/lolgrid/actors/relay"
	"github.com/lolgrid/lolgrid/proto"
)

func TestARingOfMemoryAndTCP(t *testing.T) {
	s := start(t, Config{})
	guest := hosted(t, s, lobby.Visitor{}, "guest").welcomed()
	old := overTCP(t, serve(t, s), "old").welcomed()
	guest.send(proto.Start)
	gate := next[proto.Neighbours](old.line).Starboard
	old.call(gate, guest)
	guest.call(next[proto.Neighbours](guest.line).Starboard, old)

	guest.send(proto.Report{}, proto.Return{Port: 1}, proto.Start)
	next[proto.Neighbours](guest.line)
	if _, err := old.network.Dial(t.Context(), gate.String()); err == nil {
		t.Error("the gate outlived its game")
	}
}

func TestAGateAdmitsOnlyItsCallers(t *testing.T) {
	s := start(t, Config{})
	guest := hosted(t, s, lobby.Visitor{}, "guest")
	listener, address := listen(t)
	s.openGate(listener, network.AddrPort(guest.door.Addr()), []netip.Addr{netip.MustParseAddr("192.0.2.7")})
	newLine(t, must(network.TCP{}.Dial(t.Context(), address)), proto.FromPeer).ends()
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
		t.Errorf("the gate is on port %d, want %d", got, port)
	}
}

func TestPortRangeAsText(t *testing.T) {
	for text, want := range map[string]string{
		"4242-4497": "4242-4497", "7": "7-7", "": "", "0-5": "", "9-8": "", "1-65536": "", "1-2-3": "",
	} {
		var ports relay.PortRange
		got := ""
		if ports.UnmarshalText([]byte(text)) == nil {
			got = string(must(ports.MarshalText()))
		}
		if got != want {
			t.Errorf("%q reads as %q, want %q", text, got, want)
		}
	}
}
