package tunnel

import (
	"context"
	"errors"
	"net"
	"net/netip"
	"strconv"
	"sync"
	"time"

	"golang.org/x/crypto/ssh"

	"github.com/lolgrid/lolgrid/actors/network"
	"github.com/lolgrid/lolgrid/proto"
)

const (
	keepAliveEvery = 5 * time.Second
	patience       = 10 * time.Second
)

// line is one ssh connection. Each channel is spliced to a connection in memory,
// which unlike a channel has deadlines, and closes without the host's consent.
type line struct {
	client *ssh.Client
	calls  <-chan ssh.NewChannel
	node   *network.Node // has a listener for each port that the host forwards
	alive  context.Context
	hangUp context.CancelFunc
}

func newLine(ctx context.Context, client *ssh.Client) *line {
	l := &line{client: client, calls: client.HandleChannelOpen(CallChannel), node: network.NewMemory().Join()}
	l.alive, l.hangUp = context.WithCancel(ctx)
	return l
}

// serve takes calls until the connection ends.
func (l *line) serve() {
	var watch sync.WaitGroup
	defer watch.Wait()
	watch.Go(func() {
		context.AfterFunc(l.alive, func() { _ = l.client.Close() })
		for {
			select {
			case <-time.After(keepAliveEvery):
				KeepAlive(l.client, patience)
			case <-l.alive.Done():
				return
			}
		}
	})
	for call := range l.calls {
		l.answer(call)
	}
	l.hangUp()
	l.node.Close()
}

func (l *line) answer(call ssh.NewChannel) {
	var route Route
	_ = ssh.Unmarshal(call.ExtraData(), &route) // nobody listens on the zero route
	conn, err := l.node.Dial(l.alive, netip.AddrPortFrom(l.node.Addr(), uint16(route.Port)).String())
	if err != nil {
		_ = call.Reject(ssh.ConnectionFailed, "nobody listens there")
		return
	}
	channel, requests, err := call.Accept()
	if err != nil {
		_ = conn.Close()
		return
	}
	carry(channel, requests, conn)
}

func carry(channel ssh.Channel, requests <-chan *ssh.Request, conn net.Conn) {
	go ssh.DiscardRequests(requests)
	go network.Splice(channel, conn)
}

func (l *line) dial(ctx context.Context, address string) (net.Conn, error) {
	host, portText, err := net.SplitHostPort(address)
	if err != nil {
		return nil, err
	}
	port, err := strconv.ParseUint(portText, 10, 16)
	if err != nil {
		return nil, err
	}
	return await(ctx, func() (net.Conn, error) {
		route := Route{Host: host, Port: uint32(port), From: l.node.Addr().String()}
		channel, requests, err := l.client.OpenChannel(DialChannel, ssh.Marshal(route))
		if refusal, ok := errors.AsType[*ssh.OpenChannelError](err); ok {
			return nil, errors.New(proto.Clean(refusal.Message))
		}
		if err != nil {
			return nil, l.dropped()
		}
		remote, _ := netip.ParseAddrPort(address) // the lobby has only a name
		near, far := network.Pipe(netip.AddrPortFrom(l.node.Addr(), 0), remote)
		carry(channel, requests, far)
		return near, nil
	})
}

func (l *line) listen(ctx context.Context, port uint16) (net.Listener, error) {
	return await(ctx, func() (net.Listener, error) {
		granted, reply, err := l.client.SendRequest(ListenRequest, true, ssh.Marshal(Binding{"localhost", uint32(port)}))
		var bound Bound
		switch {
		case err != nil:
			return nil, l.dropped()
		case !granted && len(reply) > 0:
			return nil, errors.New(proto.Clean(string(reply)))
		case !granted || ssh.Unmarshal(reply, &bound) != nil:
			return nil, errors.New("the host does not carry lolgrid games")
		}
		listener, err := l.node.Listen(l.alive, uint16(bound.Port))
		if err != nil {
			return nil, err
		}
		return forwarded{listener, sync.OnceFunc(func() {
			_, _, _ = l.client.SendRequest(UnlistenRequest, false, ssh.Marshal(Binding{"localhost", bound.Port}))
		})}, nil
	})
}

func (l *line) dropped() error {
	l.hangUp()
	return errors.New("the ssh connection was lost")
}

// forwarded is a listener that tells the host when it closes.
type forwarded struct {
	net.Listener
	unlisten func()
}

func (f forwarded) Close() error {
	f.unlisten()
	return f.Listener.Close()
}

// await gives up on open when ctx ends, and closes what it opens too late.
func await[T interface{ Close() error }](ctx context.Context, open func() (T, error)) (T, error) {
	type result struct {
		opened T
		err    error
	}
	results := make(chan result)
	go func() {
		opened, err := open()
		select {
		case results <- result{opened, err}:
		case <-ctx.Done():
			if err == nil {
				_ = opened.Close()
			}
		}
	}()
	select {
	case r := <-results:
		return r.opened, r.err
	case <-ctx.Done():
		var none T
		return none, ctx.Err()
	}
}
