package tunnel

import (
	"context"
	"errors"
	"io"
	"net"
	"net/netip"
	"sync"
	"time"

	"github.com/hashicorp/yamux"

	"github.com/lolgrid/lolgrid/actors/internal/mux"
	"github.com/lolgrid/lolgrid/actors/network"
	"github.com/lolgrid/lolgrid/proto"
)

const (
	// A quiet host is pinged at each check, and given up after silentChecks of them.
	// That is longer than any stall that the referee allows for.
	checkInterval = time.Second
	silentChecks  = 5
)

// ErrLost means that the tunnel has ended.
var ErrLost = errors.New("the connection to the host was lost")

// Client is the player's end of a tunnel, and a network.Network. Each stream is spliced to
// a connection in memory, which, unlike a stream, can be closed without waiting for the host.
type Client struct {
	session *mux.Session
	node    *network.Node // has a listener for each port that is open on the host
	notify  func(Notice)
	running sync.WaitGroup
}

// Connect reads the host's opening line from a session that runs [Command]. The client
// owns conn, whose Close must end its reads. It calls notify from its own goroutines.
func Connect(conn io.ReadWriteCloser, notify func(Notice)) (*Client, error) {
	frames := newFrameConn(conn)
	if err := readGreeting(frames.in); err != nil {
		_ = conn.Close()
		return nil, err
	}
	session, err := newSession(yamux.Client, frames)
	if err != nil {
		return nil, err
	}
	c := &Client{session: session, node: network.NewMemory().Join(), notify: notify}
	c.running.Go(c.accept)
	c.running.Go(func() { c.watch(frames) })
	return c, nil
}

func readGreeting(r io.Reader) error {
	line, err := readLine(r)
	switch {
	case errors.Is(err, errLongLine):
		return ErrNotAHost
	case err != nil:
		return ErrLost
	}
	host, err := parseVersion(string(line))
	if err != nil {
		return err
	}
	return compareVersions(version, host)
}

// Done is closed when the tunnel has ended.
func (c *Client) Done() <-chan struct{} { return c.session.CloseChan() }

// Close ends the tunnel. After it, notify is no longer called.
func (c *Client) Close() {
	_ = c.session.Close()
	c.running.Wait()
}

// watch closes the tunnel if the host stays silent. It counts checks and not time, so
// that a process that was suspended pings the host before it gives up.
func (c *Client) watch(frames *frameConn) {
	for silent := 0; silent < silentChecks; {
		select {
		case <-c.Done():
			return
		case <-time.After(checkInterval):
		}
		if frames.heard.Swap(false) {
			silent = 0
		} else {
			silent++
			c.running.Go(func() { _, _ = c.session.Ping() })
		}
	}
	_ = c.session.Close()
}

func (c *Client) accept() {
	defer c.node.Close()
	for {
		stream, err := c.session.AcceptStream()
		if err != nil {
			return
		}
		opening, _ := read[header](stream) // the zero header is of no kind
		switch opening.Kind {
		case callerStream:
			conn, err := c.node.Dial(context.Background(), netip.AddrPortFrom(c.node.Addr(), opening.Port).String())
			if err == nil {
				go c.splice(stream, conn)
				continue
			}
		case noticeStream:
			c.notify(Notice{proto.Clean(opening.Notice.Text), opening.Notice.Final})
		}
		_ = stream.Close()
	}
}

// open starts a stream, without waiting for the host.
func (c *Client) open(opening header) net.Conn {
	remote, _ := netip.ParseAddrPort(opening.Address) // the lobby has only a name
	near, far := network.Pipe(netip.AddrPortFrom(c.node.Addr(), 0), remote)
	_ = write(near, opening) // a new pipe has room
	go func() {
		stream, err := c.session.OpenStream()
		if err != nil {
			_ = far.Close()
			return
		}
		c.splice(stream, far)
	}()
	return near
}

// splice copies until both ways have ended. If the tunnel ends first, the user of conn
// still gets all that had arrived.
func (c *Client) splice(stream, conn net.Conn) {
	sent := make(chan struct{})
	go func() {
		defer close(sent)
		_, _ = io.Copy(stream, conn)
		_ = stream.Close() // closes only this way
	}()
	_, _ = io.Copy(conn, stream)
	network.CloseWrite(conn)
	select {
	case <-sent:
	case <-c.Done():
	}
	_ = conn.Close()
	<-sent
}

// ask starts a stream, and waits for the host to agree.
func (c *Client) ask(ctx context.Context, opening header) (net.Conn, answer, error) {
	conn := c.open(opening)
	stop := context.AfterFunc(ctx, func() { _ = conn.Close() })
	reply, err := read[answer](conn)
	switch {
	case !stop():
		err = ctx.Err()
	case err != nil:
		err = ErrLost
	case reply.Error != "":
		err = errors.New(proto.Clean(reply.Error))
	default:
		return conn, reply, nil
	}
	_ = conn.Close()
	return nil, reply, err
}

// Open connects to one of the host's services. It never blocks, and neither does
// network.TryWrite on the connection.
func (c *Client) Open(service Service) net.Conn {
	return c.open(header{Kind: serviceStream, Service: service})
}

// Dial connects to the lobby or a neighbour.
func (c *Client) Dial(ctx context.Context, address string) (net.Conn, error) {
	conn, _, err := c.ask(ctx, header{Kind: dialStream, Address: address})
	return conn, err
}

// Listen opens a port on the player's network at the host, any free one if port is 0.
func (c *Client) Listen(ctx context.Context, port uint16) (net.Listener, error) {
	conn, reply, err := c.ask(ctx, header{Kind: listenStream, Port: port})
	if err != nil {
		return nil, err
	}
	listener, err := c.node.Listen(ctx, reply.Port)
	if err != nil {
		_ = conn.Close()
		return nil, err
	}
	return hostListener{listener, conn}, nil
}

// hostListener also closes its port on the host.
type hostListener struct {
	net.Listener
	stream net.Conn
}

func (l hostListener) Close() error {
	_ = l.stream.Close()
	return l.Listener.Close()
}
