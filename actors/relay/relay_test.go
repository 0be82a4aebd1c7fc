package relay

import (
	"io"
	"net"
	"net/netip"
	"strconv"
	"strings"
	"testing"

	"github.com/lolgrid/lolgrid/actors/lobby"
	"github.com/lolgrid/lolgrid/actors/network"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func admit(t *testing.T) (*Relay, *PlayerNetwork) {
	r := New(t.Context(), PortRange{}, nil)
	p := r.Admit(lobby.Visitor{})
	t.Cleanup(r.Wait)
	t.Cleanup(p.Close)
	return r, p
}

func TestAPlayerHoldsOnlySoMuch(t *testing.T) {
	r, p := admit(t)
	must(r.ListenLobby())
	for kind, open := range map[resource]func() (io.Closer, error){
		listeners:  func() (io.Closer, error) { return p.Listen(t.Context(), 0) },
		lobbyLinks: func() (io.Closer, error) { return p.Dial(t.Context(), network.Lobby) },
	} {
		var last io.Closer
		for range kind.most {
			last = must(open())
		}
		if _, err := open(); err == nil || !strings.Contains(err.Error(), kind.name) {
			t.Errorf("one too many %s: %v", kind.name, err)
		}
		_ = last.Close()
		must(open())
	}
}

func TestAPortAdmitsOnlyItsCallersUntilItsPlayerIsCut(t *testing.T) {
	r, p := admit(t)
	listener := must(p.Listen(t.Context(), 0))
	target := network.AddrPort(listener.Addr())
	call := func(caller string) net.Conn {
		request := lobby.OpenPorts{Game: "g", Targets: []netip.AddrPort{target}, Callers: []netip.Addr{netip.MustParseAddr(caller)}}
		conn := must(network.TCP{}.Dial(t.Context(), "127.0.0.1:"+strconv.Itoa(int(must(r.OpenPorts(request))[0]))))
		t.Cleanup(func() { _ = conn.Close() })
		return conn
	}
	ends := func(conn net.Conn) {
		t.Helper()
		if _, err := conn.Read(make([]byte, 1)); err == nil {
			t.Error("the connection is open")
		}
	}
	ends(call("192.0.2.7"))

	allowed := call("127.0.0.1")
	inner := must(listener.Accept())
	r.CutLinks(lobby.CutLinks{Game: "g", Player: target})
	ends(allowed)
	ends(inner)
	ends(call("127.0.0.1"))
}

func TestPortRangeAsText(t *testing.T) {
	for text, want := range map[string]string{
		"4242-4497": "4242-4497", "7": "7-7", "": "", "0-5": "", "9-8": "", "1-65536": "", "1-2-3": "",
	} {
		var ports PortRange
		got := ""
		if ports.UnmarshalText([]byte(text)) == nil {
			got = string(must(ports.MarshalText()))
		}
		if got != want {
			t.Errorf("%q reads as %q, want %q", text, got, want)
		}
	}
}
