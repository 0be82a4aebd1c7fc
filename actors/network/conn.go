package network

import (
	"io"
	"net"
	"net/netip"
	"os"
	"sync"
	"syscall"
	"time"
)

const (
	maxUnread = 32 << 10 // a writer waits when so many bytes are unread
	maxIdle   = 256      // a larger buffer is let go once it is empty
)

// conn is one end of a connection in memory.
type conn struct {
	in, out       *stream
	local, remote netip.AddrPort
}

// Pipe connects a to b in memory. Unlike net.Pipe it has buffers and can be half
// closed, both of which lolspeak relies on.
func Pipe(a, b netip.AddrPort) (atA, atB net.Conn) {
	there, back := newStream(), newStream()
	return &conn{back, there, a, b}, &conn{there, back, b, a}
}

func (c *conn) Read(p []byte) (int, error)  { return c.in.read(p) }
func (c *conn) Write(p []byte) (int, error) { return c.out.write(p) }
func (c *conn) LocalAddr() net.Addr         { return net.TCPAddrFromAddrPort(c.local) }
func (c *conn) RemoteAddr() net.Addr        { return net.TCPAddrFromAddrPort(c.remote) }

func (c *conn) CloseWrite() error {
	c.out.change(func() { c.out.writer.closed = true })
	return nil
}

func (c *conn) Close() error {
	c.in.change(func() { c.in.reader.closed, c.in.unread = true, nil })
	_ = c.SetDeadline(time.Time{})
	return c.CloseWrite()
}

func (c *conn) SetDeadline(t time.Time) error {
	_ = c.SetReadDeadline(t)
	return c.SetWriteDeadline(t)
}

func (c *conn) SetReadDeadline(t time.Time) error {
	c.in.setDeadline(&c.in.reader, t)
	return nil
}

func (c *conn) SetWriteDeadline(t time.Time) error {
	c.out.setDeadline(&c.out.writer, t)
	return nil
}

// stream is one direction of a connection.
type stream struct {
	mu             sync.Mutex
	changed        sync.Cond
	unread         []byte
	reader, writer end
}

// end is the reading or the writing end of a stream.
type end struct {
	closed   bool
	deadline time.Time
	alarm    *time.Timer
}

func (e *end) err() error {
	switch {
	case e.closed:
		return net.ErrClosed
	case !e.deadline.IsZero() && !time.Now().Before(e.deadline):
		return os.ErrDeadlineExceeded
	}
	return nil
}

func newStream() *stream {
	s := new(stream)
	s.changed.L = &s.mu
	return s
}

func (s *stream) change(do func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	do()
	s.changed.Broadcast()
}

func (s *stream) setDeadline(e *end, t time.Time) {
	s.change(func() {
		if e.alarm != nil {
			e.alarm.Stop()
		}
		if e.deadline, e.alarm = t, nil; !t.IsZero() {
			e.alarm = time.AfterFunc(time.Until(t), func() { s.change(func() {}) })
		}
	})
}

func (s *stream) read(p []byte) (int, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for {
		switch err := s.reader.err(); {
		case err != nil:
			return 0, err
		case len(s.unread) > 0:
			return s.take(p), nil
		case s.writer.closed:
			return 0, io.EOF
		}
		s.changed.Wait()
	}
}

func (s *stream) take(p []byte) int {
	n := copy(p, s.unread)
	switch {
	case n < len(s.unread):
		s.unread = s.unread[n:]
	case n <= maxIdle && cap(s.unread) <= maxIdle:
		s.unread = s.unread[:0]
	default:
		s.unread = nil
	}
	s.changed.Broadcast()
	return n
}

func (s *stream) write(p []byte) (written int, err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for {
		if err := s.writer.err(); err != nil {
			return written, err
		}
		if s.reader.closed {
			return written, syscall.EPIPE
		}
		if n := min(len(p)-written, maxUnread-len(s.unread)); n > 0 {
			s.unread = append(s.unread, p[written:][:n]...)
			written += n
			s.changed.Broadcast()
		}
		if written == len(p) {
			return written, nil
		}
		s.changed.Wait()
	}
}
