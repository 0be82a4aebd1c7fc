package cluster

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"net"
	"runtime/debug"
	"sync"
	"time"

	"golang.org/x/time/rate"

	"github.com/lolgrid/lolgrid/actors/lobby/peer"
	"github.com/lolgrid/lolgrid/actors/lobby/record"
	"github.com/lolgrid/lolgrid/actors/network"
)

// maxHandshakes bounds the connections that have yet to show that they are hosts.
const maxHandshakes = 256

// mesh keeps one link to each other host. The host with the higher number dials.
type mesh struct {
	Config
	id      record.HostID
	tls     *tls.Config
	handler Handler

	ctx          context.Context
	stop         context.CancelFunc
	tasks, dials sync.WaitGroup
	dialWarnings rate.Sometimes

	mu       sync.Mutex
	links    map[record.HostID]*Link
	dialling map[record.HostID]bool // from the dial until its link has ended
}

func newMesh(config Config, id record.HostID, secure *tls.Config) *mesh {
	m := &mesh{
		Config: config, id: id, tls: secure, dialWarnings: rate.Sometimes{Interval: time.Minute},
		links: map[record.HostID]*Link{}, dialling: map[record.HostID]bool{},
	}
	m.ctx, m.stop = context.WithCancel(context.Background())
	return m
}

func (m *mesh) start(handler Handler) {
	m.handler = handler
	handshakes := make(chan struct{}, maxHandshakes)
	m.spawn(func() {
		network.Accept(m.Listener, func(conn net.Conn) {
			select {
			case handshakes <- struct{}{}:
			default:
				_ = conn.Close()
				return
			}
			m.spawn(func() {
				link, err := m.handshake(tls.Server(conn, m.tls), 0)
				<-handshakes
				if err == nil {
					m.serve(link, func() {})
				}
			})
		})
	})
}

// spawn runs work on a goroutine that close waits for. A panic costs only that work.
func (m *mesh) spawn(work func()) {
	m.tasks.Go(func() {
		defer func() {
			if fault := recover(); fault != nil {
				m.Log.Error("a link between hosts panicked", "panic", fault, "stack", string(debug.Stack()))
			}
		}()
		work()
	})
}

// connect dials each host with a lower number that has no link yet.
func (m *mesh) connect(hosts []record.Host) {
	m.mu.Lock()
	defer m.mu.Unlock()
	for _, host := range hosts {
		// A host with this one's address is the process that it has replaced.
		if host.ID < m.id && host.Address != m.Address && !m.dialling[host.ID] {
			m.dialling[host.ID] = true
			m.dials.Add(1)
			m.spawn(func() { m.dial(host) })
		}
	}
}

func (m *mesh) dial(host record.Host) {
	tried := sync.OnceFunc(m.dials.Done)
	defer func() {
		tried()
		m.mu.Lock()
		defer m.mu.Unlock()
		delete(m.dialling, host.ID)
	}()
	ctx, cancel := context.WithTimeout(m.ctx, linkTimeout)
	defer cancel()
	var link *Link
	conn, err := m.Network.Dial(ctx, host.Address)
	if err == nil {
		link, err = m.handshake(tls.Client(conn, m.tls), host.ID)
	}
	if err == nil {
		m.serve(link, tried)
	} else if m.ctx.Err() == nil {
		m.dialWarnings.Do(func() { m.Log.Warn("a host cannot be reached", "host", host.ID, "address", host.Address, "error", err) })
	}
}

// handshake turns a connection into a link, or closes it. The host that was dialled is 0
// at the end that listens.
func (m *mesh) handshake(conn *tls.Conn, dialled record.HostID) (*Link, error) {
	ctx, cancel := context.WithTimeout(m.ctx, linkTimeout)
	defer cancel()
	keepOpen := context.AfterFunc(ctx, func() { _ = conn.NetConn().Close() })
	other, err := m.exchangeIDs(conn, dialled)
	if err != nil {
		return nil, err
	}
	link, err := newLink(other, conn, dialled != 0)
	if err == nil {
		keepOpen()
	}
	return link, err
}

// exchangeIDs returns the other host's number. Each end sends its own number and then the
// one that it expects. The end that dialled goes first.
func (m *mesh) exchangeIDs(conn *tls.Conn, dialled record.HostID) (record.HostID, error) {
	if dialled != 0 {
		if _, err := conn.Write([]byte{byte(m.id), byte(dialled)}); err != nil {
			return 0, err
		}
	}
	var ids [2]byte
	if _, err := io.ReadFull(conn, ids[:]); err != nil {
		return 0, err
	}
	other, expected := record.HostID(ids[0]), record.HostID(ids[1])
	if expected != m.id {
		return 0, errors.New("another host has that address now")
	}
	if dialled != 0 {
		return other, nil
	}
	_, err := conn.Write([]byte{byte(m.id), byte(other)})
	return other, err
}

// serve runs a link to its end, in place of any older one to that host. It calls linked
// once the handler knows of it.
func (m *mesh) serve(link *Link, linked func()) {
	m.mu.Lock()
	old := m.links[link.Host]
	m.links[link.Host] = link
	m.mu.Unlock()
	if old != nil {
		_ = old.session.Close()
		<-old.done
	}
	defer m.forget(link)
	m.Log.Info("host linked", "host", link.Host)
	m.handler.Linked(link)
	linked()

	failed := make(chan error, 1)
	m.spawn(func() {
		if err := link.write(m.ctx.Done()); err != nil {
			failed <- fmt.Errorf("cannot send: %w", err)
			_ = link.session.Close()
		}
	})
	m.spawn(func() { m.answerRequests(link) })
	readErr := link.read(func(message peer.Message) { m.handler.Heard(link.Host, message) })
	var writeErr error
	select {
	case writeErr = <-failed:
	default:
	}
	m.Log.Info("host unlinked", "host", link.Host, "cause", cmp.Or(writeErr, readErr))
}

func (m *mesh) forget(link *Link) {
	_ = link.session.Close()
	m.handler.Unlinked(link.Host)
	close(link.done)
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.links[link.Host] == link {
		delete(m.links, link.Host)
	}
}

func (m *mesh) close() {
	m.stop()
	_ = m.Listener.Close()
	m.tasks.Wait()
}
