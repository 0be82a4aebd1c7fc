package host

import (
	"io"
	"net"
	"net/netip"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/lolgrid/lolgrid/actors/network"
	"github.com/lolgrid/lolgrid/actors/network/tunnel"
)

// wantRefused checks that both ports say why they turn the client's address away.
func (h *testHost) wantRefused(reason *closeReason) {
	h.Helper()
	_, err := h.handshake(h.dial(h.Addresses().SSH))
	h.wantError(err, reason.text)
	if got := string(must(io.ReadAll(h.dial(h.Addresses().Lobby)))); got != "WUT PPL SAYZ lolgrid\t"+reason.text+"\n" {
		h.Errorf("the lobby said %q", got)
	}
}

func (h *testHost) wantClosedAfter(want time.Duration, wait func()) {
	h.Helper()
	began := time.Now()
	wait()
	if got := time.Since(began); got < want || got > want+keepAliveInterval {
		h.Errorf("closed after %v, want %v", got, want)
	}
}

func TestVisitorLimit(t *testing.T) {
	inMemory(t, func(c *Config) { c.Limits.Visitors = 1 }, func(h *testHost) {
		first := h.visit("").see("kitteh")
		h.visit("").ends(1, errFull.text)
		_, err := h.newRemote().connect()
		h.wantError(err, errFull.text)
		first.press("q")
		first.ends(0, "")
		h.visit("").see("kitteh")
	})
}

func TestConnectionLimits(t *testing.T) {
	inMemory(t, func(c *Config) { c.Limits.Connections, c.Limits.AddressConnections = 3, 2 }, func(h *testHost) {
		first := h.login()
		h.login()
		h.wantRefused(errAddressConnections)
		_ = first.Close()
		synctest.Wait()
		h.login()

		h.from = h.memory.Join()
		h.login()
		h.wantRefused(errFull)
	})
}

func TestSessionsCountAgainstTheirAddress(t *testing.T) {
	inMemory(t, func(c *Config) { c.Limits.AddressConnections = 2 }, func(h *testHost) {
		client := h.login()
		h.newScreen(client).start("").see("kitteh")
		h.newScreen(client).start("").see("kitteh")
		h.newScreen(client).start("").ends(1, errAddressConnections.text)
	})
}

func TestConnectionRateLimit(t *testing.T) {
	inMemory(t, func(c *Config) { c.Limits.ConnectionsPerMinute = 2 }, func(h *testHost) {
		client := h.login()
		h.login()
		h.wantRefused(errConnectionRate)
		must(client.NewSession())
		must(client.NewSession())
		_, err := client.NewSession()
		h.wantError(err, errConnectionRate.text)
		time.Sleep(time.Minute)
		h.login()
	})
}

func TestAddressesThatCountAsOne(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		limits := DefaultLimits
		limits.AddressConnections = 1
		limiter := newLimiter(limits)
		for _, test := range []struct {
			address  string
			admitted bool
		}{
			{"2001:db8::1", true}, {"2001:db8::ffff:2", false}, {"2001:db8:0:1::1", true},
			{"192.0.2.1", true}, {"192.0.2.1", false}, {"192.0.2.2", true},
			{"127.0.0.1", true}, {"127.0.0.1", true}, {"::1", true}, {"::1", true},
		} {
			_, reason := limiter.acquire(netip.MustParseAddr(test.address))
			if (reason == nil) != test.admitted {
				t.Errorf("%s: admitted is not %v: %v", test.address, test.admitted, reason)
			}
		}
		known := len(limiter.addresses)
		for _, address := range []string{"192.0.2.3", "192.0.2.4"} {
			time.Sleep(2 * time.Minute)
			allowance, _ := limiter.acquire(netip.MustParseAddr(address))
			limiter.release(allowance)
		}
		if len(limiter.addresses) != known+1 {
			t.Errorf("%d addresses are remembered, want the %d connected and the latest", len(limiter.addresses), known)
		}
	})
}

