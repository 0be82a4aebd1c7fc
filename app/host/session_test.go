package host

import (
	"context"
	"crypto/ed25519"
	"crypto/sha256"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/colorprofile"
	"github.com/charmbracelet/x/ansi"
	gossh "golang.org/x/crypto/ssh"

	"github.com/lolgrid/lolgrid/actors/lobby/record"
	"github.com/lolgrid/lolgrid/actors/network"
	"github.com/lolgrid/lolgrid/app/term"
)

func TestKeysArriveAndTheTerminalRestored(t *testing.T) {
	inMemory(t, unchanged, func(h *testHost) {
		s := h.visit("").see("kitteh is a guest", "{80 24}", "BackgroundColorMsg#")
		s.press("\x1b[1;2D\x1b")
		s.see("shift+left\nesc")
		s.press("q" + strings.Repeat("x", 1000))
		s.ends(0, ansi.ResetModeAltScreenSaveCursor)
	})
}

func TestWindowIsClamped(t *testing.T) {
	inMemory(t, func(c *Config) { c.Limits.Width, c.Limits.Height = 70, 30 }, func(h *testHost) {
		s := h.newScreen(h.login())
		must(0, s.RequestPty("xterm", 10000, 10000, nil))
		for range 100 { // nobody waits for these yet
			must(0, s.WindowChange(20, math.MaxInt32))
		}
		must(0, s.Shell())
		s.see("{70 20}")
		must(0, s.WindowChange(0, 0))
		s.see("{70 24}")
		must(0, s.WindowChange(10000, 60))
		s.see("{60 30}")
	})
}

func TestWindowOfNoSize(t *testing.T) {
	inMemory(t, unchanged, func(h *testHost) {
		s := h.newScreen(h.login())
		must(0, s.RequestPty("xterm", 0, 0, gossh.TerminalModes{200: 1}))
		must(0, s.Shell())
		s.see("{80 24}")
	})
}

func TestColoursComeFromTheClient(t *testing.T) {
	t.Setenv("COLORTERM", "truecolor")
	inMemory(t, unchanged, func(h *testHost) {
		for _, test := range []struct {
			term, name, value string
			want              colorprofile.Profile
		}{
			{"xterm-256color", "COLORTERM", "", colorprofile.ANSI256},
			{"xterm", "COLORTERM", "truecolor", colorprofile.TrueColor},
			{"xterm-kitty", "NO_COLOR", "yes", colorprofile.ASCII},
		} {
			s := h.newScreen(h.login())
			must(0, s.Session.Setenv(test.name, test.value))
			must(0, s.RequestPty(test.term, 24, 80, nil))
			must(0, s.Shell())
			s.see(describe(tea.ColorProfileMsg{Profile: test.want}))
		}
	})
}

func TestOnlyTheGameIsServed(t *testing.T) {
	inMemory(t, unchanged, func(h *testHost) {
		client := h.login()
		s := h.newScreen(client)
		h.wantError(s.RequestSubsystem("sftp"), "failed")
		h.wantError(s.Session.Setenv("TMUX", "1"), "failed")
		h.wantError(s.Session.Setenv("COLORTERM", strings.Repeat("x", maxRequest)), "failed")
		for range maxVariables {
			must(0, s.Session.Setenv("LANG", "C"))
		}
		h.wantError(s.Session.Setenv("LANG", "C"), "failed")
		if must(s.SendRequest("auth-agent-req@openssh.com", true, nil)) {
			h.Error("agent forwarding was granted")
		}
		s.start("ls \x1b[2J").ends(1, `lolgrid: unknown command "ls \x1b[2J": type bots`)

		s = h.newScreen(client)
		must(0, s.Start("join attic"))
		s.ends(1, "needs a terminal; connect with: "+h.Invite().SSH+" join attic\n")
	})
}

func TestPanicCostsOneVisitor(t *testing.T) {
	inMemory(t, unchanged, func(h *testHost) {
		bystander, s := h.visit(""), h.visit("")
		s.press("!")
		s.ends(1, errPanic.text)
		bystander.press("z")
		bystander.see("\nz")
	})
}

// forger offers somebody's public key, and then cannot sign with it.
type forger struct {
	gossh.Signer
	victim gossh.PublicKey
}

func (f forger) PublicKey() gossh.PublicKey { return f.victim }

func (forger) Sign(io.Reader, []byte) (*gossh.Signature, error) { return nil, io.EOF }

