package host

import (
	"cmp"
	"context"
	"io"
	"net"
	"net/http"
	"net/netip"
	"testing"
	"testing/synctest"
	"time"

	"github.com/pires/go-proxyproto"

	"github.com/lolgrid/lolgrid/actors/network"
	"github.com/lolgrid/lolgrid/app/store/storetest"
)

// proxy is a network whose connections begin with a header that names a player.
type proxy struct {
	network.Network
	version byte
	player  string
}

func (p proxy) Dial(ctx context.Context, address string) (net.Conn, error) {
	conn := must(p.Network.Dial(ctx, address))
	tcp := func(address string) net.Addr { return net.TCPAddrFromAddrPort(netip.MustParseAddrPort(address)) }
	_, err := proxyproto.HeaderProxyFromAddrs(p.version, tcp(p.player+":50000"), tcp("192.0.2.80:22")).WriteTo(conn)
	return conn, err
}

func trusting(prefix string) func(*Config) {
	return func(c *Config) {
		c.TrustedProxies, c.Limits.AddressConnections = []netip.Prefix{netip.MustParsePrefix(prefix)}, 1
	}
}

func TestLimitsFollowThePlayerBehindAProxy(t *testing.T) {
	for _, version := range []byte{1, 2} {
		inMemory(t, trusting("0.0.0.0/0"), func(h *testHost) {
			balancer := h.from
			h.from = proxy{balancer, version, "198.51.100.1"}
			h.visit("").see("kitteh")
			h.wantRefused(errAddressConnections)
			h.from = proxy{balancer, version, "198.51.100.2"}
			h.visit("").see("kitteh")
		})
	}
}

func TestOnlyATrustedProxyIsBelieved(t *testing.T) {
	inMemory(t, trusting("203.0.113.0/24"), func(h *testHost) {
		h.visit("").see("kitteh")
		h.from = proxy{h.from, 1, "198.51.100.1"}
		h.wantRefused(errAddressConnections)
	})
}

func TestABadHeaderHoldsUpNobody(t *testing.T) {
	inMemory(t, trusting("0.0.0.0/0"), func(h *testHost) {
		var bad []net.Conn
		for _, opening := range []string{"", "PROX", "PROXY TCP4 nonsense\r\n", "SSH-2.0-direct\r\n"} {
			conn := h.dial(h.Addresses().SSH)
			must(io.WriteString(conn, opening))
			bad = append(bad, conn)
		}
		synctest.Wait()
		began := time.Now()
		h.from = proxy{h.from, 2, "198.51.100.1"}
		h.login()
		if waited := time.Since(began); waited > 0 {
			h.Errorf("a player waited for %v", waited)
		}
		h.wantClosedAfter(proxyHeaderTimeout, func() {
			for _, conn := range bad {
				if answer, _ := io.ReadAll(conn); len(answer) > 0 {
					h.Errorf("the host answered %q", answer)
				}
			}
		})
		h.dial(h.Addresses().Lobby) // a shutdown ends it
	})
}

// The lobby announces ring ports at a connection's local address, or at the ring host.
func TestRingPortsAreNotAnnouncedAtTheSharedAddress(t *testing.T) {
	for _, ringHost := range []string{"", "203.0.113.7"} {
		config := Config{PublicHost: "192.0.2.80", RingHost: ringHost, Limits: DefaultLimits}
		trusting("0.0.0.0/0")(&config)
		memory := network.NewMemory()
		node := memory.Join()
		listener := (&Host{config: config}).behindProxies(must(node.Listen(t.Context(), 0)), must(publicAddress(config.ringHost())))
		must(proxy{memory.Join(), 2, "198.51.100.1"}.Dial(t.Context(), listener.Addr().String()))
		got := network.AddrPort(must(listener.Accept()).LocalAddr()).Addr().String()
		if want := cmp.Or(ringHost, node.Addr().String()); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
		must(0, listener.Close())
	}
}

func TestPostgresOutageLeavesAHostHealthy(t *testing.T) {
	config := testConfig(t)
	config.Database = storetest.Postgres(t)
	h := onLoopback(t, config)
	must(0, h.store.Close())
	h.wantPage("/healthz", http.StatusOK, "ok")
}
