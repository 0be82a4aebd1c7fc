package network

import "net"

// TryWrite writes all of p if conn is in memory and has room for it, and otherwise
// nothing. It saves the caller a goroutine to wait in.
func TryWrite(c net.Conn, p []byte) bool {
	if wrapper, ok := c.(interface{ NetConn() net.Conn }); ok {
		return TryWrite(wrapper.NetConn(), p)
	}
	memory, ok := c.(*conn)
	return ok && memory.out.tryWrite(p)
}
