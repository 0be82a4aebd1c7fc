package host

import (
	"context"
	"io"
	"math"
	"net"
	"net/http"
	"net/netip"
	"os"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	gossh "golang.org/x/crypto/ssh"

	"github.com/lolgrid/lolgrid/app/store"
	"github.com/lolgrid/lolgrid/app/term"
)

func (h *testHost) wantPage(path string, status int, texts ...string) {
	h.Helper()
	client := http.Client{Transport: &http.Transport{
		DisableKeepAlives: true,
		DialContext:       func(ctx context.Context, _, address string) (net.Conn, error) { return h.from.Dial(ctx, address) },
	}}
	response, err := client.Do(must(http.NewRequestWithContext(h.Context(), http.MethodGet, "http://"+h.Addresses().Metrics.String()+path, nil)))
	if err != nil {
		h.Fatal(err)
	}
	defer response.Body.Close()
	page := string(must(io.ReadAll(response.Body)))
	for _, text := range texts {
		if response.StatusCode != status || !strings.Contains(page, text) {
			h.Errorf("%s: want %d and %q, got %d:\n%s", path, status, text, response.StatusCode, page)
		}
	}
}

func TestMetrics(t *testing.T) {
	config := testConfig(t)
	config.Limits.Visitors = 1
	h := onLoopback(t, config)
	h.visit("join attic").see("master")
	h.visit("").ends(1, errFull.text)
	h.wantPage("/healthz", http.StatusOK, "ok")
	h.wantPage("/metrics", http.StatusOK,
		"lolgrid_visitors 1", "lolgrid_players 1", "lolgrid_connections 2", `lolgrid_refusals_total{reason="full"} 1`, "go_goroutines")
}

func TestShutdownWaitsForGames(t *testing.T) {
	const grace = 3 * time.Minute
	inMemory(t, func(c *Config) { c.Grace = grace }, func(h *testHost) {
		browsing, quick, slow := h.visit(""), h.visit(""), h.visit("")
		quick.press("e")
		slow.press("e")
		synctest.Wait()
		go h.stop()

		browsing.ends(0, errClosing.text)
		h.visit("").ends(0, errClosing.text)
		h.wantPage("/healthz", http.StatusServiceUnavailable, errClosing.text)
		quick.see("shutting down").press("d")
		quick.ends(0, errClosing.text)
		h.wantClosedAfter(grace, func() { slow.ends(0, errClosing.text) })
	})
}

func TestAGameThatOutlastsTheGraceHasNoLoser(t *testing.T) {
	inMemoryWith(t, newAppModel, func(c *Config) { c.Grace = time.Second }, func(h *testHost) {
		first := h.visit("join den", newKey(1)).see("master")
		second := h.visit("join den", newKey(2)).see("den")
		first.press("/ready\r")
		second.press("/ready\r")
		time.Sleep(10 * time.Second)
		h.wantPage("/metrics", http.StatusOK, "lolgrid_games 1")
		h.stop()

		reopened := must(store.Options{}.Open(h.Context(), h.config.Data))
		defer reopened.Close()
		account := must(reopened.Login(h.Context(), gossh.FingerprintSHA256(newKey(1).PublicKey())))
		career := must(account.Career(h.Context()))
		h.want(career.Games == 0, "no game on the record", career)
	})
}

func TestPausedGameDoesNotHoldUpAShutdown(t *testing.T) {
	for _, pause := range []string{"before", "after"} {
		inMemoryWith(t, newAppModel, func(c *Config) { c.Grace = time.Hour }, func(h *testHost) {
			s := h.visit("marathon")
			time.Sleep(5 * time.Second) // the countdown
			start := time.Now()
			if pause == "before" {
				s.press("p")
				synctest.Wait()
			}
			go h.stop()
			if pause == "after" {
				s.see("shutting down").press("p")
			}
			s.ends(0, errClosing.text)
			if took := time.Since(start); took > time.Second {
				h.Errorf("with a pause %s the notice, the shutdown took %v", pause, took)
			}
		})
	}
}

