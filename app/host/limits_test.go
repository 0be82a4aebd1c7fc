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
)

// wantRefused checks that both ports say why they turn the rig's address away.
func (r *rig) wantRefused(why refusal) {
	r.Helper()
	_, err := r.handshake(r.call(r.Addresses().SSH))
	r.wantError(err, why.text)
	if got := string(must(io.ReadAll(r.call(r.Addresses().Lobby)))); got != "WUT PPL SAYZ lolgrid\t"+why.text+"\n" {
		r.Errorf("the lobby said %q", got)
	}
}

func (r *rig) wantClosedAfter(want time.Duration, wait func()) {
	r.Helper()
	began := time.Now()
	wait()
	if got := time.Since(began); got < want || got > want+patience {
		r.Errorf("closed after %v, want %v", got, want)
	}
}

func TestVisitorLimit(t *testing.T) {
	inBubble(t, func(c *Config) { c.Limits.Visitors = 1 }, func(r *rig) {
		first := r.visit("").see("kitteh")
		r.visit("").ends(1, errFull.text)
		_, err := r.login().Dial("tcp", network.Lobby)
		r.wantError(err, errFull.text)
		first.press("q")
		first.ends(0, "")
		r.visit("").see("kitteh")
	})
}

func TestConnectionLimits(t *testing.T) {
	inBubble(t, func(c *Config) { c.Limits.Connections, c.Limits.AddressConnections = 3, 2 }, func(r *rig) {
		first := r.login()
		r.login()
		r.wantRefused(errCrowded)
		_ = first.Close()
		synctest.Wait()
		r.login()

		r.from = r.memory.Join()
		r.login()
		r.wantRefused(errFull)
	})
}

func TestSessionsCountAgainstTheirAddress(t *testing.T) {
	inBubble(t, func(c *Config) { c.Limits.AddressConnections = 2 }, func(r *rig) {
		client := r.login()
		r.newScreen(client).start("").see("kitteh")
		r.newScreen(client).start("").see("kitteh")
		r.newScreen(client).start("").ends(1, errCrowded.text)
	})
}

func TestConnectionRateLimit(t *testing.T) {
	inBubble(t, func(c *Config) { c.Limits.ConnectionsPerMinute = 2 }, func(r *rig) {
		client := r.login()
		r.login()
		r.wantRefused(errHasty)
		must(client.NewSession())
		must(client.NewSession())
		_, err := client.NewSession()
		r.wantError(err, errHasty.text)
		time.Sleep(time.Minute)
		r.login()
	})
}

func TestAddressesThatCountAsOne(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		limits := DefaultLimits
		limits.AddressConnections = 1
		limiter := newLimiter(limits, nil)
		for _, test := range []struct {
			address  string
			admitted bool
		}{
			{"2001:db8::1", true}, {"2001:db8::ffff:2", false}, {"2001:db8:0:1::1", true},
			{"192.0.2.1", true}, {"192.0.2.1", false}, {"192.0.2.2", true},
			{"127.0.0.1", true}, {"127.0.0.1", true}, {"::1", true}, {"::1", true},
		} {
			release, why := limiter.admit(netip.MustParseAddr(test.address))
			if (release != nil) != test.admitted {
				t.Errorf("%s: admitted is not %v: %s", test.address, test.admitted, why)
			}
		}
		known := len(limiter.origins)
		for _, address := range []string{"192.0.2.3", "192.0.2.4"} {
			time.Sleep(2 * time.Minute)
			release, _ := limiter.admit(netip.MustParseAddr(address))
			release()
		}
		if len(limiter.origins) != known+1 {
			t.Errorf("%d addresses are remembered, want the %d connected and the latest", len(limiter.origins), known)
		}
	})
}

func TestChannelLimit(t *testing.T) {
	inBubble(t, func(c *Config) { c.Limits.Channels = 2 }, func(r *rig) {
		client := r.login()
		listener := must(client.Listen("tcp", "127.0.0.1:0"))
		must(client.NewSession())
		_, err := client.NewSession()
		r.wantError(err, errChannels.text)
		_, err = client.Listen("tcp", "127.0.0.1:0")
		r.wantError(err, "denied")
		must(0, listener.Close())
		must(client.NewSession())
	})
}

