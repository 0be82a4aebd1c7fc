package host

import (
	"net"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	gossh "golang.org/x/crypto/ssh"
)

// badLink is a client's connection that can be slow, or fall silent.
type badLink struct {
	net.Conn
	delay  time.Duration
	sent   chan struct{} // closed once the last delayed write is out
	silent atomic.Bool
}

func (l *badLink) Write(p []byte) (int, error) {
	if l.silent.Load() {
		return len(p), nil
	}
	if l.delay > 0 {
		packet, previous, sent := slices.Clone(p), l.sent, make(chan struct{})
		l.sent = sent
		time.AfterFunc(l.delay, func() {
			defer close(sent)
			if previous != nil {
				<-previous
			}
			_, _ = l.Conn.Write(packet)
		})
		return len(p), nil
	}
	return l.Conn.Write(p)
}

// visitOver starts a visit that has been given the key "x".
func (h *testHost) visitOver(command string, keys ...gossh.Signer) (*screen, *badLink) {
	link := &badLink{Conn: h.dial(h.Addresses().SSH)}
	s := h.newScreen(must(h.handshake(link, keys...))).start(command).see("kitteh is")
	s.press("x")
	return s.see("\nx"), link
}

func (s *screen) isFresh() bool {
	s.see("WindowSizeMsg")
	return !strings.Contains(s.text(), "\nx")
}

func TestTheSameKeyTakesOverADroppedVisit(t *testing.T) {
	oneVisitor := func(c *Config) { c.Limits.Visitors = 1 }
	inMemory(t, oneVisitor, func(h *testHost) {
		_, link := h.visitOver("sprint", newKey(1))
		for _, command := range []string{"sprint", ""} {
			must(0, link.Close())
			h.wantVisitorsAfter(detachedTime-time.Second, 1)
			link = &badLink{Conn: h.dial(h.Addresses().SSH)}
			h.newScreen(must(h.handshake(link, newKey(1)))).start(command).see("\nx", "app.Detached", "app.Attached")
		}
		must(0, link.Close())
		h.wantVisitorsAfter(detachedTime-time.Second, 1)
		h.wantVisitorsAfter(time.Second, 0)
	})
}

func TestASilentConnectionIsTakenOverAndALiveOneIsNot(t *testing.T) {
	inMemory(t, unchanged, func(h *testHost) {
		first, link := h.visitOver("", newKey(1))
		second := h.visit("", newKey(1))
		if !second.isFresh() {
			t.Fatal("a second window took over a live one")
		}
		first.press("y")
		first.see("\ny")

		link.silent.Store(true)
		start := time.Now()
		third := h.visit("", newKey(1)).see("\nx", "app.Attached")
		if took := time.Since(start); took != probeTimeout {
			t.Errorf("the takeover took %v", took)
		}
		third.press("q")
		third.ends(0, "")
		h.wantVisitorsAfter(0, 1)
	})
}

func TestOnlyADroppedAccountIsKept(t *testing.T) {
	inMemory(t, unchanged, func(h *testHost) {
		_, guest := h.visitOver("")
		must(0, guest.Close())
		quitter, _ := h.visitOver("", newKey(1))
		quitter.press("q")
		quitter.ends(0, "")
		h.wantVisitorsAfter(0, 0)

		_, link := h.visitOver("", newKey(1))
		must(0, link.Close())
		synctest.Wait()
		if !h.visit("", newKey(2)).isFresh() || !h.visit("sprint", newKey(1)).isFresh() {
			t.Error("another key, or another command, got the dropped visit")
		}
		h.wantVisitorsAfter(0, 2)
	})
}

func TestADetachedVisitHoldsUpNoShutdown(t *testing.T) {
	inMemory(t, func(c *Config) { c.Grace = time.Hour }, func(h *testHost) {
		s, link := h.visitOver("", newKey(1))
		s.press("e")
		s.see("\ne")
		must(0, link.Close())
		synctest.Wait()
		start := time.Now()
		h.stop()
		if took := time.Since(start); took > time.Second {
			t.Errorf("the shutdown took %v", took)
		}
	})
}

func TestTheBellRingsAndTheTitleIsRestored(t *testing.T) {
	inMemory(t, unchanged, func(h *testHost) {
		s := h.visit("").see("kitteh is")
		s.press("r")
		s.see("\nr").press("q")
		s.ends(0, "\x1b[23;2t")
		_, after, _ := strings.Cut(s.sent(), "\x1b[22;2t\x1b]2;hello")
		title, after, _ := strings.Cut(after, "\a")
		if strings.Contains(title, "\x1b") || !strings.HasPrefix(after, "\a") {
			t.Errorf("want a clean title and then a bell in %q", s.sent())
		}
	})
}

func TestAFarAwayAccountIsTippedOnce(t *testing.T) {
	inMemory(t, unchanged, func(h *testHost) {
		for _, wantTip := range []bool{true, false} {
			link := &badLink{Conn: h.dial(h.Addresses().SSH), delay: 150 * time.Millisecond}
			s := h.newScreen(must(h.handshake(link, newKey(1)))).start("").see("app.RoundTrip150000000")
			synctest.Wait()
			if strings.Contains(s.text(), "150 ms") != wantTip {
				t.Errorf("want a tip: %v, in:\n%s", wantTip, s.text())
			}
		}
	})
}

func TestAVisitThatMovesToANearLinkLosesItsOldRoundTrip(t *testing.T) {
	inMemory(t, unchanged, func(h *testHost) {
		far := &badLink{Conn: h.dial(h.Addresses().SSH), delay: 150 * time.Millisecond}
		h.newScreen(must(h.handshake(far, newKey(1)))).start("").see("app.RoundTrip150000000")
		must(0, far.Close())
		synctest.Wait()
		near := &badLink{Conn: h.dial(h.Addresses().SSH), delay: 100 * time.Microsecond}
		h.newScreen(must(h.handshake(near, newKey(1)))).start("").see("app.Attached", "app.RoundTrip0")
	})
}

func TestSpeedTip(t *testing.T) {
	const command, option = "ssh -t -p 2222 host", "ssh -o ObscureKeystrokeTiming=no -t -p 2222 host"
	for version, want := range map[string]bool{
		"OpenSSH_9.5": true, "OpenSSH_10.0p2 Debian-7": true, "OpenSSH_for_Windows_9.5": true,
		"OpenSSH_9.4p1": false, "OpenSSH_8.9": false, "PuTTY_Release_0.81": false,
	} {
		if tip := speedTip(command, "SSH-2.0-"+version, time.Millisecond); strings.HasSuffix(string(tip), option) != want || !want && tip != "" {
			t.Errorf("%s is told %q", version, tip)
		}
	}
	if tip := speedTip(command, "SSH-2.0-OpenSSH_9.9", noticeableRoundTrip); !strings.HasSuffix(string(tip), "lolgrid "+command) {
		t.Errorf("a player far away is told %q", tip)
	}
}