func TestQuickPlayUsesTheHostsLobby(t *testing.T) {
	inMemoryWith(t, newAppModel, unchanged, func(h *testHost) {
		h.visit("").see("Quick play").press("\r")
		time.Sleep(5 * time.Second)
		h.wantPage("/metrics", http.StatusOK, "lolgrid_bots 3", "lolgrid_games 1")
	})
}

func TestStuckClientsDoNotHoldUpAShutdown(t *testing.T) {
	inMemory(t, unchanged, func(h *testHost) {
		h.stall()
		h.dial(h.Addresses().SSH)
		began := time.Now()
		h.stop()
		if time.Since(began) > term.RestoreTimeout+exitTimeout {
			h.Errorf("took %v", time.Since(began))
		}
	})
}

func TestHostKeyIsKept(t *testing.T) {
	config := testConfig(t)
	hostKey := func() string {
		h := onLoopback(t, config)
		defer h.stop()
		return gossh.FingerprintSHA256(h.ssh.HostSigners[0].PublicKey())
	}
	if first, second := hostKey(), hostKey(); first != second {
		t.Errorf("the key went from %s to %s", first, second)
	}
}

func TestStartSaysWhatIsWrong(t *testing.T) {
	h := onLoopback(t, testConfig(t))
	for want, change := range map[string]func(*Config){
		"both off":                       func(c *Config) { c.Lobby, c.SSH = "", "" },
		"idle time must be more":         func(c *Config) { c.Limits.Idle = 0 },
		"bots must be more":              func(c *Config) { c.Limits.Bots = 0 },
		"thinking cores must be more":    func(c *Config) { c.Limits.ThinkingCores = math.NaN() },
		"for ssh: ":                      func(c *Config) { c.SSH = h.Addresses().SSH.String() },
		"for the lobby: address 4241: m": func(c *Config) { c.Lobby = "4241" },
		"with no port":                   func(c *Config) { c.PublicHost = "192.0.2.1:22" },
		"cannot use the host key":        func(c *Config) { must(0, os.WriteFile(store.HostKeyPath(c.Data), []byte("junk"), 0o600)) },
	} {
		config := testConfig(t)
		change(&config)
		_, err := Start(config)
		h.wantError(err, want)
	}
}

func TestInvite(t *testing.T) {
	at := netip.MustParseAddrPort
	for _, test := range []struct {
		publicHost string
		addresses  Addresses
		want       Invite
	}{
		{"example.org", Addresses{Lobby: at("[::]:4241"), SSH: at("[::]:22")},
			Invite{"ssh -t example.org", "lolgrid join example.org", "lolgrid ssh example.org"}},
		{"2001:db8::1", Addresses{Lobby: at("[::]:5"), SSH: at("[::]:2222")},
			Invite{"ssh -t -p 2222 2001:db8::1", "lolgrid join [2001:db8::1]:5", "lolgrid ssh -p 2222 2001:db8::1"}},
		{"", Addresses{Lobby: at("192.0.2.1:4241")}, Invite{Join: "lolgrid join 192.0.2.1"}},
	} {
		if got := newInvite(test.publicHost, test.addresses); got != test.want {
			t.Errorf("got %q, want %q", got, test.want)
		}
	}
}

func TestLoopbackIsNeverThePublicAddress(t *testing.T) {
	for _, name := range []string{"localhost", "127.0.1.1", "[::1]", "0.0.0.0"} {
		if got := must(publicAddress(name)); got.IsValid() {
			t.Errorf("%s is announced as %v", name, got)
		}
	}
	if got := must(publicAddress("192.0.2.1")); got.String() != "192.0.2.1" {
		t.Errorf("got %v", got)
	}
}

func TestSecondHostOnAFolderOpensNoPort(t *testing.T) {
	config := testConfig(t)
	h := onLoopback(t, config)
	_, err := start(config, func(address string) (net.Listener, error) {
		t.Errorf("listened on %s", address)
		return nil, net.ErrClosed
	}, newFakeModel)
	h.wantError(err, "another")
}

func TestHealthFollowsTheStore(t *testing.T) {
	inMemory(t, unchanged, func(h *testHost) {
		h.wantPage("/healthz", http.StatusOK, "ok")
		must(0, h.store.Close())
		h.wantPage("/healthz", http.StatusServiceUnavailable, h.store.Ping(h.Context()).Error())
	})
}
