package host

import (
	"context"
	"net"
	"net/netip"
	"sync/atomic"
	"time"

	"charm.land/ssh"
	gossh "golang.org/x/crypto/ssh"
	"golang.org/x/time/rate"

	"github.com/lolgrid/lolgrid/actors/network"
	"github.com/lolgrid/lolgrid/actors/network/tunnel"
)

const (
	// patience is how long a client may take to answer a keep-alive, which is sent
	// as often, or to read a frame.
	patience = 20 * time.Second

	// overhead is the bytes a minute that a client may send besides its keys:
	// several times what a tunnel carries in a fast game.
	overhead = 1 << 20
)

// connection is one ssh connection.
type connection struct {
	host     *Host
	ctx      ssh.Context // done when the connection has ended
	conn     net.Conn
	address  netip.Addr
	channels quota
	starts   *rate.Limiter // of sessions
	sessions atomic.Int32  // running; each judges idleness by its own keys
	active   atomic.Bool   // since the last look
	forwards forwards
}

func (h *Host) connect(ctx ssh.Context, conn net.Conn) net.Conn {
	if !h.connections.enter() {
		return nil
	}
	limits := h.config.Limits
	c := &connection{
		host: h, ctx: ctx, conn: conn, address: network.AddrPort(conn.RemoteAddr()).Addr(),
		channels: quota{limit: limits.Channels}, starts: perMinute(limits.ConnectionsPerMinute),
	}
	ctx.SetValue(connectionKey{}, c)
	go func() {
		defer h.connections.leave()
		defer context.AfterFunc(h.closed, c.close)()
		c.watch()
		c.closeForwards()
	}()
	return throttled{conn, ctx, perMinute(limits.InputPerMinute + overhead)}
}

// throttled reads a flood slowly, whatever it is made of. The ssh library would
// otherwise answer requests, and buffer 2 MiB for each channel, as fast as they came.
type throttled struct {
	net.Conn
	ctx  context.Context
	pace *rate.Limiter
}

func (t throttled) Read(p []byte) (int, error) {
	n, err := t.Conn.Read(p)
	_ = t.pace.WaitN(t.ctx, n) // if the connection ends first, the next read says so
	return n, err
}

// watch closes the connection if it is put to no use or its client has vanished,
// and returns when it has ended.
func (c *connection) watch() {
	idle := c.host.config.Limits.Idle
	looks, used := time.NewTicker(min(patience, idle)), time.Now()
	defer looks.Stop()
	for {
		select {
		case <-c.ctx.Done():
			return
		case <-looks.C:
		}
		switch secured := c.secured(); {
		case secured == nil:
			used = time.Now()
		case c.active.Swap(false) || c.sessions.Load() > 0:
			used = time.Now()
			fallthrough
		case time.Since(used) < idle:
			tunnel.KeepAlive(secured, patience)
		default:
			c.cut(errIdle)
		}
	}
}

// secured is nil until the handshake is over.
func (c *connection) secured() *gossh.ServerConn {
	secured, _ := c.ctx.Value(ssh.ContextKeyConn).(*gossh.ServerConn)
	return secured
}

func (c *connection) close() { _ = c.conn.Close() }

// cut ends a connection on which there is no way to say why.
func (c *connection) cut(why refusal) {
	_ = c.refuse(why)
	c.close()
}

// watchStderr ends a client that writes where nobody reads, and no client should.
func (c *connection) watchStderr(channel gossh.Channel) {
	if n, _ := channel.Stderr().Read(make([]byte, 1)); n > 0 {
		c.cut(errFlood)
	}
}

// refuse puts a refusal on record, and returns it.
func (c *connection) refuse(why refusal) error {
	c.host.metrics.refused(why)
	c.host.log.Debug("refused", "address", c.address, "reason", why.label)
	return why
}

func (*connection) reject(offer gossh.NewChannel, err error) {
	_ = offer.Reject(gossh.ConnectionFailed, err.Error())
}
