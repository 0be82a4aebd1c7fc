package main

import (
	"context"
	"net"
	"slices"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/lolgrid/lolgrid/actors/network"
)

// roundTrip is how far a distant player is from the host.
const roundTrip = 150 * time.Millisecond

// measureDistance plays three sprints at once: by lolgrid ssh and by plain ssh through
// a slow relay, and with no host. The host referees the first, and ranks the first two.
func measureDistance(ctx context.Context, c config) (result, error) {
	ctx, disconnect := context.WithCancel(ctx)
	defer disconnect()
	host, err := startHost(ctx, c)
	if err != nil {
		return nil, err
	}
	defer host.close()
	relay, err := startRelay(ctx, host.ssh)
	if err != nil {
		return nil, err
	}
	p, err := newSSHProcess(ctx, c.binary, []string{"ssh"}, relay, sprinter.command)
	if err != nil {
		return nil, err
	}
	tunnelled, err := p.startInTerminal(usualWindow)
	if err != nil {
		return nil, err
	}
	defer tunnelled.close()
	plain, err := connect(ctx, relay, sprinter.command, usualWindow)
	if err != nil {
		return nil, err
	}
	local, err := startLocal(ctx, c.binary, pieceInPlay, sprinter.command)
	if err != nil {
		return nil, err
	}
	defer local.close()

	var keys [3]delays
	var playing errgroup.Group
	for i, t := range []*terminal{tunnelled.terminal, local.terminal, plain} {
		playing.Go(func() error {
			if err := awaitPiece(t); err != nil {
				return err
			}
			keys[i] = playAll(ctx, []terminalPlayer{{sprinter, t}}, c.duration)
			if len(keys[i]) == 0 {
				return errNoKeys
			}
			return nil
		})
	}
	if err := playing.Wait(); err != nil {
		return nil, err
	}
	return append(keys[0].summary(),
		figure{keys[0].percentile(50) / keys[1].percentile(50), "p50/local"},
		figure{keys[1].percentile(50), "local-p50-ms"}, figure{keys[2].percentile(50), "plain-p50-ms"},
	), nil
}

// startRelay returns an address that leads to target with a delay each way, until ctx ends.
func startRelay(ctx context.Context, target string) (string, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return "", err
	}
	context.AfterFunc(ctx, func() { _ = listener.Close() })
	go func() {
		for {
			near, err := listener.Accept()
			if err != nil {
				return
			}
			go relay(ctx, near, target)
		}
	}()
	return listener.Addr().String(), nil
}

func relay(ctx context.Context, near net.Conn, target string) {
	defer near.Close()
	far, err := dial(ctx, target)
	if err != nil {
		return
	}
	defer context.AfterFunc(ctx, func() { _ = near.Close() })()
	var copying sync.WaitGroup
	copying.Go(func() { copyLate(far, near) })
	copying.Go(func() { copyLate(near, far) })
	copying.Wait()
}

// copyLate holds each packet for half a round trip, and reads on meanwhile.
func copyLate(to, from net.Conn) {
	type packet struct {
		data []byte
		due  time.Time
	}
	packets := make(chan packet, 1024)
	go func() {
		defer close(packets)
		buffer := make([]byte, 32<<10)
		for {
			n, err := from.Read(buffer)
			if err != nil {
				return
			}
			packets <- packet{slices.Clone(buffer[:n]), time.Now().Add(roundTrip / 2)}
		}
	}()
	for p := range packets {
		time.Sleep(time.Until(p.due))
		_, _ = to.Write(p.data) // the other direction notices a failure
	}
	network.CloseWrite(to)
}
