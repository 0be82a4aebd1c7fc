package network

import "net"

// Direct is a connection in memory, used with no goroutine of its own to wait on it.
// That saves a host several hand-offs for each message, and most of its goroutines.
type Direct struct{ conn *conn }

// DirectOf reports whether a connection, or one that it wraps, is in memory.
func DirectOf(c net.Conn) (_ Direct, ok bool) {
	if wrapper, ok := c.(interface{ NetConn() net.Conn }); ok {
		return DirectOf(wrapper.NetConn())
	}
	memory, ok := c.(*conn)
	return Direct{memory}, ok
}

// TryWrite writes all of p if that takes no waiting, and otherwise nothing.
func (d Direct) TryWrite(p []byte) bool {
	s := d.conn.out
	s.mu.Lock()
	defer s.mu.Unlock()
	fits := s.writeErr() == nil && len(p) <= s.room()
	if fits {
		s.put(p)
	}
	return fits
}

// Tap gets what arrives on a connection, in the goroutine that writes it. Its
// methods must not block, nor use the connection.
type Tap interface {
	// Take returns how many of the bytes it used.
	Take(p []byte) int
	// Untapped is the last call: Take left some bytes, or the connection was closed.
	// Read gets the rest.
	Untapped()
}

// Tap sets the tap of a connection that nobody is reading.
func (d Direct) Tap(tap Tap) {
	s := d.conn.in
	s.change(func() {
		early := s.unread
		s.tap, s.unread = tap, nil
		if early != nil {
			s.put(early.Bytes())
		}
		if s.reader.closed || s.writer.closed {
			s.untap()
		}
	})
}

func (s *stream) untap() {
	if s.tap != nil {
		s.tap.Untapped()
		s.tap = nil
	}
}
