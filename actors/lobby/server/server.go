// Package server is the lobby's actor. One goroutine owns the state machine of
// proto/lobby; the rest of the package carries out its orders, and gives hosted
// players their way in.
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

	"github.com/lolgrid/lolgrid/actors/link"
	"github.com/lolgrid/lolgrid/actors/lobby"
	"github.com/lolgrid/lolgrid/actors/lobby/record"
	"github.com/lolgrid/lolgrid/actors/network"
	"github.com/lolgrid/lolgrid/actors/player"
	"github.com/lolgrid/lolgrid/actors/relay"
	"github.com/lolgrid/lolgrid/proto"
)

// berthDoor is the lobby's door in memory. Those on TCP count up from it.
const berthDoor proto.ListenerID = 1

// inbox is how many events may wait for the lobby, before links need goroutines to wait in.
const inbox = 64

// Config describes a lobby. The zero Config is the embedded one of quick play.
type Config struct {
	Limits     lobby.Limits    // zero for lobby.DefaultLimits
	Store      record.Store    // nil for none
	Log        *slog.Logger    // nil for none
	RingPorts  relay.PortRange // for hosted players in a ring with TCP players
	PublicHost netip.Addr      // the host's address on the internet, if it is behind NAT
	SSHPort    uint16          // offered to players whose port is blocked; 0 for none
}

// Census counts what is in the lobby.
type Census = lobby.Census

// Server is a running lobby. Its methods are safe for concurrent use.
type Server struct {
	config Config
	ctx    context.Context
	stop   context.CancelFunc
	tasks  sync.WaitGroup

	hub      *link.Hub
	lastDoor atomic.Int64
	memory   *network.Memory
	node     *network.Node // the lobby's own place in memory
	berths   berths

	events  chan proto.Event
	calls   chan func()
	drained chan struct{}

	// The rest belongs to the lobby's goroutine.
	lobby    *lobby.Lobby
	fx       proto.Effects
	origin   time.Time
	rings    map[lobby.GameID]*ring
	lastPort int // an offset into RingPorts
	bots     map[lobby.BotID]context.CancelFunc
	runBot   func(context.Context, network.Network, player.BotConfig) error
}

// Start runs a lobby until Close. It opens no port.
func Start(config Config) *Server {
	config.Log = cmp.Or(config.Log, slog.New(slog.DiscardHandler))
	s := &Server{
		config:  config,
		memory:  network.NewMemory(),
		berths:  berths{byAddress: map[netip.Addr]*Berth{}},
		events:  make(chan proto.Event, inbox),
		calls:   make(chan func()),
		drained: make(chan struct{}),
		origin:  time.Now(),
		rings:   map[lobby.GameID]*ring{},
		bots:    map[lobby.BotID]context.CancelFunc{},
		runBot:  player.RunBot,
	}
	s.ctx, s.stop = context.WithCancel(context.Background())
	s.lobby = lobby.New(&s.fx, config.forLobby())
	s.node = s.memory.Join()
	s.hub = link.NewInboxHub(s.node, s.events, s.ctx.Done())
	door, _ := s.node.Listen(s.ctx, proto.DefaultPort) // every port of a new node is free
	s.Serve(door)
	s.tasks.Go(s.run)
	return s
}

func (c Config) forLobby() lobby.Config {
	var seed [32]byte
	_, _ = cryptorand.Read(seed[:]) // never fails
	config := lobby.Config{
		Limits:     cmp.Or(c.Limits, lobby.DefaultLimits),
		Random:     rand.NewChaCha8(seed),
		PublicHost: c.PublicHost.Unmap(),
		SSHPort:    c.SSHPort,
	}
	if c.Store != nil {
		config.Records = c.Store
	}
	return config
}

// Serve accepts plain TCP players in the background. Close closes the listener.
func (s *Server) Serve(listener net.Listener) {
	s.hub.Serve(proto.ListenerID(s.lastDoor.Add(1)), listener, proto.FromClient)
}

// Drain tells the players that the host is shutting down, and starts no new
// game. It returns when the running games have ended, or ctx has.
func (s *Server) Drain(ctx context.Context) {
	send(s.ctx, s.calls, func() { s.lobby.Drain(s.now()) })
	select {
	case <-s.drained:
	case <-s.ctx.Done():
	case <-ctx.Done():
	}
}

// Close sends everyone away, and waits for its links, bots and pending saves.
func (s *Server) Close() {
	s.stop()
	s.tasks.Wait()
	s.hub.Wait()
}

// Census counts what is in the lobby: nothing, once it is closed.
func (s *Server) Census() Census {
	answer := make(chan Census, 1)
	if !send(s.ctx, s.calls, func() { answer <- s.lobby.Census() }) {
		return Census{}
	}
	return <-answer
}

// run is the lobby's goroutine.
func (s *Server) run() {
	timer, due := time.NewTimer(proto.Never), proto.Never
	defer timer.Stop()
	announceDrained := sync.OnceFunc(func() { close(s.drained) })
	for {
		select {
		case event := <-s.events:
			s.handle(event)
		case call := <-s.calls:
			call()
		case <-timer.C:
			due = proto.Never
			s.lobby.Tick(s.now())
		case <-s.ctx.Done():
			s.lobby.Shutdown()
			s.hub.Do(s.fx.Take())
			s.hub.Close()
			return
		}
		s.carryOut()
		if s.lobby.Drained() {
			announceDrained()
		}
		if next := s.lobby.Deadline(); next != due {
			due = next
			timer.Reset(due - s.now())
		}
	}
}

func (s *Server) handle(event proto.Event) {
	accepted, ok := event.(proto.Accepted)
	if !ok || accepted.Listener != berthDoor {
		s.lobby.Handle(s.now(), event)
	} else if berth := s.berths.find(accepted.Remote.Addr()); berth != nil {
		s.lobby.Admit(s.now(), accepted, berth.guest)
	} else {
		s.fx.Close(accepted.Link)
	}
}

func (s *Server) now() time.Duration { return time.Since(s.origin) }

// send reports whether the value was taken before ctx ended.
func send[T any](ctx context.Context, to chan<- T, value T) bool {
	select {
	case to <- value:
		return true
	case <-ctx.Done():
		return false
	}
}
