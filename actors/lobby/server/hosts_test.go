package server

import (
	"bytes"
	"context"
	"log/slog"
	"net"
	"net/netip"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/lolgrid/lolgrid/actors/cluster"
	"github.com/lolgrid/lolgrid/actors/cluster/clustertest"
	"github.com/lolgrid/lolgrid/actors/lobby"
	"github.com/lolgrid/lolgrid/actors/lobby/record"
	"github.com/lolgrid/lolgrid/actors/network"
	"github.com/lolgrid/lolgrid/engine/replay"
	"github.com/lolgrid/lolgrid/proto"
)

// service is several hosts and their database, all in memory.
type service struct {
	t           *testing.T
	memory      *network.Memory
	coordinator clustertest.Coordinator
	hosts       []*testHost

	mu     sync.Mutex
	games  []record.Game
	bans   []record.Ban
	claims int
}

// testHost can be cut off from the database, and from the other hosts.
type testHost struct {
	*Server
	record.Coordinator
	record.Store
	service              *service
	node                 *network.Node
	noDatabase, noOthers atomic.Bool
}

// withHosts runs a test on virtual time.
func withHosts(t *testing.T, test func(s *service, a, b, c *testHost)) {
	// The race detector can crash if two virtual timers fire in parallel: go.dev/issue/78156.
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	runtime.GC() // Two collections drop yamux's pooled timers, which cannot pass from one clock to another.
	runtime.GC()
	synctest.Test(t, func(t *testing.T) {
		s := &service{t: t, memory: network.NewMemory()}
		test(s, s.add(), s.add(), s.add())
	})
	runtime.GC()
	runtime.GC()
}

func (s *service) add() *testHost {
	h := &testHost{Coordinator: &s.coordinator, service: s, node: s.memory.Join()}
	listener := must(h.node.Listen(s.t.Context(), 0))
	node := must(cluster.Register(s.t.Context(), cluster.Config{
		Coordinator: h, Secret: []byte("secret"), Log: slog.New(slog.DiscardHandler),
		Address: listener.Addr().String(), Listener: faultyListener{listener, h}, Network: h,
	}))
	h.Server = start(s.t, Config{Store: h, Log: slog.New(slog.NewTextHandler(s, nil)), Cluster: Cluster{Node: node, Address: netip.MustParseAddr("127.0.0.1")}})
	s.hosts = append(s.hosts, h)
	return h
}

// Write takes the hosts' logs, and fails the test if a lobby has recovered from a panic.
func (s *service) Write(line []byte) (int, error) {
	if bytes.Contains(line, []byte("panicked")) {
		s.t.Errorf("%s", bytes.ReplaceAll(line, []byte(`\n`), []byte("\n")))
	}
	return len(line), nil
}

func (s *service) saved() []record.Game {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.games)
}

func (s *service) claimCount() int {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.claims
}

func (s *service) setDatabase(up bool) {
	for _, h := range s.hosts {
		h.noDatabase.Store(!up)
	}
}

func (h *testHost) cutOff(cut bool) {
	h.noDatabase.Store(cut)
	h.noOthers.Store(cut)
}

// faultyConn loses what it is given while its host is cut off.
type faultyConn struct {
	net.Conn
	host *testHost
}

func (c faultyConn) Write(p []byte) (int, error) {
	if c.host.noOthers.Load() {
		return len(p), nil
	}
	return c.Conn.Write(p)
}

type faultyListener struct {
	net.Listener
	host *testHost
}

func (l faultyListener) Accept() (net.Conn, error) {
	conn, err := l.Listener.Accept()
	return faultyConn{conn, l.host}, err
}

func (h *testHost) Listen(ctx context.Context, port uint16) (net.Listener, error) {
	return h.node.Listen(ctx, port)
}

func (h *testHost) Dial(ctx context.Context, address string) (net.Conn, error) {
	conn, err := h.node.Dial(ctx, address)
	return faultyConn{conn, h}, err
}

func (h *testHost) Renew(ctx context.Context, lease record.Lease) (record.Lease, error) {
	if h.noDatabase.Load() {
		return lease, record.ErrUnavailable
	}
	return h.Coordinator.Renew(ctx, lease)
}

func (h *testHost) ClaimRoom(ctx context.Context, claim record.RoomClaim) (record.RoomOwner, error) {
	if h.noDatabase.Load() {
		return record.RoomOwner{}, record.ErrUnavailable
	}
	h.service.mu.Lock()
	defer h.service.mu.Unlock()
	h.service.claims++
	return h.Coordinator.ClaimRoom(ctx, claim)
}

func (h *testHost) Owner(proto.Name) record.AccountID { return 0 }

func (h *testHost) Rating(context.Context, record.AccountID) (record.Rating, error) {
	return record.NewRating(), nil
}

