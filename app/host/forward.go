package host

import (
	"context"
	"errors"
	"io"
	"math"
	"net"
	"strconv"
	"sync"
	"sync/atomic"

	"charm.land/ssh"
	gossh "golang.org/x/crypto/ssh"

	"github.com/lolgrid/lolgrid/actors/network"
	"github.com/lolgrid/lolgrid/actors/network/tunnel"
	"github.com/lolgrid/lolgrid/proto"
)

var errNoSuchPort = errors.New("there is no such port")

// forwarder serves a connection's port forwarding as one visitor, whose network
// reaches only the lobby and that player's own ring.
type forwarder struct {
	connection *connection
	active     atomic.Bool // the client has sent something since the last idle check

	mu           sync.Mutex
	visitor      *visitor // nil until the first use
	logDeparture func(*visitor)
	listeners    map[uint32]net.Listener
}

// network admits the visitor at its first use.
func (f *forwarder) network() (network.Network, error) {
	c := f.connection
	f.mu.Lock()
	defer f.mu.Unlock()
	if err := c.ctx.Err(); err != nil {
		return nil, err
	}
	if f.visitor != nil {
		return f.visitor.network, nil
	}
	if err := c.reserveVisitor(); err != nil {
		return nil, err
	}
	v, err := c.identify(byTunnel)
	if err != nil {
		c.host.visitors.release()
		return nil, err
	}
	f.visitor, f.logDeparture, f.listeners = v, c.logArrival(byTunnel), map[uint32]net.Listener{}
	return v.network, nil
}

func (f *forwarder) close() {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.visitor != nil {
		f.visitor.network.Close()
		f.connection.host.visitors.release()
		f.logDeparture(f.visitor)
	}
}

func handleDial(_ *ssh.Server, _ *gossh.ServerConn, request gossh.NewChannel, ctx ssh.Context) {
	f := &connectionOf(ctx).forwarder
	conn, err := f.dial(request.ExtraData())
	if err != nil {
		rejectChannel(request, proto.Cause(err))
		return
	}
	channel, requests, err := request.Accept()
	if err != nil {
		_ = conn.Close()
		return
	}
	f.splice(conn, channel, requests)
}

func handleBinding(serve func(*forwarder, tunnel.Binding) ([]byte, error)) ssh.RequestHandler {
	return func(ctx ssh.Context, _ *ssh.Server, request *gossh.Request) (bool, []byte) {
		var binding tunnel.Binding
		if gossh.Unmarshal(request.Payload, &binding) != nil {
			return false, nil
		}
		reply, err := serve(&connectionOf(ctx).forwarder, binding)
		if err != nil {
			return false, []byte(err.Error())
		}
		return true, reply
	}
}

func (f *forwarder) dial(payload []byte) (net.Conn, error) {
	var route tunnel.Route
	if err := gossh.Unmarshal(payload, &route); err != nil {
		return nil, err
	}
	via, err := f.network()
	if err != nil {
		return nil, err
	}
	return via.Dial(f.connection.ctx, net.JoinHostPort(route.Host, strconv.FormatUint(uint64(route.Port), 10)))
}

func (f *forwarder) listen(binding tunnel.Binding) ([]byte, error) {
	c := f.connection
	if binding.Port > math.MaxUint16 {
		return nil, errNoSuchPort
	}
	via, err := f.network()
	if err != nil {
		return nil, err
	}
	if !c.channels.take() {
		return nil, c.refuse(errChannels)
	}
	listener, err := via.Listen(c.ctx, uint16(binding.Port))
	if err != nil {
		c.channels.release()
		return nil, proto.Cause(err)
	}
	binding.Port = uint32(network.AddrPort(listener.Addr()).Port())
	f.mu.Lock()
	defer f.mu.Unlock()
	f.listeners[binding.Port] = listener
	go f.accept(listener, binding)
	return gossh.Marshal(tunnel.Bound{Port: binding.Port}), nil
}

func (f *forwarder) unlisten(binding tunnel.Binding) ([]byte, error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	listener := f.listeners[binding.Port]
	if listener == nil {
		return nil, errNoSuchPort
	}
	delete(f.listeners, binding.Port)
	f.connection.channels.release()
	return nil, listener.Close()
}

// accept opens a channel for each caller, until the listener or its network closes.
func (f *forwarder) accept(listener net.Listener, binding tunnel.Binding) {
	c := f.connection
	// The origin is the listener's own address, so that the caller's stays private.
	own := network.AddrPort(listener.Addr())
	route := gossh.Marshal(tunnel.Route{Host: binding.Host, Port: binding.Port, From: own.Addr().String(), FromPort: binding.Port})
	for {
		conn, err := listener.Accept()
		if err != nil {
			return
		}
		if !c.channels.take() {
			_ = c.refuse(errChannels)
			_ = conn.Close()
			continue
		}
		go func() {
			defer c.channels.release()
			channel, requests, err := c.sshConn().OpenChannel(tunnel.CallChannel, route)
			if err != nil {
				_ = conn.Close()
				return
			}
			f.splice(conn, channel, requests)
		}()
	}
}

// splice copies between conn and a channel until both have ended.
func (f *forwarder) splice(conn net.Conn, channel gossh.Channel, requests <-chan *gossh.Request) {
	defer context.AfterFunc(f.connection.ctx, func() { _ = conn.Close() })()
	go gossh.DiscardRequests(requests)
	go f.connection.abortOnStderr(channel)
	var client, target io.ReadWriteCloser = activeChannel{channel, &f.active}, conn
	if !network.IsMemory(network.AddrPort(conn.RemoteAddr()).Addr()) {
		client, target = ringOnly(client), ringOnly(target)
	}
	network.Splice(client, target)
}

// activeChannel keeps its connection from being idle while the client sends on it.
type activeChannel struct {
	gossh.Channel
	active *atomic.Bool
}

func (a activeChannel) Read(p []byte) (int, error) {
	defer a.active.Store(true)
	return a.Channel.Read(p)
}
