package host

import (
	"bytes"
	"context"
	"crypto/ed25519"
	"errors"
	"image/color"
	"io"
	"net"
	"os"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/colorprofile"
	"github.com/charmbracelet/x/vt"
	"go.uber.org/goleak"
	gossh "golang.org/x/crypto/ssh"

	"github.com/lolgrid/lolgrid/actors/network"
	"github.com/lolgrid/lolgrid/app"
	"github.com/lolgrid/lolgrid/app/canvas"
)

// hang is only how long a failing test takes to say so.
const hang = 30 * time.Second

// A tunnel must find no key and no known host of whoever runs the tests.
func TestMain(m *testing.M) {
	home := must(os.MkdirTemp("", "lolgrid-home"))
	for name, value := range map[string]string{"HOME": home, "USERPROFILE": home, "SSH_AUTH_SOCK": ""} {
		must(0, os.Setenv(name, value))
	}
	goleak.VerifyTestMain(m, goleak.Cleanup(func(status int) {
		_ = os.RemoveAll(home)
		os.Exit(status)
	}))
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func newKey(seed byte) gossh.Signer {
	return must(gossh.NewSignerFromKey(ed25519.NewKeyFromSeed(bytes.Repeat([]byte{seed}, ed25519.SeedSize))))
}

// rig is a host, and the network that its clients come from.
type rig struct {
	testing.TB
	*Host
	memory *network.Memory
	from   network.Network
}

func testConfig(t testing.TB) Config {
	const anyPort = "127.0.0.1:0"
	return Config{Lobby: anyPort, SSH: anyPort, Metrics: anyPort, Data: t.TempDir(), Limits: DefaultLimits}
}

// onLoopback runs the real client on real sockets.
func onLoopback(t testing.TB, config Config) *rig {
	r := &rig{TB: t, Host: must(Start(config)), from: network.TCP{}}
	t.Cleanup(r.stop)
	return r
}

// inBubble runs a parrot for each visitor, in memory and on a virtual clock.
func inBubble(t *testing.T, adjust func(*Config), test func(*rig)) {
	t.Helper()
	synctest.Test(t, func(t *testing.T) {
		config, memory := testConfig(t), network.NewMemory()
		adjust(&config)
		node := memory.Join()
		listen := func(string) (net.Listener, error) { return node.Listen(t.Context(), 0) }
		r := &rig{t, must(start(config, listen, newParrot)), memory, memory.Join()}
		t.Cleanup(r.stop)
		test(r)
	})
}

func unchanged(*Config) {}

func (r *rig) stop() { must(0, r.Shutdown(context.Background())) }

func (r *rig) call(address interface{ String() string }) net.Conn {
	conn := must(r.from.Dial(r.Context(), address.String()))
	r.Cleanup(func() { _ = conn.Close() })
	return conn
}

func (r *rig) handshake(conn net.Conn, keys ...gossh.Signer) (*gossh.Client, error) {
	secured, channels, requests, err := gossh.NewClientConn(conn, "", &gossh.ClientConfig{
		User: "kitteh", HostKeyCallback: gossh.FixedHostKey(r.wish.HostSigners[0].PublicKey()),
		Auth: []gossh.AuthMethod{gossh.PublicKeys(keys...), gossh.KeyboardInteractive(
			func(string, string, []string, []bool) ([]string, error) {
				return nil, errors.New("a guest was asked a question")
			},
		)},
	})
	if err != nil {
		return nil, err
	}
	return gossh.NewClient(secured, channels, requests), nil
}

func (r *rig) login(keys ...gossh.Signer) *gossh.Client {
	return must(r.handshake(r.call(r.Addresses().SSH), keys...))
}

func (r *rig) wantError(err error, want string) {
	r.Helper()
	if err == nil || !strings.Contains(err.Error(), want) {
		r.Errorf("got the error %v, want %q", err, want)
	}
}

// screen is a visitor's emulated terminal.
type screen struct {
	testing.TB
	*gossh.Session
	keys    io.Writer
	changed chan struct{}

	mu       sync.Mutex
	emulator *vt.Emulator
	output   bytes.Buffer
}

func (r *rig) newScreen(client *gossh.Client) *screen {
	s := &screen{TB: r.TB, Session: must(client.NewSession()), changed: make(chan struct{}, 1), emulator: vt.NewEmulator(80, 24)}
	s.keys, s.Stdout, s.Stderr = must(s.StdinPipe()), s, s
	go func() { // the terminal answers queries, even once nobody listens
		_, _ = io.Copy(s.keys, s.emulator)
		_, _ = io.Copy(io.Discard, s.emulator)
	}()
	r.Cleanup(func() { _ = s.emulator.InputPipe().(io.Closer).Close() })
	return s
}

// visit is ssh -t, with a command or none.
func (r *rig) visit(command string, keys ...gossh.Signer) *screen {
	return r.newScreen(r.login(keys...)).start(command)
}

func (s *screen) start(command string) *screen {
	must(0, s.RequestPty("xterm-256color", 24, 80, nil))
	if command == "" {
		must(0, s.Shell())
	} else {
		must(0, s.Start(command))
	}
	return s
}

func (s *screen) Write(p []byte) (int, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	select {
	case s.changed <- struct{}{}:
	default:
	}
	s.output.Write(p)
	return s.emulator.Write(p)
}

func (s *screen) text() string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.emulator.String()
}

