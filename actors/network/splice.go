package network

import (
	"errors"
	"io"
	"sync"
)

// A game's messages are small, and a host splices thousands of connections.
const spliceBuffer = 2 << 10

// CloseWrite tells the other end that nothing more is coming. A connection that
// cannot be half closed is closed.
func CloseWrite(conn io.Closer) {
	if half, ok := conn.(interface{ CloseWrite() error }); ok {
		_ = half.CloseWrite()
	} else {
		_ = conn.Close()
	}
}

// Splice copies both ways, passing half-closes on, until both ways have ended.
// Then it closes a and b.
func Splice(a, b io.ReadWriteCloser) {
	var back sync.WaitGroup
	back.Go(func() { copyOneWay(a, b) })
	copyOneWay(b, a)
	back.Wait()
	_ = a.Close()
	_ = b.Close()
}

// copyOneWay closes nothing after a failed write, because the peer's last messages
// may still be on their way back.
func copyOneWay(to, from io.ReadWriteCloser) {
	buffer := make([]byte, spliceBuffer)
	for {
		n, err := from.Read(buffer)
		if n > 0 {
			if _, err := to.Write(buffer[:n]); err != nil {
				return
			}
		}
		if errors.Is(err, io.EOF) {
			CloseWrite(to)
			return
		}
		if err != nil {
			_ = to.Close()
			return
		}
	}
}
