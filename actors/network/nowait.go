package network

import (
	"io"
	"net"
)

// unwrap returns the connection or listener inside any wrappers.
func unwrap(wrapped io.Closer) io.Closer {
	switch w := wrapped.(type) {
	case interface{ NetConn() net.Conn }:
		return unwrap(w.NetConn())
	case interface{ NetListener() net.Listener }:
		return unwrap(w.NetListener())
	}
	return wrapped
}

// TryWrite writes all of p if conn is in memory and has room for it, and otherwise
// nothing. It saves the caller a goroutine to wait in.
func TryWrite(c net.Conn, p []byte) bool {
	memory, ok := unwrap(c).(*conn)
	return ok && memory.out.tryWrite(p)
}

// source is a connection or a listener in memory.
type source interface {
	// suspend keeps a loop, to run it on a new goroutine once reading or accepting would
	// not block. It reports false, and keeps nothing, if that is so already.
	suspend(*loop) bool
}

// Loop calls step, which reads or accepts on input, until step reports false.
//
// If input is in memory and has nothing, Loop returns early, and a new goroutine goes on
// when it has. A host has tens of thousands of quiet connections, and each goroutine that
// waits makes every garbage collection longer.
func Loop(input io.Closer, step func() (again bool)) {
	memory, _ := unwrap(input).(source)
	(&loop{memory, step}).run()
}

type loop struct {
	memory source // nil if the input is not in memory
	step   func() bool
}

func (l *loop) run() {
	for l.memory == nil || !l.memory.suspend(l) {
		if !l.step() {
			return
		}
	}
}
