package headless_test

import (
	"context"
	"errors"
	"flag"
	"net"
	"runtime"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"

	"github.com/lolgrid/lolgrid/actors/headless"
	"github.com/lolgrid/lolgrid/actors/lobby"
	"github.com/lolgrid/lolgrid/actors/lobby/server"
	"github.com/lolgrid/lolgrid/actors/network"
	"github.com/lolgrid/lolgrid/proto"
	"github.com/lolgrid/lolgrid/proto/client"
)

var rematchCount = flag.Int("rematches", 100, "play so many rematches")

// counted is a network that knows how many of its ports and connections are open.
type counted struct {
	network.Network
	open *atomic.Int64
}

func (n counted) track(end func() error) func() error {
	n.open.Add(1)
	return sync.OnceValue(func() error {
		n.open.Add(-1)
		return end()
	})
}

func (n counted) Listen(ctx context.Context, port uint16) (net.Listener, error) {
	listener, err := n.Network.Listen(ctx, port)
	if err != nil {
		return nil, err
	}
	return countedListener{listener, n, n.track(listener.Close)}, nil
}

func (n counted) Dial(ctx context.Context, address string) (net.Conn, error) {
	return n.conn(n.Network.Dial(ctx, address))
}

func (n counted) conn(conn net.Conn, err error) (net.Conn, error) {
	if err != nil {
		return nil, err
	}
	return countedConn{conn, n.track(conn.Close)}, nil
}

type countedListener struct {
	net.Listener
	network counted
	close   func() error
}

func (l countedListener) Accept() (net.Conn, error) { return l.network.conn(l.Listener.Accept()) }
func (l countedListener) Close() error              { return l.close() }

type countedConn struct {
	net.Conn
	close func() error
}

func (c countedConn) Close() error { return c.close() }

func (c countedConn) NetConn() net.Conn { return c.Conn }

func (c countedConn) CloseWrite() error {
	network.CloseWrite(c.Conn)
	return nil
}

// TestRematchesLeaveNothingBehind relies on synctest to fail if a goroutine
// outlives it. What the bots leak only while they run shows in the count of
// goroutines, or of their ports and links, between games.
func TestRematchesLeaveNothingBehind(t *testing.T) {
	const players = 3
	rematches := *rematchCount
	synctest.Test(t, func(t *testing.T) {
		host := server.Start(server.Config{})
		defer host.Close()
		var open, wins atomic.Int64
		most := runtime.NumGoroutine() + 20*players
		done := func(result headless.Result) {
			if result.Won {
				wins.Add(1)
			}
			if goroutines := runtime.NumGoroutine(); goroutines > most || open.Load() > 10*players {
				t.Errorf("%d goroutines run, and %d ports and links are open", goroutines, open.Load())
			}
		}
		var bots sync.WaitGroup
		for number := range players {
			bots.Go(func() {
				net := host.Admit(lobby.Visitor{})
				defer net.Close()
				config := headless.Config{
					Lobby: network.Lobby, Name: proto.Name("bot").Numbered(number),
					Level: 1, PPS: 20, StartAt: players, Games: rematches, Done: done,
				}
				if err := headless.Run(t.Context(), counted{net, &open}, config); err != nil {
					t.Error(err)
				}
			})
		}
		bots.Wait()
		synctest.Wait()
		census := host.Census()
		if open.Load() != 0 || census.Bots != 0 || census.Finished != rematches || wins.Load() == 0 || int(wins.Load()) > rematches {
			t.Errorf("%d ports and links are open, %d games were won, and the lobby counts %+v", open.Load(), wins.Load(), census)
		}
	})
}

func TestABotSaysWhyItCannotPlay(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		err := headless.Run(t.Context(), network.NewMemory().Join(), headless.Config{Lobby: "240.0.0.9:4241", Name: "a"})
		if _, ok := errors.AsType[*client.Error](err); !ok {
			t.Errorf("the error is %v", err)
		}
	})
}