func TestIdentity(t *testing.T) {
	inMemory(t, unchanged, func(h *testHost) {
		owner := newKey(1)
		h.visit("", owner).see("is an account")
		h.visit("", forger{victim: owner.PublicKey()}).see("is a guest")

		account := must(h.store.Login(context.Background(), gossh.FingerprintSHA256(owner.PublicKey())))
		must(0, h.store.Ban(context.Background(), record.Ban{Name: "troll", Account: account.ID()}))
		h.visit("", owner).ends(1, errBanned.text)
		_, err := h.newRemote(owner).connect()
		h.wantError(err, errBanned.text)

		must(0, h.store.Close())
		h.visit("", newKey(2)).see("is a guest", "cannot open your account")
	})
}

func TestAdminIsKnownByAVerifiedKey(t *testing.T) {
	admin := newKey(1)
	inMemory(t, func(c *Config) { c.Admins = []gossh.PublicKey{admin.PublicKey()} }, func(h *testHost) {
		for name, key := range map[string]gossh.Signer{"admin": admin, "other": newKey(2), "forger": forger{victim: admin.PublicKey()}} {
			lobby := must(h.tunnel(key).Dial(h.Context(), network.Lobby))
			must(io.WriteString(lobby, "HOHAI!! I IZ IN UR GAME, LISTENIN ON 1, MAH NAYMZ "+name+"\nI SAYZ /who\n"))
			if got := string(must(io.ReadAll(lobby))); strings.Contains(got, "Shown: ") != (name == "admin") {
				h.Errorf("%s was told %q", name, got)
			}
		}
	})
}

// touchlessKey signs as a FIDO key does when nobody has touched it (OpenSSH's PROTOCOL.u2f).
type touchlessKey struct{ private ed25519.PrivateKey }

func (k touchlessKey) PublicKey() gossh.PublicKey {
	return must(gossh.ParsePublicKey(gossh.Marshal(struct {
		Type        string
		Key         []byte
		Application string
	}{gossh.KeyAlgoSKED25519, k.private.Public().(ed25519.PublicKey), "ssh:"})))
}

func (k touchlessKey) Sign(_ io.Reader, data []byte) (*gossh.Signature, error) {
	application, digest, flagsAndCounter := sha256.Sum256([]byte("ssh:")), sha256.Sum256(data), make([]byte, 5)
	blob := ed25519.Sign(k.private, slices.Concat(application[:], flagsAndCounter, digest[:]))
	return &gossh.Signature{Format: gossh.KeyAlgoSKED25519, Blob: blob, Rest: flagsAndCounter}, nil
}

func TestFIDOKeyNeedsNoTouch(t *testing.T) {
	inMemory(t, unchanged, func(h *testHost) {
		h.visit("", touchlessKey{ed25519.NewKeyFromSeed(make([]byte, ed25519.SeedSize))}).see("is an account")
	})
}

// stall fills a big window until the client's ssh window is full, then shows sevens.
func (h *testHost) stall() (*gossh.Session, io.Reader) {
	session := must(h.login().NewSession())
	keys, output := must(session.StdinPipe()), must(session.StdoutPipe())
	must(0, session.RequestPty("xterm", 150, 400, nil))
	must(0, session.Shell())
	for i := range 45 {
		must(io.WriteString(keys, strconv.Itoa(i%2)))
		synctest.Wait()
	}
	must(io.WriteString(keys, "5"))
	synctest.Wait()
	must(io.WriteString(keys, "7"))
	synctest.Wait()
	return session, output
}

func TestSlowTerminalSkipsToTheLatestFrame(t *testing.T) {
	inMemory(t, unchanged, func(h *testHost) {
		session, output := h.stall()
		time.AfterFunc(time.Second, func() { _ = session.Close() })
		got := string(must(io.ReadAll(output)))
		if strings.Contains(got, "5555") || !strings.Contains(got, "7777") {
			h.Error("want the frame of fives skipped, and the sevens shown")
		}
	})
}

func TestTerminalThatStopsReadingIsDropped(t *testing.T) {
	inMemory(t, unchanged, func(h *testHost) {
		h.stall()
		h.wantVisitorsAfter(term.WriteTimeout-time.Second, 1)
		h.wantVisitorsAfter(time.Second, 0)
	})
}

func (h *testHost) wantVisitorsAfter(wait time.Duration, want int) {
	h.Helper()
	time.Sleep(wait)
	synctest.Wait()
	if got := h.visitorSlots.taken(); got != want {
		h.Errorf("%d visitors, want %d", got, want)
	}
}
