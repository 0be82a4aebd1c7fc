package host

import (
	"io"
	"net"
	"testing"

	"github.com/charmbracelet/x/ansi"

	"github.com/lolgrid/lolgrid/actors/headless"
	"github.com/lolgrid/lolgrid/actors/network"
	"github.com/lolgrid/lolgrid/engine/bot"
	"github.com/lolgrid/lolgrid/proto"
)

func TestGameAgainstBots(t *testing.T) {
	t.Parallel()
	s := onLoopback(t, testConfig(t)).visit("", newKey(1)).see("Quick play")
	s.press("\r")
	s.pressUntil(" ", "U LOST TEH GAME")
	s.see("4th place").press("\x03")
	s.ends(0, ansi.EraseScreenBelow+ansi.ResetModeAltScreenSaveCursor)
}

func TestGameAgainstRemotePlayer(t *testing.T) {
	if ranInOwnProcess(t) {
		return
	}
	for _, way := range []string{"tcp", "tunnel"} {
		t.Run(way, func(t *testing.T) {
			t.Parallel()
			h := onLoopback(t, testConfig(t))
			s := h.visit("join attic").see("master")

			var result headless.Result
			through, lobby := network.Network(network.TCP{}), h.Addresses().Lobby.String()
			if way == "tunnel" {
				through, lobby = h.tunnel(), network.Lobby
			}
			left := make(chan error)
			go func() {
				left <- headless.Run(t.Context(), through, headless.Config{
					Lobby: lobby, Name: "tom", Room: "attic", Level: bot.MinLevel, Games: 1,
					Done: func(r headless.Result) { result = r },
				})
			}()
			s.see("tom").press("\r")
			s.pressUntil(" ", "U LOST TEH GAME")
			if err := <-left; err != nil || !result.Won {
				t.Errorf("the other player ended with %+v, %v", result, err)
			}
		})
	}
}

func TestTunnelIsNoProxy(t *testing.T) {
	if ranInOwnProcess(t) {
		return
	}
	h := onLoopback(t, testConfig(t))
	through := h.tunnel()
	_, err := through.Dial(t.Context(), h.Addresses().Lobby.String())
	h.wantError(err, "only the lobby and their own ring")

	// The host holds this port, so a real listen would fail.
	taken := h.Addresses().Lobby.Port()
	if got := network.AddrPort(must(through.Listen(t.Context(), taken)).Addr()).Port(); got != taken {
		t.Errorf("listening on %d, want %d", got, taken)
	}
}

func TestTunnelSaysOnlyLolspeakToARealPort(t *testing.T) {
	if ranInOwnProcess(t) {
		return
	}
	h := onLoopback(t, testConfig(t))
	service := must(new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0"))
	defer service.Close()
	through := h.tunnel()
	await := func(conn net.Conn, wanted func(proto.Message) bool) {
		for reader := proto.NewReader(conn, proto.FromLobby); !wanted(must(reader.Read())); {
		}
	}
	welcome := func(m proto.Message) bool { _, ok := m.(proto.Welcome); return ok }

	master := must(net.Dial("tcp", h.Addresses().Lobby.String()))
	defer master.Close()
	must(master.Write(proto.Intro{Port: network.AddrPort(service.Addr()).Port(), Name: "a"}.Append(nil)))
	await(master, welcome)
	lobby := must(through.Dial(t.Context(), network.Lobby))
	defer lobby.Close()
	must(lobby.Write(proto.Intro{Port: 1, Name: "b"}.Append(proto.AskMore.Append(nil))))
	await(lobby, func(m proto.Message) bool {
		if welcome(m) {
			must(master.Write(proto.Start.Append(nil)))
		}
		_, started := m.(proto.Neighbours)
		return started
	})

	dial := must(through.Dial(t.Context(), service.Addr().String()))
	defer dial.Close()
	must(io.WriteString(dial, "GET / HTTP/1.0\n\nHOHAI!!! I IZ b\n"))
	network.CloseWrite(dial)
	called := must(service.Accept())
	if got := string(must(io.ReadAll(called))); got != "HOHAI!!! I IZ b\n" {
		t.Errorf("the port got %q", got)
	}
	must(io.WriteString(called, "a secret\nKTHXBYE\n"))
	called.Close()
	if got := string(must(io.ReadAll(dial))); got != "KTHXBYE\n" {
		t.Errorf("the tunnel got %q", got)
	}
}
