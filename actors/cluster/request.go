package cluster

import (
	"context"
	"encoding/binary"
	"encoding/json"
	"errors"
	"io"
	"net"
	"net/netip"
	"time"

	"github.com/lolgrid/lolgrid/actors/lobby/record"
	"github.com/lolgrid/lolgrid/actors/network"
)

// requestTimeout bounds the wait for another host, or for the list of hosts. A room's release
// or claim gets longer, because cutting one short loses the room's settings and scores.
const requestTimeout = 3 * time.Second

var (
	errUnreachable = errors.New("a host cannot be reached")
	errDeclined    = errors.New("the other host said no")
)

// request opens every stream but a link's first, as JSON after its length. One byte
// answers it, which is 1 for yes.
type request struct {
	HasRoom string         `json:"has_room,omitempty"`
	Dial    netip.AddrPort `json:"dial,omitzero"` // after a yes, the stream is that connection
}

// stream is a connection to a port in another host's memory.
type stream struct {
	net.Conn
	remote netip.AddrPort
}

func (s stream) RemoteAddr() net.Addr { return net.TCPAddrFromAddrPort(s.remote) }

// CloseWrite is yamux's Close, which leaves reading open.
func (s stream) CloseWrite() error { return s.Conn.Close() }

func (s stream) Close() error {
	_ = s.SetReadDeadline(time.Now())
	return s.Conn.Close()
}

// ask returns the stream of a request that a host has granted.
func (m *mesh) ask(host record.HostID, r request) (net.Conn, error) {
	m.mu.Lock()
	link := m.links[host]
	m.mu.Unlock()
	if link == nil {
		return nil, errUnreachable
	}
	conn, err := link.session.Open()
	if err != nil {
		return nil, errUnreachable
	}
	_ = conn.SetDeadline(time.Now().Add(requestTimeout))
	text, _ := json.Marshal(r)
	var answer [1]byte
	_, err = conn.Write(append(binary.BigEndian.AppendUint16(nil, uint16(len(text))), text...))
	if err == nil {
		_, err = io.ReadFull(conn, answer[:])
	}
	if err == nil && answer[0] == 1 {
		_ = conn.SetDeadline(time.Time{})
		return stream{conn, r.Dial}, nil
	}
	_ = conn.Close()
	if err != nil {
		return nil, errUnreachable
	}
	return nil, errDeclined
}

func (m *mesh) answerRequests(link *Link) {
	for {
		conn, err := link.session.Accept()
		if err != nil {
			return
		}
		m.spawn(func() { m.answer(stream{Conn: conn}, link) })
	}
}

func (m *mesh) answer(conn stream, link *Link) {
	defer conn.Close()
	var length uint16
	var r request
	if binary.Read(conn, binary.BigEndian, &length) != nil {
		return
	}
	text := make([]byte, length)
	if _, err := io.ReadFull(conn, text); err != nil || json.Unmarshal(text, &r) != nil {
		return
	}
	var player net.Conn
	if r.Dial.IsValid() {
		player, _ = m.handler.DialPlayer(m.ctx, r.Dial) // The caller hears only that it was refused.
	}
	answer := []byte{0}
	if player != nil || r.HasRoom != "" && m.handler.HasRoom(r.HasRoom) {
		answer[0] = 1
	}
	_, _ = conn.Write(answer)
	if player == nil {
		return
	}
	spliced := make(chan struct{})
	defer close(spliced)
	m.spawn(func() {
		select {
		case <-spliced:
		case <-link.session.CloseChan():
			_ = player.Close()
		}
	})
	network.Splice(conn, player)
}

// DialPlayer connects to a port in another host's memory.
func (n *Node) DialPlayer(host record.HostID, address netip.AddrPort) (net.Conn, error) {
	return n.mesh.ask(host, request{Dial: address})
}

// FindRoom returns the host that has a room, which is this one if its claim succeeds.
// A room with a new name, such as a private code, has no row in the database. So with
// askHosts it is claimed only after every other host has said that it does not have it.
func (n *Node) FindRoom(ctx context.Context, claim record.RoomClaim, askHosts bool) (record.RoomOwner, error) {
	if askHosts {
		if host, err := n.askHosts(ctx, claim.Room); host != 0 || err != nil {
			return record.RoomOwner{Host: host}, err
		}
	}
	return n.coordinator.ClaimRoom(ctx, claim)
}

func (n *Node) askHosts(ctx context.Context, room string) (_ record.HostID, unanswered error) {
	// Hosts uses the database connection that renews the lease, so it must not hold it for long.
	ctx, cancel := context.WithTimeout(ctx, requestTimeout)
	defer cancel()
	hosts, err := n.coordinator.Hosts(ctx)
	if err != nil {
		return 0, err
	}
	type answer struct {
		host record.HostID
		err  error
	}
	answers := make(chan answer, len(hosts))
	for _, host := range hosts {
		if host.ID == n.id {
			answers <- answer{err: errDeclined}
			continue
		}
		n.mesh.spawn(func() {
			conn, err := n.mesh.ask(host.ID, request{HasRoom: room})
			if err == nil {
				_ = conn.Close()
			}
			answers <- answer{host.ID, err}
		})
	}
	for range hosts {
		switch a := <-answers; {
		case a.err == nil:
			return a.host, nil
		case !errors.Is(a.err, errDeclined):
			unanswered = a.err
		}
	}
	return 0, unanswered
}

// ReleaseRoom gives up a room, and keeps what is saved for its next owner.
func (n *Node) ReleaseRoom(ctx context.Context, claim record.RoomClaim, saved []byte) error {
	return n.coordinator.ReleaseRoom(ctx, claim, saved)
}
