package host

import (
	"context"
	"io"
	"math"
	"strconv"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/colorprofile"
	gossh "golang.org/x/crypto/ssh"

	"github.com/lolgrid/lolgrid/actors/lobby/record"
	"github.com/lolgrid/lolgrid/actors/network"
)

func TestVisitorIsHeardAndTheTerminalRestored(t *testing.T) {
	inBubble(t, unchanged, func(r *rig) {
		s := r.visit("").see("kitteh is a guest", "{80 24}", "background #")
		s.press("\x1b[1;2D\x1b")
		s.see("shift+left\nesc")
		s.press("q" + strings.Repeat("x", 1000))
		s.ends(0, handBack)
	})
}

func TestWindowIsClamped(t *testing.T) {
	inBubble(t, func(c *Config) { c.Limits.Width, c.Limits.Height = 70, 30 }, func(r *rig) {
		s := r.newScreen(r.login())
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

func TestColoursComeFromTheClient(t *testing.T) {
	t.Setenv("COLORTERM", "truecolor")
	inBubble(t, unchanged, func(r *rig) {
		for _, test := range []struct {
			term, name, value string
			want              colorprofile.Profile
		}{
			{"xterm", "COLORTERM", "", colorprofile.ANSI},
			{"xterm-256color", "COLORTERM", "", colorprofile.ANSI256},
			{"xterm", "COLORTERM", "truecolor", colorprofile.TrueColor},
			{"xterm-kitty", "NO_COLOR", "1", colorprofile.ASCII},
			{"dumb", "COLORTERM", "", colorprofile.ASCII},
		} {
			s := r.newScreen(r.login())
			must(0, s.Session.Setenv(test.name, test.value))
			must(0, s.RequestPty(test.term, 24, 80, nil))
			must(0, s.Shell())
			s.see(describe(tea.ColorProfileMsg{Profile: test.want}))
		}
	})
}

func TestOnlyTheGameIsServed(t *testing.T) {
	inBubble(t, unchanged, func(r *rig) {
		client := r.login()
		s := r.newScreen(client)
		r.wantError(s.RequestSubsystem("sftp"), "failed")
		r.wantError(s.Session.Setenv("TMUX", "1"), "failed")
		r.wantError(s.Session.Setenv("COLORTERM", strings.Repeat("x", maxRequest)), "failed")
		if must(s.SendRequest("auth-agent-req@openssh.com", true, nil)) {
			r.Error("agent forwarding was granted")
		}
		s.start("ls \x1b[2J").ends(1, `lolgrid: unknown command "ls \x1b[2J": type bots`)

		s = r.newScreen(client)
		must(0, s.Start("join attic"))
		s.ends(1, "needs a terminal; connect with: "+r.Invite().SSH+" join attic\n")
	})
}

func TestPanicCostsOneVisitor(t *testing.T) {
	inBubble(t, unchanged, func(r *rig) {
		bystander, s := r.visit(""), r.visit("")
		s.press("!")
		s.ends(1, errBrokenVisit.text)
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
	inBubble(t, unchanged, func(r *rig) {
		owner := newKey(1)
		r.visit("", owner).see("is an account")
		r.visit("", forger{victim: owner.PublicKey()}).see("is a guest")

		account := must(r.store.Login(context.Background(), gossh.FingerprintSHA256(owner.PublicKey())))
		must(0, r.store.Ban(context.Background(), record.Ban{Name: "troll", Account: account.ID()}))
		r.visit("", owner).ends(1, errBanned.text)
		_, err := r.login(owner).Dial("tcp", "lobby:4241")
		r.wantError(err, errBanned.text)

		must(0, r.store.Close())
		r.visit("", newKey(2)).see("is a guest", "cannot open your account")
	})
}

func TestAdminIsKnownByAVerifiedKey(t *testing.T) {
	admin := newKey(1)
	inBubble(t, func(c *Config) { c.Admins = []gossh.PublicKey{admin.PublicKey()} }, func(r *rig) {
		for name, key := range map[string]gossh.Signer{"admin": admin, "other": newKey(2), "forger": forger{victim: admin.PublicKey()}} {
			lobby := must(r.login(key).Dial("tcp", network.Lobby))
			must(io.WriteString(lobby, "HOHAI!! I IZ IN UR GAME, LISTENIN ON 1, MAH NAYMZ "+name+"\nI SAYZ /who\n"))
			if got := string(must(io.ReadAll(lobby))); strings.Contains(got, "Shown: ") != (name == "admin") {
				r.Errorf("%s was told %q", name, got)
			}
		}
	})
}

// stall fills a big window until the client's ssh window is full, then shows sevens.
func (r *rig) stall() (*gossh.Session, io.Reader) {
	session := must(r.login().NewSession())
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
	inBubble(t, unchanged, func(r *rig) {
		session, output := r.stall()
		time.AfterFunc(time.Second, func() { _ = session.Close() })
		got := string(must(io.ReadAll(output)))
		if strings.Contains(got, "5555") || !strings.Contains(got, "7777") {
			r.Error("want the frame of fives skipped, and the sevens shown")
		}
	})
}

func TestTerminalThatStopsReadingIsDropped(t *testing.T) {
	inBubble(t, unchanged, func(r *rig) {
		r.stall()
		r.wantVisitorsAfter(patience-time.Second, 1)
		r.wantVisitorsAfter(time.Second, 0)
	})
}

func (r *rig) wantVisitorsAfter(wait time.Duration, want int) {
	r.Helper()
	time.Sleep(wait)
	synctest.Wait()
	if got := r.passes.taken(); got != want {
		r.Errorf("%d visitors, want %d", got, want)
	}
}
