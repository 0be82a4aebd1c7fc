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
	var ways sync.WaitGroup
	ways.Add(2)
	go copyOneWay(a, b, ways.Done)
	copyOneWay(b, a, ways.Done)
	ways.Wait()
	_ = a.Close()
	_ = b.Close()
}

// copyOneWay closes nothing after a failed write, because the peer's last messages
// may still be on their way back.
func copyOneWay(to, from io.ReadWriteCloser, done func()) {
	buffer := make([]byte, spliceBuffer)
	Loop(from, func() bool {
		n, err := from.Read(buffer)
		var writeErr error
		if n > 0 {
			_, writeErr = to.Write(buffer[:n])
		}
		switch {
		case writeErr != nil:
		case errors.Is(err, io.EOF):
			CloseWrite(to)
		case err != nil:
			_ = to.Close()
		default:
			return true
		}
		done()
		return false
	})
}
