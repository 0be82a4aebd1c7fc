package tunnel

import (
	"bytes"
	"context"
	"errors"
	"io"
	"net"
	"net/netip"
	"strings"
	"testing"

	"go.uber.org/goleak"

	"github.com/lolgrid/lolgrid/actors/network"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func pipe() (atClient, atHost net.Conn) { return network.Pipe(netip.AddrPort{}, netip.AddrPort{}) }

var services = map[Service]Handler{
	"echo":  func(_ context.Context, stream net.Conn) { _, _ = io.Copy(stream, stream) },
	"panic": func(context.Context, net.Conn) { panic("oh noes") },
}

func connect(t testing.TB, on network.Network) (*Client, *Server) {
	atClient, atHost := pipe()
	server := must(Serve(atHost, Command(), Config{Network: on, Services: services, MaxStreams: 8}))
	client := must(Connect(atClient, func(Notice) {}))
	t.Cleanup(func() {
		client.Close()
		_ = server.Close()
	})
	return client, server
}

// exchange sends a word each way, and closes each way on its own.
func exchange(t *testing.T, a, b net.Conn) {
	t.Helper()
	defer a.Close()
	defer b.Close()
	for _, way := range [][2]net.Conn{{a, b}, {b, a}} {
		must(io.WriteString(way[0], "hai"))
		network.CloseWrite(way[0])
		if got := must(io.ReadAll(way[1])); string(got) != "hai" {
			t.Errorf("got %q", got)
		}
	}
}

func TestDiallingAndBeingCalled(t *testing.T) {
	ctx, memory := t.Context(), network.NewMemory()
	player, neighbour := memory.Join(), memory.Join()
	client, _ := connect(t, player)

	theirs := must(neighbour.Listen(ctx, 0))
	exchange(t, must(client.Dial(ctx, theirs.Addr().String())), must(theirs.Accept()))
	_ = theirs.Close()
	if _, err := client.Dial(ctx, theirs.Addr().String()); err == nil || errors.Is(err, ErrLost) {
		t.Errorf("dialling a closed port gave %v", err)
	}

	own := must(client.Listen(ctx, 0))
	defer own.Close()
	address := netip.AddrPortFrom(player.Addr(), network.AddrPort(own.Addr()).Port())
	exchange(t, must(neighbour.Dial(ctx, address.String())), must(own.Accept()))
}

func TestDrainWaitsForAServiceAndLosesNoneOfItsReply(t *testing.T) {
	client, server := connect(t, nil)
	echo := client.Open("echo")
	defer echo.Close()
	must(echo.Write([]byte("a")))
	must(echo.Read(make([]byte, 1)))
	server.Drain()

	sent := bytes.Repeat([]byte("lol"), 1<<18)
	go func() {
		_, _ = echo.Write(sent)
		network.CloseWrite(echo)
	}()
	go func() {
		<-server.Done()
		_ = server.Close()
	}()
	if got := must(io.ReadAll(echo)); !bytes.Equal(got, sent) {
		t.Errorf("%d of %d bytes came back", len(got), len(sent))
	}
	<-client.Done()
}

func TestAFaultEndsOnlyItsTunnel(t *testing.T) {
	for want, misbehave := range map[error]func(*Client){
		ErrPanic: func(c *Client) { c.Open("panic") },
		ErrTooManyStreams: func(c *Client) {
			for range 9 {
				c.Open("echo")
			}
		},
		nil: func(c *Client) {
			for range 100 * pingBurst {
				_, _ = c.session.Ping()
			}
		},
	} {
		client, server := connect(t, nil)
		misbehave(client)
		<-server.Done()
		if got := server.Close(); !errors.Is(got, want) {
			t.Errorf("the tunnel ended with %v, want %v", got, want)
		}
	}
}

func TestTheHostsOpeningLine(t *testing.T) {
	for line, want := range map[string]error{
		CommandName + " 0\n":           ErrOldHost,
		CommandName + " 99\n":          ErrOldClient,
		"Welcome to Debian\n":          ErrNotAHost,
		strings.Repeat("x", maxLine+1): ErrNotAHost,
		"":                             ErrLost,
	} {
		atClient, atHost := pipe()
		must(io.WriteString(atHost, line))
		_ = atHost.Close()
		if _, got := Connect(atClient, nil); !errors.Is(got, want) {
			t.Errorf("%.20q gave %v, want %v", line, got, want)
		}
	}
}
