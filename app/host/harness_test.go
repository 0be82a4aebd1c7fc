package host

import (
	"bytes"
	"context"
	"crypto/ed25519"
	"errors"
	"io"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/charmbracelet/x/vt"
	"go.uber.org/goleak"
	gossh "golang.org/x/crypto/ssh"

	"github.com/lolgrid/lolgrid/actors/network"
	"github.com/lolgrid/lolgrid/app"
	"github.com/lolgrid/lolgrid/app/store"
)

// testTimeout is only how long a failing test takes to say so.
const testTimeout = 30 * time.Second

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func newKey(seed byte) gossh.Signer {
	return must(gossh.NewSignerFromKey(ed25519.NewKeyFromSeed(bytes.Repeat([]byte{seed}, ed25519.SeedSize))))
}

// testHost is a host, and the network that its clients come from.
type testHost struct {
	testing.TB
	*Host
	memory *network.Memory
	from   network.Network
}

func testConfig(t testing.TB) Config {
	const anyPort = "127.0.0.1:0"
	dir := t.TempDir()
	must(0, os.WriteFile(filepath.Join(dir, databaseFile), emptyDatabase(), 0o600))
	return Config{Lobby: anyPort, SSH: anyPort, Metrics: anyPort, Data: dir, Limits: DefaultLimits}
}

const databaseFile = "lolgrid.db"

// emptyDatabase is made once, because migrating a new one would be most of each test's time.
var emptyDatabase = sync.OnceValue(func() []byte {
	dir := must(os.MkdirTemp("", "lolgrid-test-"))
	defer os.RemoveAll(dir)
	must(0, must(store.Options{}.Open(context.Background(), dir)).Close())
	return must(os.ReadFile(filepath.Join(dir, databaseFile)))
})

// onLoopback runs the real client on real sockets.
func onLoopback(t testing.TB, config Config) *testHost {
	h := &testHost{TB: t, Host: must(Start(config)), from: network.TCP{}}
	t.Cleanup(h.stop)
	return h
}

// inMemory runs a fakeModel for each visitor, in memory and on a virtual clock.
func inMemory(t *testing.T, adjust func(*Config), test func(*testHost)) {
	t.Helper()
	inMemoryWith(t, newFakeModel, adjust, test)
}

func inMemoryWith(t *testing.T, newModel func(app.Config) model, adjust func(*Config), test func(*testHost)) {
	t.Helper()
	emptyPools()
	defer emptyPools()
	synctest.Test(t, func(t *testing.T) {
		config, memory := testConfig(t), network.NewMemory()
		adjust(&config)
		node := memory.Join()
		listen := func(string) (net.Listener, error) { return node.Listen(t.Context(), 0) }
		h := &testHost{t, must(start(config, listen, newModel)), memory, memory.Join()}
		t.Cleanup(h.stop)
		test(h)
	})
}

// emptyPools drops yamux's pooled timers, which cannot pass from one clock to another.
func emptyPools() {
	runtime.GC()
	runtime.GC()
}

// ranInOwnProcess runs a test again in a child process, in which it returns false. A test
// that uses yamux on the real clock needs that: a stream's close timer outlives its session,
// and crashes the process if it fires while a later test has put virtual timers in the pool.
func ranInOwnProcess(t *testing.T) bool {
	const isChild = "LOLGRID_TEST_CHILD"
	if os.Getenv(isChild) != "" {
		return false
	}
	t.Parallel()
	child := exec.CommandContext(t.Context(), os.Args[0], "-test.v", "-test.run=^"+t.Name()+"$")
	child.Env = append(os.Environ(), isChild+"=1")
	output, err := child.CombinedOutput()
	if err != nil || !bytes.Contains(output, []byte("--- PASS: "+t.Name())) {
		t.Errorf("%v\n%s", err, output)
	}
	return true
}

func unchanged(*Config) {}

func (h *testHost) stop() { must(0, h.Shutdown(context.Background())) }

func (h *testHost) dial(address interface{ String() string }) net.Conn {
	conn := must(h.from.Dial(h.Context(), address.String()))
	h.Cleanup(func() { _ = conn.Close() })
	return conn
}

func (h *testHost) handshake(conn net.Conn, keys ...gossh.Signer) (*gossh.Client, error) {
	secured, channels, requests, err := gossh.NewClientConn(conn, "", &gossh.ClientConfig{
		User: "kitteh", HostKeyCallback: gossh.FixedHostKey(h.ssh.HostSigners[0].PublicKey()),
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

func (h *testHost) login(keys ...gossh.Signer) *gossh.Client {
	return must(h.handshake(h.dial(h.Addresses().SSH), keys...))
}

func (h *testHost) wantError(err error, want string) {
	h.Helper()
	if err == nil || !strings.Contains(err.Error(), want) {
		h.Errorf("got the error %v, want %q", err, want)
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

func (h *testHost) newScreen(client *gossh.Client) *screen {
	s := &screen{TB: h.TB, Session: must(client.NewSession()), changed: make(chan struct{}, 1), emulator: vt.NewEmulator(80, 24)}
	s.keys, s.Stdout, s.Stderr = must(s.StdinPipe()), s, s
	go func() { // the terminal answers queries, even once nobody listens
		_, _ = io.Copy(s.keys, s.emulator)
		_, _ = io.Copy(io.Discard, s.emulator)
	}()
	h.Cleanup(func() { _ = s.emulator.InputPipe().(io.Closer).Close() })
	return s
}

// visit is ssh -t, with a command or none.
func (h *testHost) visit(command string, keys ...gossh.Signer) *screen {
	return h.newScreen(h.login(keys...)).start(command)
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

// sent is every byte that the host has sent so far.
func (s *screen) sent() string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.output.String()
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
	for timeout := time.After(testTimeout); !strings.Contains(s.text(), text); {
		s.press(keys)
		select {
		case <-s.changed:
		case <-timeout:
			s.Fatalf("no %q on the screen:\n%s", text, s.text())
		}
	}
}

// ends waits for the session's end, which must leave the terminal as it was.
func (s *screen) ends(status int, lastOutput string) {
	s.Helper()
	got, err := 0, s.Wait()
	if exit, ok := errors.AsType[*gossh.ExitError](err); ok {
		got, err = exit.ExitStatus(), nil
	}
	output := s.output.String()
	if got != status || err != nil || !strings.Contains(output, lastOutput) {
		s.Errorf("ended with status %d, %v; want %d and %q in %q", got, err, status, lastOutput, output[max(0, len(output)-200):])
	}
	if s.emulator.IsAltScreen() || s.emulator.CursorHidden() || len(kittyStack(output)) > 0 {
		s.Errorf("the terminal was not restored")
	}
}

var kittyPushOrPop = regexp.MustCompile(`\x1b\[([<>])(\d*)u`)

// kittyStack returns the keyboard flags that output leaves pushed.
func kittyStack(output string) (stack []string) {
	for _, match := range kittyPushOrPop.FindAllStringSubmatch(output, -1) {
		if match[1] == ">" {
			stack = append(stack, match[2])
		} else {
			stack = stack[:len(stack)-1]
		}
	}
	return stack
}
