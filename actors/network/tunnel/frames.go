package tunnel

import (
	"bufio"
	"errors"
	"io"
	"sync/atomic"
	"time"

	"github.com/hashicorp/yamux"
	"golang.org/x/time/rate"

	"github.com/lolgrid/lolgrid/actors/internal/mux"
)

const (
	// yamux starts a goroutine for each ping, so a flood of them must end the tunnel.
	pingRate, pingBurst = 4, 32

	readBuffer = 512
	// streamTimeout is how long the other side may take to read or close a stream.
	streamTimeout = 30 * time.Second
)

var errPingFlood = errors.New("too many pings")

// newSession runs yamux with its smallest window, which is 256 KiB for each stream.
// A stream's buffer grows only as far as bytes wait in it.
func newSession(side mux.Side, conn *frameConn) (*mux.Session, error) {
	config := yamux.DefaultConfig()
	config.AcceptBacklog, config.LogOutput = 32, io.Discard
	config.ConnectionWriteTimeout, config.StreamCloseTimeout = streamTimeout, streamTimeout
	return mux.Start(side, conn, config)
}

// frameConn sits below yamux, and knows where its frames begin.
type frameConn struct {
	io.ReadWriteCloser
	heard     atomic.Bool // something has arrived
	heardData atomic.Bool // more than pings

	in     *bufio.Reader
	unread int64 // of the frame that is being read
	pings  *rate.Limiter
}

func newFrameConn(conn io.ReadWriteCloser) *frameConn {
	return &frameConn{ReadWriteCloser: conn, in: bufio.NewReaderSize(conn, readBuffer), pings: rate.NewLimiter(pingRate, pingBurst)}
}

func (c *frameConn) Read(p []byte) (int, error) {
	if c.unread == 0 {
		next, err := c.in.Peek(mux.HeaderSize)
		header := mux.Header(next)
		switch {
		case err != nil:
			return 0, err
		case !header.IsPing():
			c.heardData.Store(true)
		case !c.pings.Allow():
			return 0, errPingFlood
		}
		c.unread = mux.HeaderSize + header.BodySize()
	}
	n, err := c.in.Read(p[:min(int64(len(p)), c.unread)])
	c.unread -= int64(n)
	c.heard.Store(true)
	return n, err
}