func TestChannelLimit(t *testing.T) {
	inMemory(t, func(c *Config) { c.Limits.Channels = 2 }, func(h *testHost) {
		client := h.login()
		must(client.NewSession())
		must(client.NewSession())
		_, err := client.NewSession()
		h.wantError(err, errChannels.text)

		through := h.tunnel()
		synctest.Wait() // the stream of its welcome counts until both ends have closed it
		must(through.Listen(h.Context(), 0))
		must(through.Listen(h.Context(), 0))
		_, err = through.Listen(h.Context(), 0)
		h.wantError(err, tunnel.ErrLost.Error())
	})
}

func TestHandshakeLimit(t *testing.T) {
	inMemory(t, unchanged, func(h *testHost) {
		h.wantClosedAfter(DefaultLimits.Handshake, func() { must(io.ReadAll(h.dial(h.Addresses().SSH))) })

		client := h.login()
		must(client.NewSession()) // and never started
		h.wantClosedAfter(DefaultLimits.Handshake, func() { _ = client.Wait() })
	})
}

func TestIdleLimit(t *testing.T) {
	const idle = 2 * time.Minute
	inMemory(t, func(c *Config) { c.Limits.Idle = idle }, func(h *testHost) {
		s := h.visit("")
		h.wantVisitorsAfter(idle-time.Second, 1)
		s.press("x")
		h.wantVisitorsAfter(idle-time.Second, 1)
		s.press("e")
		h.wantVisitorsAfter(3*idle, 1)
		s.press("d")
		h.wantClosedAfter(idle, func() { s.ends(0, errIdle.text) })

		client := h.login()
		h.wantClosedAfter(idle, func() { _ = client.Wait() })

		through := h.tunnel()
		lobby := must(through.Dial(h.Context(), network.Lobby))
		must(io.WriteString(lobby, "HOHAI!! I IZ IN UR GAME, LISTENIN ON 1, MAH NAYMZ tom\n"))
		for range 2 * idle / (4 * time.Second) {
			must(io.WriteString(lobby, "I CAN HAZ A PONG?\n"))
			h.wantVisitorsAfter(4*time.Second, 1)
		}
		h.wantVisitorsAfter(idle+2*keepAliveInterval, 0)
		h.wantError(through.Close(), errIdle.text)
	})
}

func TestInputLimit(t *testing.T) {
	inMemory(t, func(c *Config) { c.Limits.InputPerMinute = 1000 }, func(h *testHost) {
		s := h.visit("")
		s.press(strings.Repeat("x", 900) + "z")
		s.see("\nz").press(strings.Repeat("x", 200))
		s.ends(1, errInputRate.text)
	})
}

func TestFloodOfRequestsIsReadSlowly(t *testing.T) {
	inMemory(t, unchanged, func(h *testHost) {
		client, began := h.login(), time.Now()
		junk := make([]byte, 1<<10)
		for range 2 * (DefaultLimits.InputPerMinute + connectionOverhead) / len(junk) {
			if _, _, err := client.SendRequest("junk", true, junk); err != nil {
				h.Fatal(err)
			}
		}
		if took := time.Since(began); took < time.Minute {
			h.Errorf("two minutes' allowance was read in %v", took)
		}
	})
}

func TestWritingToStderrEndsTheConnection(t *testing.T) {
	inMemory(t, unchanged, func(h *testHost) {
		client := h.login()
		channel, _, err := client.OpenChannel("session", nil)
		must(must(channel, err).Stderr().Write([]byte("junk")))
		h.wantClosedAfter(0, func() { _ = client.Wait() })
	})
}

// lossyConn is a connection whose writes can be made to vanish.
type lossyConn struct {
	net.Conn
	cut atomic.Bool
}

func (c *lossyConn) Write(p []byte) (int, error) {
	if c.cut.Load() {
		return len(p), nil
	}
	return c.Conn.Write(p)
}

func TestVanishedClientIsNoticed(t *testing.T) {
	inMemory(t, unchanged, func(h *testHost) {
		conn := &lossyConn{Conn: h.dial(h.Addresses().SSH)}
		h.newScreen(must(h.handshake(conn))).start("").press("e")
		h.wantVisitorsAfter(5*keepAliveInterval+time.Second, 1)
		conn.cut.Store(true)
		h.wantVisitorsAfter(2*keepAliveInterval, 0)
	})
}
