// Package server is the lobby's actor. One goroutine owns the state machine of
// package lobby, feeds it events and carries out its effects.
package server

import (
	"cmp"
	"context"
	cryptorand "crypto/rand"
	"log/slog"
	"math/rand/v2"
	"net"
	"net/netip"
	"sync"
	"sync/atomic"
	"time"

	"github.com/lolgrid/lolgrid/actors/background"
	"github.com/lolgrid/lolgrid/actors/cluster"
	"github.com/lolgrid/lolgrid/actors/headless"
	"github.com/lolgrid/lolgrid/actors/link"
	"github.com/lolgrid/lolgrid/actors/lobby"
	"github.com/lolgrid/lolgrid/actors/lobby/record"
	"github.com/lolgrid/lolgrid/actors/lobby/ringlink"
	"github.com/lolgrid/lolgrid/actors/lobby/room"
	"github.com/lolgrid/lolgrid/actors/relay"
	"github.com/lolgrid/lolgrid/actors/thinking"
	"github.com/lolgrid/lolgrid/proto"
)

// hostedListener is the lobby's port in memory. Those on TCP count up from it.
const hostedListener proto.ListenerID = 1

// inboxSize is how many events may wait for the lobby before their links stop reading.
const inboxSize = 64

// Config describes a lobby. The zero Config is one that stores and logs nothing.
type Config struct {
	Limits     lobby.Limits     // zero for lobby.DefaultLimits
	Store      record.Store     // nil for none
	Log        *slog.Logger     // nil for none
	RingPorts  relay.PortRange  // for hosted players in a ring with TCP players
	PublicHost netip.Addr       // the host's address on the internet, if it is behind NAT
	SSHPort    uint16           // offered to players whose port is blocked; 0 for none
	Thinking   *thinking.Budget // for the bots; nil for no limit
	Gate       *background.Gate // for the bots, and a sign of load; nil for no limit
	Cluster    Cluster          // zero for a single host
}

// Census counts what is in the lobby.
type Census = lobby.Census

// Server is a running lobby. Its methods are safe for concurrent use.
type Server struct {
	actor        *actor
	stop         context.CancelFunc
	lastListener atomic.Int64
	leave        sync.Once
}

// Start runs a lobby until Close. It opens no real port.
func Start(config Config) *Server {
	ctx, stop := context.WithCancel(context.Background())
	a := &actor{
		ctx: ctx, lobby: lobby.New(config.forLobby()), origin: time.Now(),
		log: newLogger(config.Log), relay: relay.New(ctx, config.RingPorts, config.Cluster.otherHosts()),
		cluster: config.Cluster, clusterEvents: make(chan clusterEvent, inboxSize), roomQueries: make(chan roomQuery), links: map[record.HostID]*cluster.Link{},
		events: make(chan linkEvent, inboxSize), ringEvents: make(chan proto.Event, inboxSize), results: make(chan lobby.Result),
		drain: make(chan struct{}), drained: make(chan struct{}), census: make(chan chan<- Census),
		bots: map[room.PlayerID]context.CancelFunc{}, runBot: headless.Run, thinking: config.Thinking, gate: config.Gate,
	}
	// The lobby never dials, so its hub needs no network.
	a.hub = link.NewHub(nil, link.ReleaseGoroutine, func(event proto.Event) { send(ctx, a.events, linkEvent{event, a.now()}) })
	a.ringLinks = ringlink.New(&a.ringOutbox)
	a.ringHub = link.NewHub(a.relay.HostNetwork(), link.ReleaseGoroutine, func(event proto.Event) {
		if ringlink.Matters(event) {
			send(ctx, a.ringEvents, event)
		}
	})
	ringListener, _ := a.relay.ListenRing()
	a.ringHub.Serve(hostedListener, ringListener, proto.FromPeer)
	if config.Store != nil {
		a.storage = newStorage(config.Store, a.log)
		a.tasks.Go(func() { a.storage.run(ctx, a.results) })
	}
	s := &Server{actor: a, stop: stop}
	listener, _ := a.relay.ListenLobby() // Every port of a new relay is free.
	s.Serve(listener)
	a.tasks.Go(a.run)
	if config.Cluster.Node != nil {
		config.Cluster.Node.Start(nodeHandler{a})
	}
	return s
}

func (c Config) forLobby() lobby.Config {
	var seed [32]byte
	_, _ = cryptorand.Read(seed[:]) // never fails
	return lobby.Config{
		Limits:     cmp.Or(c.Limits, lobby.DefaultLimits),
		Random:     rand.NewChaCha8(seed),
		Records:    c.Store,
		PublicHost: c.PublicHost.Unmap(),
		SSHPort:    c.SSHPort,
		Host:       c.Cluster.host(),
		Address:    c.Cluster.Address,
	}
}

// Admit gives a hosted player a network that reaches this lobby. The caller closes it.
func (s *Server) Admit(visitor lobby.Visitor) *relay.PlayerNetwork {
	return s.actor.relay.Admit(visitor)
}

// Serve accepts plain TCP players in the background. Close closes the listener.
func (s *Server) Serve(listener net.Listener) {
	s.actor.hub.Serve(proto.ListenerID(s.lastListener.Add(1)), listener, proto.FromClient)
}

// Drain tells the players that the host is shutting down, and starts no new
// game. It returns when the running games have ended and are saved. If ctx ends first, it
// stops them, which takes up to windUpTimeout. One of several hosts also hands its rooms over.
func (s *Server) Drain(ctx context.Context) {
	send(s.actor.ctx, s.actor.drain, struct{}{})
	select {
	case <-s.actor.drained:
	case <-s.actor.ctx.Done():
	case <-ctx.Done():
		s.actor.endGrace()
	}
}

// EnforceBans drops whoever the store now bans, which another host may have done.
func (s *Server) EnforceBans() { nodeHandler{s.actor}.report(lobby.BansAdded{}, nil) }

// Close disconnects everyone, and waits for its links, bots and pending saves.
func (s *Server) Close() {
	s.stop()
	s.actor.tasks.Wait()
	if node := s.actor.cluster.Node; node != nil {
		s.leave.Do(node.Close)
	}
	s.actor.relay.Wait()
	s.actor.hub.Wait()
	s.actor.ringHub.Wait()
}

// Census counts what is in the lobby: nothing, once it is closed.
func (s *Server) Census() Census {
	answer := make(chan Census, 1)
	if !send(s.actor.ctx, s.actor.census, answer) {
		return Census{}
	}
	return <-answer
}

// send reports whether the value was taken before ctx ended.
func send[T any](ctx context.Context, to chan<- T, value T) bool {
	select {
	case to <- value:
		return true
	case <-ctx.Done():
		return false
	}
}