func (h *testHost) SaveGame(_ context.Context, game record.Game) ([]record.RatingChange, error) {
	if h.noDatabase.Load() {
		return nil, record.ErrUnavailable
	}
	h.service.mu.Lock()
	defer h.service.mu.Unlock()
	h.service.games = append(h.service.games, game)
	var changes []record.RatingChange
	for _, account := range accounts(game) {
		changes = append(changes, record.RatingChange{Account: account, Note: "It counted."})
	}
	return changes, nil
}

func (h *testHost) Ban(_ context.Context, ban record.Ban) error {
	h.service.mu.Lock()
	h.service.bans = append(h.service.bans, ban)
	h.service.mu.Unlock()
	for _, other := range h.service.hosts {
		other.EnforceBans()
	}
	return nil
}

func (h *testHost) Banned(account record.AccountID, address netip.Addr) bool {
	h.service.mu.Lock()
	defer h.service.mu.Unlock()
	return slices.ContainsFunc(h.service.bans, func(ban record.Ban) bool {
		return account != 0 && ban.Account == account || ban.Network.Contains(address)
	})
}

// client is a scripted player who also pings, and keeps all that it hears.
type client struct {
	scripted

	mu           sync.Mutex
	unread       []proto.Message
	view         proto.Room
	pings, pongs int
	closed, mute bool
}

func (h *testHost) visit(name proto.Name, account record.AccountID, join proto.Join) *client {
	return h.visitAs(name, lobby.Visitor{Account: account}, join)
}

func (h *testHost) visitAs(name proto.Name, visitor lobby.Visitor, join proto.Join) *client {
	c := &client{scripted: hosted(h.service.t, h.Server, visitor, name, join)}
	done := make(chan struct{})
	go func() {
		defer close(done)
		for c.read() {
		}
	}()
	go func() {
		for {
			select {
			case <-time.After(time.Second):
				c.ping()
			case <-done:
				return
			}
		}
	}()
	synctest.Wait()
	return c
}

func (c *client) read() bool {
	message, err := c.reader.Read()
	if message == proto.AreYouThere {
		c.ping()
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if view, ok := message.(proto.Room); ok {
		c.view = view
	}
	if message == proto.Pong {
		c.pongs++
	}
	c.unread, c.closed = append(c.unread, message), err != nil
	return !c.closed
}

func (c *client) ping() {
	c.mu.Lock()
	defer c.mu.Unlock()
	if !c.mute {
		c.pings++
		_, _ = c.Write(proto.Ping.Append(nil))
	}
}

func (c *client) says(messages ...proto.Message) {
	c.send(messages...)
	synctest.Wait()
}

func (c *client) chats(text string) { c.says(proto.Say{Text: text}) }

func (c *client) room() proto.Room {
	synctest.Wait()
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.view
}

// take skips to the first message of that type that is wanted, if there is one.
func take[M proto.Message](c *client, wanted func(M) bool) (found M, ok bool) {
	synctest.Wait()
	c.mu.Lock()
	defer c.mu.Unlock()
	for i, message := range c.unread {
		if m, ok := message.(M); ok && (wanted == nil || wanted(m)) {
			c.unread = c.unread[i+1:]
			return m, true
		}
	}
	return found, false
}

func heard[M proto.Message](c *client, wanted func(M) bool) M {
	c.t.Helper()
	m, ok := take(c, wanted)
	if !ok {
		c.t.Fatalf("no such %T in %+v", m, slices.DeleteFunc(c.unread, func(m proto.Message) bool { return m == proto.Pong }))
	}
	return m
}

func (c *client) wasTold(text string) {
	c.t.Helper()
	heard(c, func(chat proto.Chat) bool { return strings.Contains(chat.Text, text) })
}

func (c *client) sitsWith(names ...proto.Name) proto.Room {
	c.t.Helper()
	var seated []proto.Name
	view := c.room()
	for _, seat := range view.Seats {
		if seat.Status != proto.Gone && seat.Presence != proto.Away {
			seated = append(seated, seat.Name)
		}
	}
	if !slices.Equal(seated, names) {
		c.t.Fatalf("the room %q seats %v, want %v", view.Name, seated, names)
	}
	return view
}

func play(room string) proto.Join { return proto.Join{Intent: proto.Play, Room: room} }

var atMenu = proto.Join{Intent: proto.Idle}

// begin has the first player start a game.
func begin(players ...*client) {
	players[0].t.Helper()
	players[0].says(proto.Start)
	for _, c := range players {
		heard[proto.Neighbours](c, nil)
		c.says(proto.Ack)
	}
}

// finish has the players give up, the last one first.
func finish(players ...*client) {
	time.Sleep(2 * time.Second) // for the first piece
	for i, c := range slices.Backward(players) {
		lasted := time.Duration(len(players)-i) * 100 * time.Millisecond
		c.says(proto.Track{Chunk: replay.NewChunk(lasted, nil)}, proto.Report{}, proto.Return{Port: network.AddrPort(c.listener.Addr()).Port()})
	}
}
