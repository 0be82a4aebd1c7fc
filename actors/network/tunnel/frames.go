package tunnel

import (
	"bufio"
	"encoding/binary"
	"errors"
	"io"
	"sync/atomic"
	"time"

	"github.com/hashicorp/yamux"
	"golang.org/x/time/rate"

	"github.com/lolgrid/lolgrid/actors/internal/mux"
)

// A yamux frame starts with a version, a type, flags, a stream and a length.
const (
	frameHeaderSize = 12
	dataFrame       = 0
	pingFrame       = 2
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

	header []byte // of a frame whose body is the next write
}

func newFrameConn(conn io.ReadWriteCloser) *frameConn {
	return &frameConn{ReadWriteCloser: conn, in: bufio.NewReaderSize(conn, readBuffer), pings: rate.NewLimiter(pingRate, pingBurst)}
}

func bodySize(header []byte) int64 {
	if header[1] != dataFrame {
		return 0
	}
	return int64(binary.BigEndian.Uint32(header[8:]))
}

func (c *frameConn) Read(p []byte) (int, error) {
	if c.unread == 0 {
		header, err := c.in.Peek(frameHeaderSize)
		switch {
		case err != nil:
			return 0, err
		case header[1] != pingFrame:
			c.heardData.Store(true)
		case !c.pings.Allow():
			return 0, errPingFlood
		}
		c.unread = frameHeaderSize + bodySize(header)
	}
	n, err := c.in.Read(p[:min(int64(len(p)), c.unread)])
	c.unread -= int64(n)
	c.heard.Store(true)
	return n, err
}

// Write sends a header together with its body. yamux writes them apart, which would
// double the ssh packets.
func (c *frameConn) Write(p []byte) (int, error) {
	frame := p
	switch {
	case c.header != nil:
		c.header = append(c.header, p...)
		frame, c.header = c.header, nil
	case bodySize(p) > 0:
		c.header = append(make([]byte, 0, 128), p...)
		return len(p), nil
	}
	if _, err := c.ReadWriteCloser.Write(frame); err != nil {
		return 0, err
	}
	return len(p), nil
}
