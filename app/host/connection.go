package host

import (
	"context"
	"log/slog"
	"net"
	"net/netip"
	"sync/atomic"
	"time"

	"charm.land/ssh"
	gossh "golang.org/x/crypto/ssh"
	"golang.org/x/time/rate"

	"github.com/lolgrid/lolgrid/actors/network"
)

// keepAliveInterval is how often a client is asked for a sign of life, and how long
// it may take to answer.
const keepAliveInterval = 20 * time.Second

// connection is one ssh connection.
type connection struct {
	host      *Host
	ctx       ssh.Context // done when the connection has ended
	conn      net.Conn
	address   netip.Addr
	allowance *allowance
	log       *slog.Logger

	channels    quota
	newSessions rate.Limiter
	hadSession  atomic.Bool
	sessions    atomic.Int32  // running; each has its own idle timeout
	pinging     chan struct{} // full while a ping is under way

	lastPing, previousPing atomic.Int64 // the time.Duration that each took
}

// connectionKey finds a connection in the context that Wish gives to handlers.
type connectionKey struct{}

func connectionOf(ctx ssh.Context) *connection { return ctx.Value(connectionKey{}).(*connection) }

// newConnection is called by Wish for each connection from a limitedListener.
func (h *Host) newConnection(ctx ssh.Context, conn net.Conn) net.Conn {
	if !h.connections.add() {
		return nil
	}
	limits, allowance := h.config.Limits, conn.(*limitedConn).allowance
	address := network.AddrPort(conn.RemoteAddr()).Addr()
	c := &connection{
		host: h, ctx: ctx, conn: conn, address: address, allowance: allowance, pinging: make(chan struct{}, 1),
		log:      h.logSampler.logger(h.config.Log, &allowance.logs).With("address", address),
		channels: quota{limit: limits.Channels}, newSessions: perMinute(limits.ConnectionsPerMinute),
	}
	ctx.SetValue(connectionKey{}, c)
	cancelClose := context.AfterFunc(h.stopped, c.close)
	context.AfterFunc(ctx, func() {
		cancelClose()
		h.connections.done()
	})
	c.monitor()
	return conn
}

// monitor arranges for the connection to close once it is idle, or its client has vanished.
func (c *connection) monitor() {
	idleTimeout, lastUsed := c.host.config.Limits.Idle, time.Now()
	c.host.connections.every(c.ctx, min(keepAliveInterval, idleTimeout), func() {
		conn := c.sshConn()
		if conn == nil || c.sessions.Load() > 0 {
			lastUsed = time.Now()
		}
		switch {
		case time.Since(lastUsed) >= idleTimeout:
			c.abort(errIdle)
		case conn != nil:
			c.host.limiter.queue.Wait() // behind the keys that came earlier
			c.ping(keepAliveInterval)
		}
	})
}

// ping asks the client for any answer, and closes the connection if none comes in time.
// Pings take turns, so that one does not measure its wait for another.
func (c *connection) ping(timeout time.Duration) (answered bool) {
	defer time.AfterFunc(timeout, c.close).Stop()
	select {
	case c.pinging <- struct{}{}:
		defer func() { <-c.pinging }()
	case <-c.ctx.Done():
		return false
	}
	start := time.Now()
	if _, _, err := c.sshConn().SendRequest("keepalive@openssh.com", true, nil); err != nil {
		return false
	}
	c.previousPing.Store(c.lastPing.Swap(int64(time.Since(start))))
	return true
}

// roundTrip is how long the last ping took.
func (c *connection) roundTrip() time.Duration { return time.Duration(c.lastPing.Load()) }

// usualRoundTrip is the better of the last two pings, because one can be slow by chance.
// It is 0 before the second.
func (c *connection) usualRoundTrip() time.Duration {
	return min(c.roundTrip(), time.Duration(c.previousPing.Load()))
}

// sshConn is nil until the handshake is over.
func (c *connection) sshConn() *gossh.ServerConn {
	conn, _ := c.ctx.Value(ssh.ContextKeyConn).(*gossh.ServerConn)
	return conn
}

func (c *connection) close() { _ = c.conn.Close() }

// abort ends a connection on which there is no way to say why.
func (c *connection) abort(reason *closeReason) {
	_ = c.refuse(reason)
	c.close()
}

// abortOnStderr ends a client that writes where nobody reads, as no real client does.
func (c *connection) abortOnStderr(channel gossh.Channel) {
	if n, _ := channel.Stderr().Read(make([]byte, 1)); n > 0 {
		c.abort(errInputRate)
	}
}

// refuse counts and logs a reason, and returns it.
func (c *connection) refuse(reason *closeReason) error {
	c.host.metrics.refused(reason)
	c.log.Debug("refused", "reason", reason.label)
	return reason
}
