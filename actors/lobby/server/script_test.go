package server

import (
	"net"
	"net/netip"
	"strings"
	"testing"

	"go.uber.org/goleak"

	"github.com/lolgrid/lolgrid/actors/lobby"
	"github.com/lolgrid/lolgrid/actors/network"
	"github.com/lolgrid/lolgrid/actors/relay"
	"github.com/lolgrid/lolgrid/proto"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

// line is a scripted connection.
type line struct {
	net.Conn
	t      *testing.T
	reader *proto.Reader
}

// scripted is a player who says only what a test tells it to.
type scripted struct {
	*line
	network  network.Network
	listener net.Listener
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func start(t *testing.T, config Config) *Server {
	s := Start(config)
	t.Cleanup(s.Close)
	return s
}

// listen opens a port on loopback, and returns its address too.
func listen(t *testing.T) (net.Listener, string) {
	listener := must(new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0"))
	t.Cleanup(func() { _ = listener.Close() })
	return listener, listener.Addr().String()
}

func serve(t *testing.T, s *Server) string {
	listener, address := listen(t)
	s.Serve(listener)
	return address
}

func admit(t *testing.T, s *Server, visitor lobby.Visitor) *relay.PlayerNetwork {
	hostedNet := s.Admit(visitor)
	t.Cleanup(hostedNet.Close)
	return hostedNet
}

func newLine(t *testing.T, conn net.Conn, speaker proto.Speaker) *line {
	t.Cleanup(func() { _ = conn.Close() })
	return &line{conn, t, proto.NewReader(conn, speaker)}
}

func join(t *testing.T, on network.Network, listener net.Listener, lobby string, name proto.Name, first ...proto.Message) scripted {
	p := scripted{newLine(t, must(on.Dial(t.Context(), lobby)), proto.FromLobby), on, listener}
	p.send(append(first, proto.Intro{Port: network.AddrPort(listener.Addr()).Port(), Name: name})...)
	return p
}

func hosted(t *testing.T, s *Server, visitor lobby.Visitor, name proto.Name, first ...proto.Message) scripted {
	hostedNet := admit(t, s, visitor)
	return join(t, hostedNet, must(hostedNet.Listen(t.Context(), 0)), network.Lobby, name, append([]proto.Message{proto.AskMore, proto.ClientLevel(2)}, first...)...)
}

func overTCP(t *testing.T, lobby string, name proto.Name, first ...proto.Message) scripted {
	listener, _ := listen(t)
	return join(t, network.TCP{}, listener, lobby, name, first...)
}

func (p scripted) welcomed() scripted {
	p.t.Helper()
	next[proto.Welcome](p.line)
	return p
}

// call checks that words cross both ways between p and whoever is at the address.
func (p scripted) call(address netip.AddrPort, other scripted) {
	p.t.Helper()
	out := newLine(p.t, must(p.network.Dial(p.t.Context(), address.String())), proto.FromPeer)
	out.send(proto.Hello{Name: "caller"})
	in := newLine(p.t, must(other.listener.Accept()), proto.FromPeer)
	next[proto.Hello](in)
	network.CloseWrite(out.Conn)
	in.ends()
	in.send(proto.Greeting{Name: "called"})
	next[proto.Greeting](out)
}

func (l *line) send(messages ...proto.Message) {
	for _, m := range messages {
		must(l.Write(m.Append(nil)))
	}
}

// until skips to the first message of that type that is wanted.
func until[M proto.Message](l *line, wanted func(M) bool) M {
	l.t.Helper()
	for {
		message, err := l.reader.Read()
		if err != nil {
			l.t.Fatalf("waiting for a %T: %v", *new(M), err)
		}
		if m, ok := message.(M); ok && wanted(m) {
			return m
		}
	}
}

func next[M proto.Message](l *line) M {
	l.t.Helper()
	return until(l, func(M) bool { return true })
}

func (l *line) isTold(text string) {
	l.t.Helper()
	until(l, func(chat proto.Chat) bool { return strings.Contains(chat.Text, text) })
}

func (l *line) isRefused(text string) {
	l.t.Helper()
	until(l, func(refusal proto.Refusal) bool { return strings.Contains(refusal.Reason, text) })
	l.ends()
}

func (l *line) ends() {
	l.t.Helper()
	if message, err := l.reader.Read(); err == nil {
		l.t.Fatalf("got %v, want the end of the connection", message)
	}
}
