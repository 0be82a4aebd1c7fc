package host

import (
	"context"
	"io"
	"net"
	"sync"
	"time"

	"golang.org/x/time/rate"

	"github.com/lolgrid/lolgrid/actors/background"
	"github.com/lolgrid/lolgrid/actors/network"
)

const (
	maxRefusalsAtOnce = 256 // beyond that, a connection is closed with no reason given
	refuseTimeout     = time.Second

	// sendBuffer keeps the kernel from queueing seconds of stale frames for a slow
	// terminal, which should skip them.
	sendBuffer = 64 << 10

	// connectionOverhead is the bytes a minute that one connection may send besides its
	// keys: several times what a tunnel carries in a fast game.
	connectionOverhead = 1 << 20

	// readTurn is how long a connection may go on reading after it has waited in the queue.
	// Otherwise a key that came during that wait would wait again.
	readTurn = 10 * time.Millisecond
)

// limitedListener applies the limits on connections before a byte of them is read.
type limitedListener struct {
	net.Listener
	host     *Host
	encode   func(reason error) []byte
	refusing quota
}

func (h *Host) limitListener(l net.Listener, encode func(reason error) []byte) net.Listener {
	return &limitedListener{Listener: l, host: h, encode: encode, refusing: quota{limit: maxRefusalsAtOnce}}
}

func (l *limitedListener) Accept() (net.Conn, error) {
	limiter := l.host.limiter
	for {
		conn, err := l.Listener.Accept()
		if err != nil {
			return nil, err
		}
		allowance, reason := limiter.acquire(network.AddrPort(conn.RemoteAddr()).Addr())
		if reason != nil {
			l.refuse(conn, reason)
			continue
		}
		if tcp, ok := tcpConnOf(conn); ok {
			_ = tcp.SetWriteBuffer(sendBuffer)
		}
		open, cancel := context.WithCancel(context.Background())
		return &limitedConn{
			Conn: conn, allowance: allowance, open: open, queue: limiter.queue,
			traffic: perMinute(limiter.limits.InputPerMinute + connectionOverhead),
			release: sync.OnceFunc(func() { cancel(); limiter.release(allowance) }),
		}, nil
	}
}

// refuse sends the reason, and reads for a moment before it closes. Closing with unread
// data would reset the connection, and the client could lose the reason.
func (l *limitedListener) refuse(conn net.Conn, reason *closeReason) {
	l.host.metrics.refused(reason)
	if !l.refusing.take() {
		_ = conn.Close()
		return
	}
	l.host.background.Go(func() {
		defer l.refusing.release()
		_ = conn.SetDeadline(time.Now().Add(refuseTimeout))
		_, _ = conn.Write(l.encode(reason))
		_, _ = io.Copy(io.Discard, conn)
		_ = conn.Close()
	})
}

// limitedConn limits the rate at which a connection is read. The ssh library would
// otherwise answer requests, and buffer 2 MiB for each channel, as fast as they came.
type limitedConn struct {
	net.Conn
	allowance *allowance
	traffic   rate.Limiter    // of this connection alone
	open      context.Context // done once the connection is closed
	queue     background.Queue
	turnBegan time.Time // when it last left the queue
	release   func()
}

func (c *limitedConn) Read(p []byte) (int, error) {
	n, err := c.Conn.Read(p)
	sleep(c.open, reserve(&c.traffic, time.Now(), n))
	c.allowance.traffic.charge(n)
	c.allowance.traffic.wait(c.open)
	if time.Since(c.turnBegan) > readTurn {
		c.queue.Wait()
		c.turnBegan = time.Now()
	}
	return n, err
}

func (c *limitedConn) Close() error {
	c.release()
	return c.Conn.Close()
}

func (c *limitedConn) CloseWrite() error {
	network.CloseWrite(c.Conn)
	return nil
}