func (s *screen) press(keys string) { _, _ = io.WriteString(s.keys, keys) }

func (s *screen) see(texts ...string) *screen {
	s.Helper()
	for _, text := range texts {
		s.pressUntil("", text)
	}
	return s
}

// pressUntil presses keys each time that the screen changes, until it shows text.
func (s *screen) pressUntil(keys, text string) {
	s.Helper()
	for timeout := time.After(hang); !strings.Contains(s.text(), text); {
		s.press(keys)
		select {
		case <-s.changed:
		case <-timeout:
			s.Fatalf("no %q on the screen:\n%s", text, s.text())
		}
	}
}

// ends waits for the session's end, which must leave the terminal as it was.
func (s *screen) ends(status int, lastWords string) {
	s.Helper()
	got, err := 0, s.Wait()
	if exit, ok := errors.AsType[*gossh.ExitError](err); ok {
		got, err = exit.ExitStatus(), nil
	}
	output := s.output.String()
	if got != status || err != nil || !strings.Contains(output, lastWords) {
		s.Errorf("ended with status %d, %v; want %d and %q in %q", got, err, status, lastWords, output[max(0, len(output)-200):])
	}
	if s.emulator.IsAltScreen() || s.emulator.CursorHidden() || strings.Count(output, takeOver) != strings.Count(output, handBack) {
		s.Errorf("the terminal was not restored")
	}
}

// parrot is a model that shows what it was last told. It is engaged after "e" and
// until "d", quits on "q", panics on "!", and fills the window with a digit.
type parrot struct {
	heard            []string
	size             tea.WindowSizeMsg
	fill             rune
	stale            bool
	engaged, closing bool
}

var plain = canvas.NewPalette(colorprofile.ASCII, []color.Color{nil})

func newParrot(config app.Config) model {
	who := "a guest"
	if config.Host.Account != nil {
		who = "an account"
	}
	return &parrot{heard: []string{string(config.Name) + " is " + who}}
}

func (p *parrot) Init() tea.Cmd        { return nil }
func (p *parrot) View() tea.View       { return tea.View{} }
func (p *parrot) Attach(func(tea.Msg)) {}
func (p *parrot) Close()               {}
func (p *parrot) Stale() bool          { return p.stale }
func (p *parrot) Engaged() bool        { return p.engaged }

func (p *parrot) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	p.heard, p.stale = append(p.heard[max(0, len(p.heard)-20):], describe(msg)), true
	switch msg := msg.(type) {
	case tea.WindowSizeMsg:
		p.size = msg
	case app.Closing:
		p.closing = true
	case tea.KeyPressMsg:
		switch key := msg.Code; {
		case key == '!':
			panic("the parrot is no more")
		case key == 'q':
			return p, tea.Quit
		case key == 'e', key == 'd':
			p.engaged = key == 'e'
		case '0' <= key && key <= '9':
			p.fill = key
		}
	}
	if p.closing && !p.engaged {
		return p, tea.Quit
	}
	return p, nil
}

func (p *parrot) Draw(c *canvas.Canvas) *canvas.Palette {
	c.Reset(p.size.Width, p.size.Height)
	for y, line := range p.heard {
		c.Text(0, y, line, canvas.Style{})
	}
	for y := 0; p.fill != 0 && y < p.size.Height; y++ {
		c.Text(0, y, strings.Repeat(string(p.fill), p.size.Width), canvas.Style{})
	}
	p.stale = false
	return plain
}
