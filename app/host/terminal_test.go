package host

import (
	"context"
	"io"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"
	"unicode"

	"github.com/charmbracelet/x/ansi"
)

func TestCommandsRun(t *testing.T) {
	inMemory(t, unchanged, func(h *testHost) {
		s := h.visit("").see("BackgroundColorMsg")
		s.press("c")
		s.see("first\nboth\nboth\nlast")
	})
}

func TestKittyFlagsFollowTheScreen(t *testing.T) {
	inMemory(t, unchanged, func(h *testHost) {
		s := h.visit("")
		for _, step := range []struct {
			keys string
			want []string
		}{{"x", nil}, {"e", []string{"3"}}, {"\f", []string{"3"}}, {"d", nil}} {
			s.press(step.keys)
			synctest.Wait()
			if got := kittyStack(s.sent()); !slices.Equal(got, step.want) {
				h.Errorf("after %q the flags are %q, want %q", step.keys, got, step.want)
			}
		}
	})
}

func TestOnlyAGameAsksForKittyFlags(t *testing.T) {
	inMemoryWith(t, newAppModel, unchanged, func(h *testHost) {
		menu, game := h.visit("").see("Quick play"), h.visit("sprint")
		synctest.Wait()
		if len(kittyStack(menu.sent())) != 0 || len(kittyStack(game.sent())) != 1 {
			h.Errorf("the menu has the flags %q, and a game %q", kittyStack(menu.sent()), kittyStack(game.sent()))
		}
	})
}

func TestEveryEndOfAGameRestoresTheTerminal(t *testing.T) {
	for name, end := range map[string]func(*testHost, *screen){
		"quit":     func(_ *testHost, s *screen) { s.press("q"); s.ends(0, "") },
		"panic":    func(_ *testHost, s *screen) { s.press("!"); s.ends(1, errPanic.text) },
		"flood":    func(_ *testHost, s *screen) { s.press(strings.Repeat("x", 2000)); s.ends(1, errInputRate.text) },
		"shutdown": func(h *testHost, s *screen) { must(0, h.Shutdown(context.Background())); s.ends(0, errClosing.text) },
	} {
		t.Run(name, func(t *testing.T) {
			inMemory(t, func(c *Config) { c.Limits.InputPerMinute = 1000 }, func(h *testHost) {
				s := h.visit("")
				s.press("e")
				synctest.Wait()
				end(h, s)
			})
		})
	}
}

// Reports and key releases that arrive after a session has closed would go to the shell.
func TestSessionStaysOpenUntilTheTerminalHasAnswered(t *testing.T) {
	inMemory(t, unchanged, func(h *testHost) {
		session := must(h.login().NewSession())
		keys := must(session.StdinPipe())
		must(0, session.RequestPty("xterm", 24, 80, nil))
		must(0, session.Shell())
		must(keys.Write([]byte("q")))
		h.wantVisitorsAfter(500*time.Millisecond, 1)
		must(keys.Write([]byte("\x1b[113;1:3u\x1b[?62c")))
		h.wantVisitorsAfter(0, 0)
	})
}

func TestCtrlLRepairsTheScreen(t *testing.T) {
	for _, key := range []string{"\f", "\x1b[108;69u", "\x1b[1076::108;5u"} {
		inMemory(t, unchanged, func(h *testHost) {
			s := h.visit("")
			synctest.Wait()
			must(s.Write([]byte(ansi.ResetModeAltScreenSaveCursor + ansi.ShowCursor + "\x1b[2;3r\x1b(0junk\n\n\n")))
			s.press(key)
			synctest.Wait()
			if text := s.text(); !strings.HasPrefix(text, "kitteh is a guest") || !s.emulator.IsAltScreen() || !s.emulator.CursorHidden() {
				h.Errorf("after %q:\n%s", key, text)
			}
		})
	}
}

func TestEachFrameIsOneSynchronizedUpdate(t *testing.T) {
	inMemory(t, unchanged, func(h *testHost) {
		session := must(h.login().NewSession())
		keys, output := must(session.StdinPipe()), must(session.StdoutPipe())
		must(0, session.RequestPty("xterm", 50, 200, nil))
		must(0, session.Shell())
		for _, key := range []string{"", "1", "2"} {
			must(keys.Write([]byte(key)))
			synctest.Wait()
			buffer := make([]byte, 1<<16)
			frame := string(buffer[:must(output.Read(buffer))])
			if strings.LastIndex(frame, ansi.SetModeSynchronizedOutput) != 0 || !strings.HasSuffix(frame, ansi.ResetModeSynchronizedOutput) {
				h.Errorf("after %q came %.200q", key, frame)
			}
		}
	})
}

func TestAnotherCharsetGetsOnlyASCII(t *testing.T) {
	inMemory(t, unchanged, func(h *testHost) {
		client := h.login()
		game, mistake := h.newScreen(client), h.newScreen(client)
		for _, s := range []*screen{game, mistake} {
			must(0, s.Session.Setenv("LANG", "de_DE.ISO-8859-1"))
		}
		game.start("").see("ascii true").press("é猫")
		game.see("\ne\n??")
		mistake.start("café").ends(1, `"cafe"`)
		wantOnlyASCII(h, game.sent()+mistake.sent())
	})
}

func TestWideAmbiguousCharactersAreDetected(t *testing.T) {
	for drawnAs, want := range map[string]bool{"─": false, "一": true} {
		inMemory(t, unchanged, func(h *testHost) {
			s := h.newScreen(h.login())
			s.Stdout = replacingWriter{s, strings.NewReplacer("─", drawnAs)}
			s.start("")
			synctest.Wait()
			if got := strings.Contains(s.text(), "app.WideAmbiguous"); got != want {
				h.Errorf("with the probe drawn as %s:\n%s", drawnAs, s.text())
			}
		})
	}
}

type replacingWriter struct {
	screen   *screen
	replacer *strings.Replacer
}

func (w replacingWriter) Write(p []byte) (int, error) {
	_, err := w.replacer.WriteString(w.screen, string(p))
	return len(p), err
}

func TestOtherPeoplesTextBecomesASCII(t *testing.T) {
	inMemoryWith(t, newAppModel, unchanged, func(h *testHost) {
		s := h.newScreen(h.login())
		must(0, s.Session.Setenv("LC_ALL", "ru_RU.KOI8-R"))
		s.start("join main").see("kitteh")
		must(io.WriteString(h.dial(h.Addresses().Lobby), "HOHAI!! I IZ IN UR GAME, LISTENIN ON 1, MAH NAYMZ zoë\nI SAYZ olé 猫\n"))
		s.see("zoe", "ole ??")
		wantOnlyASCII(h, s.sent())
	})
}

func wantOnlyASCII(t testing.TB, sent string) {
	t.Helper()
	if strings.ContainsFunc(sent, func(r rune) bool { return r > unicode.MaxASCII }) {
		t.Errorf("sent %q", sent)
	}
}
