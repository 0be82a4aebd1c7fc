package host

import (
	"context"
	"errors"
	"io"
	"math"
	"net"
	"strconv"
	"sync"

	gossh "golang.org/x/crypto/ssh"

	"github.com/lolgrid/lolgrid/actors/network"
	"github.com/lolgrid/lolgrid/actors/network/tunnel"
	"github.com/lolgrid/lolgrid/proto"
)

var errNoSuchPort = errors.New("there is no such port")

// forwards is a connection's tunnel. All of it runs on one berth, which reaches
// only the lobby and that player's own ring.
type forwards struct {
	mu        sync.Mutex
	pass      *pass // nil until the tunnel is first used
	listeners map[uint32]net.Listener
}

func (c *connection) berth() (network.Closer, error) {
	f := &c.forwards
	f.mu.Lock()
	defer f.mu.Unlock()
	if err := c.ctx.Err(); err != nil {
		return nil, err
	}
	if f.pass == nil {
		pass, err := c.takePass(true)
		if err != nil {
			return nil, err
		}
		f.pass, f.listeners = pass, map[uint32]net.Listener{}
	}
	return f.pass.berth, nil
}

func (c *connection) closeForwards() {
	f := &c.forwards
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.pass != nil {
		f.pass.leave()
	}
}

func (c *connection) serveDial(offer gossh.NewChannel) {
	conn, err := c.dial(offer.ExtraData())
	if err != nil {
		c.reject(offer, proto.Cause(err))
		return
	}
	channel, requests, err := offer.Accept()
	c.splice(conn, channel, requests, err)
}

func (c *connection) dial(request []byte) (net.Conn, error) {
	var route tunnel.Route
	if err := gossh.Unmarshal(request, &route); err != nil {
		return nil, err
	}
	berth, err := c.berth()
	if err != nil {
		return nil, err
	}
	return berth.Dial(c.ctx, net.JoinHostPort(route.Host, strconv.FormatUint(uint64(route.Port), 10)))
}

func (c *connection) listen(binding tunnel.Binding) ([]byte, error) {
	if binding.Port > math.MaxUint16 {
		return nil, errNoSuchPort
	}
	berth, err := c.berth()
	if err != nil {
		return nil, err
	}
	if !c.channels.take() {
		return nil, c.refuse(errChannels)
	}
	listener, err := berth.Listen(c.ctx, uint16(binding.Port))
	if err != nil {
		c.channels.release()
		return nil, proto.Cause(err)
	}
	binding.Port = uint32(network.AddrPort(listener.Addr()).Port())
	c.forwards.mu.Lock()
	defer c.forwards.mu.Unlock()
	c.forwards.listeners[binding.Port] = listener
	go c.passCalls(listener, binding)
	return gossh.Marshal(tunnel.Bound{Port: binding.Port}), nil
}

func (c *connection) unlisten(binding tunnel.Binding) ([]byte, error) {
	c.forwards.mu.Lock()
	defer c.forwards.mu.Unlock()
	listener := c.forwards.listeners[binding.Port]
	if listener == nil {
		return nil, errNoSuchPort
	}
	delete(c.forwards.listeners, binding.Port)
	c.channels.release()
	return nil, listener.Close()
}

// passCalls opens a channel for each caller, until the listener or its berth closes.
func (c *connection) passCalls(listener net.Listener, binding tunnel.Binding) {
	// The origin is the listener's own address: a caller's is nobody's business.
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
			channel, requests, err := c.secured().OpenChannel(tunnel.CallChannel, route)
			c.splice(conn, channel, requests, err)
		}()
	}
}

// splice joins conn to a channel, or closes it if the channel failed to open.
func (c *connection) splice(conn net.Conn, channel gossh.Channel, requests <-chan *gossh.Request, err error) {
	if err != nil {
		_ = conn.Close()
		return
	}
	defer context.AfterFunc(c.ctx, func() { _ = conn.Close() })()
	go gossh.DiscardRequests(requests)
	go c.watchStderr(channel)
	var near, far io.ReadWriteCloser = activeChannel{channel, c}, conn
	if !network.IsMemory(network.AddrPort(conn.RemoteAddr()).Addr()) {
		near, far = ringOnly(near), ringOnly(far)
	}
	network.Splice(near, far)
}

// activeChannel keeps its connection from being idle while the client talks on it.
type activeChannel struct {
	gossh.Channel
	connection *connection
}

func (a activeChannel) Read(p []byte) (int, error) {
	defer a.connection.active.Store(true)
	return a.Channel.Read(p)
}
