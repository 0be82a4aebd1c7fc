package main

import (
	"context"
	"net"
	"slices"
	"sync"
	"time"

	"github.com/lolgrid/lolgrid/actors/network"
)

// relay is a stretch of network that can be slow, or cut.
type relay struct {
	address, target string
	delay           time.Duration // each way
	cut             sync.RWMutex  // while it is locked, nothing passes
}

// startRelay listens until ctx ends.
func startRelay(ctx context.Context, target string, delay time.Duration) (*relay, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	context.AfterFunc(ctx, func() { _ = listener.Close() })
	r := &relay{address: listener.Addr().String(), target: target, delay: delay}
	go func() {
		for {
			near, err := listener.Accept()
			if err != nil {
				return
			}
			go r.serve(ctx, near)
		}
	}()
	return r, nil
}

func (r *relay) serve(ctx context.Context, near net.Conn) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	context.AfterFunc(ctx, func() { _ = near.Close() })
	far, err := dial(ctx, r.target)
	if err != nil {
		return
	}
	var copying sync.WaitGroup
	copying.Go(func() { r.copy(far, near) })
	copying.Go(func() { r.copy(near, far) })
	copying.Wait()
}

// copy reads on while earlier packets wait for their time.
func (r *relay) copy(to, from net.Conn) {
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
			packets <- packet{slices.Clone(buffer[:n]), time.Now().Add(r.delay)}
		}
	}()
	for p := range packets {
		time.Sleep(time.Until(p.due))
		r.cut.RLock()
		_, _ = to.Write(p.data) // the other direction notices a failure
		r.cut.RUnlock()
	}
	network.CloseWrite(to)
}
