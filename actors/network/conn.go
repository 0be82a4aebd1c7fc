package network

import (
	"net"
	"net/netip"
	"time"
)

// conn is one end of a connection in memory.
type conn struct {
	in, out       *stream
	local, remote netip.AddrPort
}

// Pipe connects a to b in memory. Unlike net.Pipe it has buffers and can be half
// closed, both of which lolspeak relies on.
func Pipe(a, b netip.AddrPort) (atA, atB net.Conn) {
	var p struct { // one object, because a host has thousands
		there, back stream
		a, b        conn
	}
	p.there.changed.L, p.back.changed.L = &p.there.mu, &p.back.mu
	p.a, p.b = conn{&p.back, &p.there, a, b}, conn{&p.there, &p.back, b, a}
	return &p.a, &p.b
}

func (c *conn) Read(p []byte) (int, error)  { return c.in.read(p) }
func (c *conn) Write(p []byte) (int, error) { return c.out.write(p) }
func (c *conn) LocalAddr() net.Addr         { return net.TCPAddrFromAddrPort(c.local) }
func (c *conn) RemoteAddr() net.Addr        { return net.TCPAddrFromAddrPort(c.remote) }

func (c *conn) suspend(reader *loop) bool { return c.in.suspend(reader) }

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
