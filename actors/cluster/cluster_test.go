package cluster

import (
	"bytes"
	"context"
	"crypto/tls"
	"io"
	"log/slog"
	"net"
	"net/netip"
	"reflect"
	"sync"
	"testing"
	"time"

	"go.uber.org/goleak"

	"github.com/lolgrid/lolgrid/actors/cluster/clustertest"
	"github.com/lolgrid/lolgrid/actors/lobby/peer"
	"github.com/lolgrid/lolgrid/actors/lobby/record"
	"github.com/lolgrid/lolgrid/actors/network"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// testNode keeps what its node reports, and what it writes when it dials.
type testNode struct {
	*Node
	network.Network
	address string
	links   chan *Link
	heard   chan peer.Message
	lost    chan record.HostID

	mu      sync.Mutex
	written bytes.Buffer
}

func (*testNode) Renewed(record.Lease, time.Time)         {}
func (*testNode) HasRoom(string) bool                     { return false }
func (n *testNode) Linked(link *Link)                     { n.links <- link }
func (n *testNode) Heard(_ record.HostID, m peer.Message) { n.heard <- m }
func (n *testNode) Unlinked(host record.HostID)           { n.lost <- host }

func (*testNode) DialPlayer(context.Context, netip.AddrPort) (net.Conn, error) {
	return nil, net.ErrClosed
}

func (n *testNode) Dial(ctx context.Context, address string) (net.Conn, error) {
	conn, err := n.Network.Dial(ctx, address)
	return tappedConn{conn, n}, err
}

type tappedConn struct {
	net.Conn
	node *testNode
}

func (c tappedConn) Write(p []byte) (int, error) {
	c.node.mu.Lock()
	c.node.written.Write(p)
	c.node.mu.Unlock()
	return c.Conn.Write(p)
}

// startNodes starts a node for each secret, all on one database.
func startNodes(t *testing.T, secrets ...string) (nodes []*testNode) {
	memory, coordinator := network.NewMemory(), new(clustertest.Coordinator)
	for _, secret := range secrets {
		n := &testNode{Network: memory.Join(), links: make(chan *Link, 9), heard: make(chan peer.Message, 99), lost: make(chan record.HostID, 9)}
		listener := must(n.Listen(t.Context(), 0))
		n.address = listener.Addr().String()
		n.Node = must(Register(t.Context(), Config{
			Coordinator: coordinator, Secret: []byte(secret), Address: n.address, Listener: listener, Network: n, Log: slog.New(slog.DiscardHandler),
		}))
		n.Start(n)
		t.Cleanup(n.Close)
		nodes = append(nodes, n)
	}
	return nodes
}

func TestEveryMessageCrossesInOrderAndEncrypted(t *testing.T) {
	nodes := startNodes(t, "secret", "secret")
	link, messages := <-nodes[1].links, append([]peer.Message{peer.Adopt{Room: "abc.defg.hjk"}}, peer.Messages...)
	for _, message := range messages {
		link.Send(message)
	}
	for _, want := range messages {
		if got := <-nodes[0].heard; !reflect.DeepEqual(got, want) {
			t.Errorf("got %#v, want %#v", got, want)
		}
	}
	nodes[1].Close()
	if bytes.Contains(nodes[1].written.Bytes(), []byte("abc.defg.hjk")) {
		t.Error("a room's code is on the wire")
	}
	if host := <-nodes[0].lost; host != nodes[1].ID() {
		t.Errorf("lost host %d", host)
	}
}

func TestALaterReleaseIsUnderstood(t *testing.T) {
	nodes := startNodes(t, "secret", "secret")
	link := <-nodes[1].links
	link.mu.Lock()
	for _, value := range []any{"Tournament", struct{ Round int }{3}, "Adopt", struct{ Room, Region string }{"den", "north"}} {
		must(0, link.encoder.Encode(value))
	}
	link.mu.Unlock()
	link.Send(peer.Absence{ID: 1})
	if first, second := <-nodes[0].heard, <-nodes[0].heard; first != (peer.Adopt{Room: "den"}) || second != (peer.Absence{ID: 1}) {
		t.Errorf("got %#v and %#v", first, second)
	}
}

func TestOnlyHostsOfTheDatabaseAreLinked(t *testing.T) {
	nodes := startNodes(t, "secret", "another")

	// This one would take any answer, so the refusal is the listener's.
	trusting := must(newTLS([]byte("another")))
	trusting.VerifyConnection = nil
	conn := tls.Client(must(nodes[1].Dial(t.Context(), nodes[0].address)), trusting)
	defer conn.Close()
	_, _ = conn.Write([]byte{2, 1})
	if _, err := io.ReadFull(conn, make([]byte, 2)); err == nil || len(nodes[0].links)+len(nodes[1].links) > 0 {
		t.Errorf("a stranger was answered or linked: %v", err)
	}
}

func TestALinkEndsWhenItsOutboxOverflows(t *testing.T) {
	nodes := startNodes(t, "secret", "secret")
	link := <-nodes[1].links
	link.Send(peer.Deliver{Lines: make([]byte, maxOutbox)})
	if host := <-nodes[1].lost; host != nodes[0].ID() {
		t.Errorf("lost host %d", host)
	}
}
