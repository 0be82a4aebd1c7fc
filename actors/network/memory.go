package network

import (
	"context"
	"math"
	"net"
	"net/netip"
	"sync"
	"syscall"
)

const (
	firstPort  = 1024
	maxBacklog = 4096 // connections that a listener has yet to accept
)

// The reserved block 240.0.0.0/4 is on no real network.
var memoryBlock = netip.MustParsePrefix("240.0.0.0/4")

// IsMemory reports whether the address is one that a Memory gives out.
func IsMemory(address netip.Addr) bool { return memoryBlock.Contains(address.Unmap()) }

// Memory is a network inside the process.
type Memory struct {
	mu     sync.Mutex // guards the nodes and their listeners too
	nodes  map[netip.Addr]*Node
	block  netip.Prefix
	last   netip.Addr
	joined uint16
}

// NewMemory returns a network with nobody on it.
func NewMemory() *Memory { return NewMemoryIn(memoryBlock) }

// NewMemoryIn is NewMemory with only a part of the addresses, so that several can be told apart.
func NewMemoryIn(block netip.Prefix) *Memory {
	return &Memory{nodes: map[netip.Addr]*Node{}, block: block, last: block.Addr()}
}

// Join adds a node with an address of its own.
func (m *Memory) Join() *Node {
	m.mu.Lock()
	defer m.mu.Unlock()
	for {
		m.last = m.last.Next()
		if !m.block.Contains(m.last) {
			m.last = m.block.Addr()
		} else if m.nodes[m.last] == nil {
			break
		}
	}
	// Nodes start at different ports, because a client uses its port to pick a number for a taken name.
	m.joined++
	node := &Node{memory: m, address: m.last, lastPort: firstPort + m.joined%(1<<15), listeners: map[uint16]*listener{}}
	m.nodes[node.address] = node
	return node
}

// Node is one machine's view of a Memory.
type Node struct {
	memory    *Memory
	address   netip.Addr
	lastPort  uint16
	listeners map[uint16]*listener // nil once closed
}

// Addr is the node's address.
func (n *Node) Addr() netip.Addr { return n.address }

// Listen opens a port, a fresh one if port is 0.
func (n *Node) Listen(_ context.Context, port uint16) (net.Listener, error) {
	n.memory.mu.Lock()
	defer n.memory.mu.Unlock()
	if port == 0 {
		port = n.freshPort()
	}
	address := netip.AddrPortFrom(n.address, port)
	switch {
	case n.listeners == nil:
		return nil, opError("listen", address, net.ErrClosed)
	case n.listeners[port] != nil:
		return nil, opError("listen", address, syscall.EADDRINUSE)
	}
	l := &listener{node: n, address: address}
	l.changed.L = &n.memory.mu
	n.listeners[port] = l
	return l, nil
}

// Dial connects to an ip:port at once, or is refused.
func (n *Node) Dial(ctx context.Context, address string) (net.Conn, error) {
	remote, err := netip.ParseAddrPort(address)
	if err != nil {
		return nil, &net.AddrError{Err: "no such address", Addr: address}
	}
	if err := ctx.Err(); err != nil {
		return nil, opError("dial", remote, err)
	}
	n.memory.mu.Lock()
	defer n.memory.mu.Unlock()
	if n.listeners == nil {
		return nil, opError("dial", remote, net.ErrClosed)
	}
	var l *listener
	if node := n.memory.nodes[remote.Addr()]; node != nil {
		l = node.listeners[remote.Port()]
	}
	if l == nil || len(l.backlog) == maxBacklog {
		return nil, opError("dial", remote, syscall.ECONNREFUSED)
	}
	near, far := Pipe(netip.AddrPortFrom(n.address, n.freshPort()), remote)
	l.backlog = append(l.backlog, far)
	l.wake()
	return near, nil
}

// Close ends the node's listeners. Its connections live on until they are closed.
func (n *Node) Close() {
	n.memory.mu.Lock()
	defer n.memory.mu.Unlock()
	for _, l := range n.listeners {
		l.close()
	}
	n.listeners = nil
	delete(n.memory.nodes, n.address)
}

// freshPort goes round all the ports before it comes back to one, so a caller
// from an old game does not reach a new one.
func (n *Node) freshPort() uint16 {
	for range math.MaxUint16 {
		n.lastPort = max(n.lastPort+1, firstPort)
		if n.listeners[n.lastPort] == nil {
			break
		}
	}
	return n.lastPort
}

func opError(op string, address netip.AddrPort, err error) error {
	return &net.OpError{Op: op, Net: "memory", Addr: net.TCPAddrFromAddrPort(address), Err: err}
}

type listener struct {
	node      *Node
	address   netip.AddrPort
	changed   sync.Cond
	backlog   []net.Conn
	closed    bool
	suspended *loop // waits to accept, with no goroutine
}

func (l *listener) Addr() net.Addr { return net.TCPAddrFromAddrPort(l.address) }

func (l *listener) Accept() (net.Conn, error) {
	l.changed.L.Lock()
	defer l.changed.L.Unlock()
	for len(l.backlog) == 0 {
		if l.closed {
			return nil, opError("accept", l.address, net.ErrClosed)
		}
		l.changed.Wait()
	}
	first := l.backlog[0]
	l.backlog[0], l.backlog = nil, l.backlog[1:]
	return first, nil
}

func (l *listener) Close() error {
	l.changed.L.Lock()
	defer l.changed.L.Unlock()
	if !l.closed {
		l.close()
	}
	return nil
}

func (l *listener) close() {
	for _, c := range l.backlog {
		_ = c.Close()
	}
	l.closed, l.backlog = true, nil
	delete(l.node.listeners, l.address.Port())
	l.wake()
}

// wake lets those who wait accept. The caller holds the lock.
func (l *listener) wake() {
	l.changed.Broadcast()
	if l.suspended != nil {
		go l.suspended.run()
		l.suspended = nil
	}
}

func (l *listener) suspend(accepter *loop) bool {
	l.changed.L.Lock()
	defer l.changed.L.Unlock()
	if l.closed || len(l.backlog) > 0 {
		return false
	}
	l.suspended = accepter
	return true
}
