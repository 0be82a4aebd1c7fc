package host

import (
	"context"
	"io"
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
	"github.com/lolgrid/lolgrid/engine/replay"
)

func (r *rig) wantPage(path string, status int, texts ...string) {
	r.Helper()
	client := http.Client{Transport: &http.Transport{
		DisableKeepAlives: true,
		DialContext:       func(ctx context.Context, _, address string) (net.Conn, error) { return r.from.Dial(ctx, address) },
	}}
	response, err := client.Do(must(http.NewRequestWithContext(r.Context(), http.MethodGet, "http://"+r.Addresses().Metrics.String()+path, nil)))
	if err != nil {
		r.Fatal(err)
	}
	defer response.Body.Close()
	page := string(must(io.ReadAll(response.Body)))
	for _, text := range texts {
		if response.StatusCode != status || !strings.Contains(page, text) {
			r.Errorf("%s: want %d and %q, got %d:\n%s", path, status, text, response.StatusCode, page)
		}
	}
}

func TestMetrics(t *testing.T) {
	config := testConfig(t)
	config.Limits.Visitors = 1
	r := onLoopback(t, config)
	r.visit("join attic").see("master")
	r.visit("").ends(1, errFull.text)
	r.wantPage("/healthz", http.StatusOK, "ok")
	r.wantPage("/metrics", http.StatusOK,
		"lolgrid_visitors 1", "lolgrid_players 1", "lolgrid_connections 2", `lolgrid_refusals_total{reason="full"} 1`, "go_goroutines")
}

func TestShutdownWaitsForGames(t *testing.T) {
	const grace = 3 * time.Minute
	inBubble(t, func(c *Config) { c.Grace = grace }, func(r *rig) {
		browsing, quick, slow := r.visit(""), r.visit(""), r.visit("")
		quick.press("e")
		slow.press("e")
		synctest.Wait()
		go r.stop()

		browsing.ends(0, errClosing.text)
		r.visit("").ends(0, errClosing.text)
		r.wantPage("/healthz", http.StatusServiceUnavailable, errClosing.text)
		quick.see("shutting down").press("d")
		quick.ends(0, errClosing.text)
		r.wantClosedAfter(grace, func() { slow.ends(0, errClosing.text) })
	})
}

func TestShutdownOutlastsNobody(t *testing.T) {
	inBubble(t, unchanged, func(r *rig) {
		r.stall()
		r.call(r.Addresses().SSH)
		began := time.Now()
		if r.stop(); time.Since(began) > 2*farewellTime {
			r.Errorf("took %v", time.Since(began))
		}
	})
}

func TestHostKeyIsKept(t *testing.T) {
	config := testConfig(t)
	hostKey := func() string {
		r := onLoopback(t, config)
		defer r.stop()
		return gossh.FingerprintSHA256(r.wish.HostSigners[0].PublicKey())
	}
	if first, second := hostKey(), hostKey(); first != second {
		t.Errorf("the key went from %s to %s", first, second)
	}
}

func TestStartSaysWhatIsWrong(t *testing.T) {
	r := onLoopback(t, testConfig(t))
	for want, spoil := range map[string]func(*Config){
		"both off":                       func(c *Config) { c.Lobby, c.SSH = "", "" },
		"idle time must be more":         func(c *Config) { c.Limits.Idle = 0 },
		"bots must be more":              func(c *Config) { c.Limits.Bots = 0 },
		"for ssh: ":                      func(c *Config) { c.SSH = r.Addresses().SSH.String() },
		"for the lobby: address 4241: m": func(c *Config) { c.Lobby = "4241" },
		"with no port":                   func(c *Config) { c.PublicHost = "192.0.2.1:22" },
		"cannot use the host key":        func(c *Config) { must(0, os.WriteFile(store.HostKeyPath(c.Data), []byte("junk"), 0o600)) },
	} {
		config := testConfig(t)
		spoil(&config)
		_, err := Start(config)
		r.wantError(err, want)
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
			Invite{"ssh -t example.org", "lolgrid join example.org", "lolgrid join ssh://example.org"}},
		{"2001:db8::1", Addresses{Lobby: at("[::]:5"), SSH: at("[::]:2222")},
			Invite{"ssh -t -p 2222 2001:db8::1", "lolgrid join [2001:db8::1]:5", "lolgrid join ssh://[2001:db8::1]:2222"}},
		{"", Addresses{Lobby: at("192.0.2.1:4241")}, Invite{Join: "lolgrid join 192.0.2.1"}},
	} {
		if got := newInvite(test.publicHost, test.addresses); got != test.want {
			t.Errorf("got %q, want %q", got, test.want)
		}
	}
}

func TestAReplayThatIsNotSavedIsCounted(t *testing.T) {
	r := onLoopback(t, testConfig(t))
	account := must(r.store.Login(context.Background(), "key"))
	must(0, account.Delete(context.Background()))
	if _, err := (watchedProfile{account, r.Host}).Record(context.Background(), &replay.Replay{}); err == nil {
		t.Error("saved for an account that is gone")
	}
	r.wantPage("/metrics", http.StatusOK, "lolgrid_failed_replays_total 1")
}
