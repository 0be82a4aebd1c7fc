//go:build unix

package local

import (
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"regexp"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/charmbracelet/x/vt"
	"github.com/creack/pty"

	"github.com/lolgrid/lolgrid/app"
	"github.com/lolgrid/lolgrid/app/profile"
	"github.com/lolgrid/lolgrid/app/term"
	"github.com/lolgrid/lolgrid/engine"
)

// TestMain makes the test binary play a sprint when the shell below runs it.
func TestMain(m *testing.M) {
	if os.Getenv("PLAY_SPRINT") == "" {
		os.Exit(m.Run())
	}
	ctx, stop := signal.NotifyContext(context.Background(), syscall.SIGTERM, syscall.SIGHUP)
	fmt.Printf("pid %d.\n", os.Getpid())
	err := Run(ctx, Config{Profile: profile.InMemory(), Open: app.Opening{Screen: app.Solo, Mode: engine.Sprint}})
	stop()
	fmt.Println("ended with", err)
	os.Exit(0)
}

// shell is a shell with job control, on a pty, in an emulated terminal.
type shell struct {
	t      *testing.T
	pty    *os.File
	screen *vt.Emulator
	output chan []byte
	seen   []byte // all the output so far
	pid    int    // of the game
}

// startSprint returns once the game is on the screen.
func startSprint(t *testing.T, locale string) *shell {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), "/bin/sh", "-i")
	cmd.Env = []string{"TERM=xterm-256color", "PS1=prompt> ", "LC_CTYPE=" + locale, "PLAY_SPRINT=1", "GAME=" + os.Args[0], "GORACE=atexit_sleep_ms=0"}
	file, err := pty.StartWithSize(cmd, &pty.Winsize{Cols: 80, Rows: 24})
	if err != nil {
		t.Fatal(err)
	}
	s := &shell{t: t, pty: file, screen: vt.NewEmulator(80, 24), output: make(chan []byte, 1024)}
	t.Cleanup(func() {
		_ = file.Close()
		_ = cmd.Wait()
		_ = s.screen.InputPipe().(io.Closer).Close()
	})
	go func() { _, _ = io.Copy(file, s.screen) }() // the terminal's answers
	go s.read()

	s.await("prompt>")
	s.press("\"$GAME\"\r")
	s.await("space drop")
	s.pid, _ = strconv.Atoi(string(regexp.MustCompile(`pid (\d+)`).FindSubmatch(s.seen)[1]))
	return s
}

func (s *shell) read() {
	defer close(s.output)
	for {
		buffer := make([]byte, 4096)
		n, err := s.pty.Read(buffer)
		if err != nil {
			return
		}
		s.output <- buffer[:n]
	}
}

// press sends keys the way of the terminal's answers, so that they never overtake one.
func (s *shell) press(keys string) { s.screen.SendText(keys) }

func (s *shell) await(text string) {
	s.t.Helper()
	s.awaitThat(strconv.Quote(text), func() bool { return strings.Contains(s.screen.String(), text) })
}

// awaitThat has a limit only so that a failure shows the screen.
func (s *shell) awaitThat(what string, done func() bool) {
	s.t.Helper()
	for limit := time.After(time.Minute); !done(); {
		select {
		case output, open := <-s.output:
			if !open {
				s.t.Fatalf("the shell ended without %s on\n%s", what, s.screen.String())
			}
			s.seen = append(s.seen, output...)
			_, _ = s.screen.Write(output)
		case <-limit:
			s.t.Fatalf("no %s on\n%s", what, s.screen.String())
		}
	}
}

// awaitShell checks that the terminal is as the shell had it: it shows the main
// screen, echoes, and takes Enter as the end of a line.
func (s *shell) awaitShell() {
	s.t.Helper()
	s.awaitThat("second prompt", func() bool { return !s.screen.IsAltScreen() && strings.Count(s.screen.String(), "prompt>") >= 2 })
	s.press("\r") // a game that ends at once leaves the terminal's answers unread
	s.press("echo $((6*7))-ok\r")
	s.await("$((6*7))-ok")
	s.await("42-ok")
}

func (s *shell) signal(sig syscall.Signal) {
	s.t.Helper()
	if err := syscall.Kill(s.pid, sig); err != nil {
		s.t.Fatal(err)
	}
}

func TestEveryEndRestoresTheTerminal(t *testing.T) {
	for name, end := range map[string]func(*shell){
		"the menu": func(s *shell) { s.press("\x1b"); s.await("Quick play"); s.press("q") },
		"Ctrl+C":   func(s *shell) { s.press("\x03") },
		"SIGTERM":  func(s *shell) { s.signal(syscall.SIGTERM) },
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := startSprint(t, "C.UTF-8")
			s.await("╭── hold")
			end(s)
			s.awaitShell()
			s.await("ended with <nil>")
		})
	}
}

func TestSuspendingPausesAndFgResumes(t *testing.T) {
	for name, suspend := range map[string]func(*shell){
		"Ctrl+Z":  func(s *shell) { s.press("\x1a") },
		"SIGTSTP": func(s *shell) { s.signal(syscall.SIGTSTP) },
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := startSprint(t, "C.UTF-8")
			suspend(s)
			s.awaitShell()
			s.press("fg\r")
			s.await("PAUSED")
			s.press("?")
			s.await("How to play")
			s.press("\x03")
			s.await("ended with <nil>")
		})
	}
}

func TestCtrlLDrawsAfresh(t *testing.T) {
	s := startSprint(t, "C.UTF-8")
	s.press("?")
	s.await("How to play")
	_, _ = s.screen.WriteString("\x1b[2J")
	s.press("\x0c")
	s.await("How to play")
}

func TestAnotherCharsetGetsASCII(t *testing.T) {
	startSprint(t, "de_DE.ISO-8859-1").await("+-- hold")
}

func TestAWideAnswerToTheProbeGetsASCII(t *testing.T) {
	s := startSprint(t, "C.UTF-8")
	s.awaitThat("probe", func() bool { return strings.Contains(string(s.seen), term.WidthProbe) })
	s.press("\x1b[2;3R")
	s.await("the ascii theme is used")
	s.await("+-- hold")
}