func TestHandshakeLimit(t *testing.T) {
	inBubble(t, unchanged, func(r *rig) {
		r.wantClosedAfter(DefaultLimits.Handshake, func() { must(io.ReadAll(r.call(r.Addresses().SSH))) })

		client := r.login()
		must(client.NewSession()) // and never started
		r.wantClosedAfter(DefaultLimits.Handshake, func() { _ = client.Wait() })
	})
}

func TestIdleLimit(t *testing.T) {
	const idle = 2 * time.Minute
	inBubble(t, func(c *Config) { c.Limits.Idle = idle }, func(r *rig) {
		s := r.visit("")
		r.wantVisitorsAfter(idle-time.Second, 1)
		s.press("x")
		r.wantVisitorsAfter(idle-time.Second, 1)
		s.press("e")
		r.wantVisitorsAfter(3*idle, 1)
		s.press("d")
		r.wantClosedAfter(idle, func() { s.ends(0, errIdle.text) })

		client := r.login()
		r.wantClosedAfter(idle, func() { _ = client.Wait() })

		client = r.login()
		lobby := must(client.Dial("tcp", network.Lobby))
		must(io.WriteString(lobby, "HOHAI!! I IZ IN UR GAME, LISTENIN ON 1, MAH NAYMZ tom\n"))
		for range 2 * idle / (4 * time.Second) {
			must(io.WriteString(lobby, "I CAN HAZ A PONG?\n"))
			r.wantVisitorsAfter(4*time.Second, 1)
		}
		r.wantVisitorsAfter(idle+2*patience, 0)
	})
}

func TestInputLimit(t *testing.T) {
	inBubble(t, func(c *Config) { c.Limits.InputPerMinute = 1000 }, func(r *rig) {
		s := r.visit("")
		s.press(strings.Repeat("x", 900) + "z")
		s.see("\nz").press(strings.Repeat("x", 200))
		s.ends(1, errFlood.text)

		s = r.visit("").see("kitteh")
		for range 1000/resizeCost + 1 {
			_ = s.WindowChange(24, 80)
		}
		s.ends(1, errFlood.text)
	})
}

func TestFloodOfRequestsIsReadSlowly(t *testing.T) {
	inBubble(t, unchanged, func(r *rig) {
		client, began := r.login(), time.Now()
		junk := make([]byte, 1<<10)
		for range 2 * (DefaultLimits.InputPerMinute + overhead) / len(junk) {
			if _, _, err := client.SendRequest("junk", true, junk); err != nil {
				r.Fatal(err)
			}
		}
		if took := time.Since(began); took < time.Minute {
			r.Errorf("two minutes' allowance was read in %v", took)
		}
	})
}

func TestWritingToStderrEndsTheConnection(t *testing.T) {
	inBubble(t, unchanged, func(r *rig) {
		client := r.login()
		channel, _, err := client.OpenChannel("session", nil)
		must(must(channel, err).Stderr().Write([]byte("junk")))
		r.wantClosedAfter(0, func() { _ = client.Wait() })
	})
}

// cable is a connection whose writes can be made to vanish.
type cable struct {
	net.Conn
	cut atomic.Bool
}

func (c *cable) Write(p []byte) (int, error) {
	if c.cut.Load() {
		return len(p), nil
	}
	return c.Conn.Write(p)
}

func TestVanishedClientIsNoticed(t *testing.T) {
	inBubble(t, unchanged, func(r *rig) {
		conn := &cable{Conn: r.call(r.Addresses().SSH)}
		r.newScreen(must(r.handshake(conn))).start("").press("e")
		r.wantVisitorsAfter(5*patience+time.Second, 1)
		conn.cut.Store(true)
		r.wantVisitorsAfter(2*patience, 0)
	})
}
