package host

import (
	"io"
	"maps"
	"net"
	"net/netip"
	"sync"
	"time"

	"golang.org/x/time/rate"

	"github.com/lolgrid/lolgrid/actors/network"
)

const (
	maxRefusing = 256 // beyond so many at once, a refusal is a bare close
	refusalTime = time.Second

	// sendBuffer keeps the kernel from queueing seconds of stale frames for a slow
	// terminal, which should skip them.
	sendBuffer = 64 << 10
)

// gate limits connections before a byte of them is read.
type gate struct {
	limits   Limits
	metrics  *metrics
	open     quota
	refusals quota
	refusing sync.WaitGroup

	mu      sync.Mutex
	origins map[netip.Prefix]*origin
	swept   time.Time
}

// origin is what one IPv4 address, or one IPv6 /64, has been doing.
type origin struct {
	open quota
	pace *rate.Limiter
}

func newGate(limits Limits, metrics *metrics) *gate {
	return &gate{
		limits: limits, metrics: metrics, origins: map[netip.Prefix]*origin{},
		open: quota{limit: limits.Connections}, refusals: quota{limit: maxRefusing},
	}
}

// admit counts a connection until release is called, or says why it cannot.
func (g *gate) admit(address netip.Addr) (release func(), why refusal) {
	if !g.open.take() {
		return nil, errFull
	}
	if address.IsLoopback() {
		return g.open.release, refusal{}
	}
	g.mu.Lock()
	defer g.mu.Unlock()
	switch from := g.origin(address); {
	case !from.pace.Allow():
		why = errHasty
	case !from.open.take():
		why = errCrowded
	default:
		return func() { from.open.release(); g.open.release() }, refusal{}
	}
	g.open.release()
	return nil, why
}

func (g *gate) origin(address netip.Addr) *origin {
	if time.Since(g.swept) > time.Minute {
		g.swept = time.Now()
		maps.DeleteFunc(g.origins, func(_ netip.Prefix, o *origin) bool {
			return o.open.taken() == 0 && int(o.pace.Tokens()) == o.pace.Burst()
		})
	}
	prefix, _ := address.Prefix(min(address.BitLen(), 64))
	if g.origins[prefix] == nil {
		g.origins[prefix] = &origin{quota{limit: g.limits.AddressConnections}, perMinute(g.limits.ConnectionsPerMinute)}
	}
	return g.origins[prefix]
}

// refuse reads for a moment after its last word, which a reset would wipe out.
func (g *gate) refuse(conn net.Conn, lastWord []byte) {
	if !g.refusals.take() {
		_ = conn.Close()
		return
	}
	g.refusing.Go(func() {
		defer g.refusals.release()
		_ = conn.SetDeadline(time.Now().Add(refusalTime))
		_, _ = conn.Write(lastWord)
		_, _ = io.Copy(io.Discard, conn)
		_ = conn.Close()
	})
}

// guard returns a listener that accepts only what the gate admits.
func (g *gate) guard(l net.Listener, word func(refusal) []byte) net.Listener {
	return &guarded{l, g, word}
}

type guarded struct {
	net.Listener
	gate *gate
	word func(refusal) []byte
}

func (l *guarded) Accept() (net.Conn, error) {
	for {
		conn, err := l.Listener.Accept()
		if err != nil {
			return nil, err
		}
		release, why := l.gate.admit(network.AddrPort(conn.RemoteAddr()).Addr())
		if release == nil {
			l.gate.metrics.refused(why)
			l.gate.refuse(conn, l.word(why))
			continue
		}
		if tcp, ok := conn.(*net.TCPConn); ok {
			_ = tcp.SetWriteBuffer(sendBuffer)
		}
		return &admitted{Conn: conn, release: release}, nil
	}
}

type admitted struct {
	net.Conn
	release func()
	once    sync.Once
}

func (c *admitted) Close() error {
	c.once.Do(c.release)
	return c.Conn.Close()
}

func (c *admitted) CloseWrite() error {
	network.CloseWrite(c.Conn)
	return nil
}
