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
	"github.com/lolgrid/lolgrid/proto"
)

const (
	maxRefusing = 256 // beyond so many at once, a refusal is a bare close
	refusalTime = time.Second

	// sendBuffer keeps the kernel from queueing seconds of stale frames for a slow
	// terminal, which should skip them.
	sendBuffer = 64 << 10
)

// limiter limits connections before a byte of them is read.
type limiter struct {
	limits   Limits
	metrics  *metrics
	open     quota
	refusals quota
	refusing sync.WaitGroup

	mu      sync.Mutex
	origins map[netip.Prefix]*origin
	swept   time.Time
}

// origin is what one household has been doing.
type origin struct {
	open quota
	pace *rate.Limiter
}

func newLimiter(limits Limits, metrics *metrics) *limiter {
	return &limiter{
		limits: limits, metrics: metrics, origins: map[netip.Prefix]*origin{},
		open: quota{limit: limits.Connections}, refusals: quota{limit: maxRefusing},
	}
}

// admit counts a connection until release is called, or says why it cannot.
func (l *limiter) admit(address netip.Addr) (release func(), why refusal) {
	if !l.open.take() {
		return nil, errFull
	}
	household := proto.SubscriberPrefix(address)
	if !household.IsValid() {
		return l.open.release, refusal{}
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	switch from := l.origin(household); {
	case !from.pace.Allow():
		why = errHasty
	case !from.open.take():
		why = errCrowded
	default:
		return func() { from.open.release(); l.open.release() }, refusal{}
	}
	l.open.release()
	return nil, why
}

func (l *limiter) origin(household netip.Prefix) *origin {
	if time.Since(l.swept) > time.Minute {
		l.swept = time.Now()
		maps.DeleteFunc(l.origins, func(_ netip.Prefix, o *origin) bool {
			return o.open.taken() == 0 && int(o.pace.Tokens()) == o.pace.Burst()
		})
	}
	if l.origins[household] == nil {
		l.origins[household] = &origin{quota{limit: l.limits.AddressConnections}, perMinute(l.limits.ConnectionsPerMinute)}
	}
	return l.origins[household]
}

// refuse reads for a moment after its last word, which a reset would wipe out.
func (l *limiter) refuse(conn net.Conn, lastWord []byte) {
	if !l.refusals.take() {
		_ = conn.Close()
		return
	}
	l.refusing.Go(func() {
		defer l.refusals.release()
		_ = conn.SetDeadline(time.Now().Add(refusalTime))
		_, _ = conn.Write(lastWord)
		_, _ = io.Copy(io.Discard, conn)
		_ = conn.Close()
	})
}

// guard returns a listener that accepts only what the limiter admits.
func (l *limiter) guard(listener net.Listener, word func(refusal) []byte) net.Listener {
	return &guarded{listener, l, word}
}

type guarded struct {
	net.Listener
	limiter *limiter
	word    func(refusal) []byte
}

func (g *guarded) Accept() (net.Conn, error) {
	for {
		conn, err := g.Listener.Accept()
		if err != nil {
			return nil, err
		}
		release, why := g.limiter.admit(network.AddrPort(conn.RemoteAddr()).Addr())
		if release == nil {
			g.limiter.metrics.refused(why)
			g.limiter.refuse(conn, g.word(why))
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
