package host

import (
	"context"
	"log/slog"
	"net"
	"net/netip"
	"slices"
	"sync"
	"time"

	"github.com/pires/go-proxyproto"

	"github.com/lolgrid/lolgrid/actors/network"
)

// proxyHeaderTimeout is ample, because a proxy sends its header as soon as it has connected.
const proxyHeaderTimeout = 5 * time.Second

// proxyListener takes players' addresses from the PROXY protocol. A trusted proxy must send
// a header, and nobody else's is read. The library's own listener reads the header when
// the address is first asked for, so one slow peer would hold up every later connection.
type proxyListener struct {
	net.Listener
	trusted  []netip.Prefix
	ringHost netip.Addr // may be invalid
	log      *slog.Logger
	waiting  quota // connections whose header has not come
	accepted chan accepted
	open     context.Context
	close    context.CancelFunc
	running  sync.WaitGroup
}

type accepted struct {
	conn net.Conn
	err  error
}

// behindProxies returns l itself if no proxy is trusted.
func (h *Host) behindProxies(l net.Listener, ringHost netip.Addr) net.Listener {
	if l == nil || len(h.config.TrustedProxies) == 0 {
		return l
	}
	p := &proxyListener{
		Listener: l, trusted: h.config.TrustedProxies, ringHost: ringHost, log: h.log,
		waiting: quota{limit: h.config.Limits.Connections}, accepted: make(chan accepted),
	}
	p.open, p.close = context.WithCancel(context.Background())
	p.running.Go(p.run)
	return p
}

func (l *proxyListener) Accept() (net.Conn, error) {
	select {
	case next := <-l.accepted:
		return next.conn, next.err
	case <-l.open.Done():
		return nil, net.ErrClosed
	}
}

func (l *proxyListener) Close() error {
	l.close()
	defer l.running.Wait()
	return l.Listener.Close()
}

func (l *proxyListener) run() {
	for l.open.Err() == nil {
		conn, err := l.Listener.Accept()
		switch {
		case err != nil || !l.trusts(conn):
			l.deliver(conn, err)
		case l.waiting.take():
			l.running.Go(func() {
				defer l.waiting.release()
				l.readHeader(conn)
			})
		default:
			_ = conn.Close()
		}
	}
}

func (l *proxyListener) trusts(conn net.Conn) bool {
	peer := network.AddrPort(conn.RemoteAddr()).Addr().Unmap().WithZone("")
	return slices.ContainsFunc(l.trusted, func(p netip.Prefix) bool { return p.Contains(peer) })
}

func (l *proxyListener) readHeader(conn net.Conn) {
	defer context.AfterFunc(l.open, func() { _ = conn.Close() })()
	stream := proxyproto.NewConn(conn, proxyproto.WithPolicy(proxyproto.REQUIRE), proxyproto.SetReadHeaderTimeout(proxyHeaderTimeout))
	if _, isTCP := stream.RemoteAddr().(*net.TCPAddr); stream.ProxyHeader() == nil || !isTCP {
		l.log.Warn("a trusted proxy sent no PROXY header for a TCP connection", "address", conn.RemoteAddr())
		_ = conn.Close()
		return
	}
	local := network.AddrPort(conn.LocalAddr())
	if l.ringHost.IsValid() {
		local = netip.AddrPortFrom(l.ringHost, local.Port())
	}
	l.deliver(&proxiedConn{stream, net.TCPAddrFromAddrPort(local)}, nil)
}

func (l *proxyListener) deliver(conn net.Conn, err error) {
	select {
	case l.accepted <- accepted{conn, err}:
	case <-l.open.Done():
		if err == nil {
			_ = conn.Close()
		}
	}
}

// proxiedConn has the player's address at one end and this host's own at the other, where
// the header has the proxy's. Ring ports are announced at that address.
type proxiedConn struct {
	*proxyproto.Conn
	local net.Addr
}

func (c *proxiedConn) LocalAddr() net.Addr { return c.local }

func (c *proxiedConn) CloseWrite() error {
	network.CloseWrite(c.Raw())
	return nil
}

// tcpConnOf finds the socket of a connection, which may have come through a proxy.
func tcpConnOf(conn net.Conn) (*net.TCPConn, bool) {
	if proxied, ok := conn.(*proxiedConn); ok {
		return proxied.TCPConn()
	}
	tcp, ok := conn.(*net.TCPConn)
	return tcp, ok
}
