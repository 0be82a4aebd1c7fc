// Package mux runs yamux sessions that write each frame at once, and end without a busy loop.
//
// In yamux 0.1.2, every goroutine that waits on a stream spins from the moment that its
// session starts to close until the session's own read has ended. That can take seconds.
// So a session here closes only after that read has failed.
package mux

import (
	"io"
	"sync"

	"github.com/hashicorp/yamux"
)

// maxKeptFrame keeps one download from leaving a large buffer in a session.
const maxKeptFrame = 4 << 10

// Side is yamux.Client or yamux.Server.
type Side func(io.ReadWriteCloser, *yamux.Config) (*yamux.Session, error)

// Session is a yamux session.
type Session struct {
	*yamux.Session
	conn *sessionConn
}

// Start runs a session on conn, whose Close must end its reads. It turns off the
// config's keep-alive and its timeout for opening a stream, since both close the session.
func Start(side Side, conn io.ReadWriteCloser, config *yamux.Config) (*Session, error) {
	config.EnableKeepAlive, config.StreamOpenTimeout = false, 0
	wrapped := &sessionConn{ReadWriter: conn, hangUp: sync.OnceValue(conn.Close), closed: make(chan struct{})}
	session, err := side(wrapped, config)
	if err != nil {
		return nil, err
	}
	return &Session{session, wrapped}, nil
}

// Close closes the connection, and waits for the session to end.
func (s *Session) Close() error {
	err := s.conn.hangUp()
	<-s.CloseChan()
	_ = s.Session.Close() // waits for the close that the failed read began
	return err
}

// sessionConn is the connection as yamux sees it.
type sessionConn struct {
	io.ReadWriter
	hangUp func() error  // closes the real connection
	closed chan struct{} // by yamux
	frame  []byte        // holds a header until its body is written
}

// Write sends a header together with its body. yamux writes them apart, which would double
// the packets. It holds an error back until the read has failed too.
func (c *sessionConn) Write(p []byte) (int, error) {
	c.frame = append(c.frame, p...)
	if int64(len(c.frame)) < HeaderSize+Header(c.frame).BodySize() {
		return len(p), nil
	}
	_, err := c.ReadWriter.Write(c.frame)
	c.frame = c.frame[:0]
	if cap(c.frame) > maxKeptFrame {
		c.frame = nil
	}
	if err != nil {
		_ = c.hangUp()
		<-c.closed
		return 0, err
	}
	return len(p), nil
}

// Close does not wait, because the streams are spinning by now. yamux calls it once.
func (c *sessionConn) Close() error {
	close(c.closed)
	go func() { _ = c.hangUp() }()
	return nil
}
