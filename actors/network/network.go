// Package network hides how connections travel: over TCP, in memory, or, in the
// package below, through ssh.
package network

import (
	"context"
	"errors"
	"net"
	"net/netip"
	"strconv"
	"time"
)

// Network is all that a player may do to reach others. Its addresses are
// *net.TCPAddr, and its connections have CloseWrite.
type Network interface {
	// Listen opens a port, any free one if port is 0.
	Listen(ctx context.Context, port uint16) (net.Listener, error)
	// Dial connects to a host:port.
	Dial(ctx context.Context, address string) (net.Conn, error)
}

// Closer is a Network that its user must close.
type Closer interface {
	Network
	Close()
}

// Lobby is the lobby's address for a player who is on its host or in a tunnel to it.
const Lobby = "lobby:4241"

// TCP is this machine's own network.
type TCP struct{}

// Listen opens a port on every interface.
func (TCP) Listen(ctx context.Context, port uint16) (net.Listener, error) {
	return new(net.ListenConfig).Listen(ctx, "tcp", ":"+strconv.Itoa(int(port)))
}

// Dial connects to a host:port.
func (TCP) Dial(ctx context.Context, address string) (net.Conn, error) {
	return new(net.Dialer).DialContext(ctx, "tcp", address)
}

// AddrPort is a TCP address as a value, with IPv4 never mapped to IPv6.
func AddrPort(address net.Addr) netip.AddrPort {
	tcp, _ := address.(*net.TCPAddr)
	plain := tcp.AddrPort()
	return netip.AddrPortFrom(plain.Addr().Unmap(), plain.Port())
}

// Accept hands each connection to take, until the listener is closed.
func Accept(listener net.Listener, take func(net.Conn)) {
	closed := make(chan struct{})
	AcceptLoop(listener, func() { close(closed) }, take)
	<-closed
}

// AcceptLoop is Accept by way of Loop, so it may return early. It calls done once the listener
// is closed. Other errors, such as too many open files, are temporary, so it only pauses for them.
func AcceptLoop(listener net.Listener, done func(), take func(net.Conn)) {
	const pause = 100 * time.Millisecond
	Loop(listener, func() bool {
		switch conn, err := listener.Accept(); {
		case err == nil:
			take(conn)
		case errors.Is(err, net.ErrClosed):
			done()
			return false
		default:
			time.Sleep(pause)
		}
		return true
	})
}
