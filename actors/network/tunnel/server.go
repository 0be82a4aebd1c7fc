package tunnel

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"runtime/debug"
	"sync"
	"time"

	"github.com/hashicorp/yamux"
	"golang.org/x/sync/semaphore"

	"github.com/lolgrid/lolgrid/actors/internal/mux"
	"github.com/lolgrid/lolgrid/actors/network"
)

// noticeTimeout is how long a client may take to acknowledge a notice.
const noticeTimeout = 2 * time.Second

// Reasons for which a server ends its tunnel.
var (
	ErrTooManyStreams = errors.New("the tunnel has too many streams open")
	ErrPanic          = errors.New("a stream's handler panicked")
)

// Handler serves one stream of a service, which is closed when it returns.
type Handler func(ctx context.Context, stream net.Conn)

// Config is what a client can reach.
type Config struct {
	Network    network.Network
	Services   map[Service]Handler
	MaxStreams int
}

// Server is the host's end of a tunnel.
type Server struct {
	config   Config
	frames   *frameConn
	session  *mux.Session
	ctx      context.Context // done when the tunnel has ended
	end      context.CancelCauseFunc
	slots    *semaphore.Weighted // one for each running handler, which can outlive its stream
	handlers sync.WaitGroup

	mu       sync.Mutex
	busy     int // streams that a draining server waits for
	draining bool
}

// Serve answers a client's command, and serves in the background. The server owns conn,
// whose Close must end its reads.
func Serve(conn io.ReadWriteCloser, command string, config Config) (*Server, error) {
	client, err := parseVersion(command)
	if err != nil {
		return nil, fmt.Errorf("%s is for the lolgrid program; type: lolgrid ssh HOST", CommandName)
	}
	if _, err := io.WriteString(conn, Command()+"\n"); err != nil {
		return nil, err
	}
	if err := compareVersions(client, version); err != nil {
		return nil, err
	}
	s := &Server{config: config, frames: newFrameConn(conn), slots: semaphore.NewWeighted(int64(config.MaxStreams))}
	s.session, err = newSession(yamux.Server, s.frames)
	if err != nil {
		return nil, err
	}
	s.ctx, s.end = context.WithCancelCause(context.Background())
	s.handlers.Go(s.accept)
	return s, nil
}

// Done is closed when the tunnel has ended. Its owner must then call Close.
func (s *Server) Done() <-chan struct{} { return s.ctx.Done() }

// Close ends the tunnel, waits for its handlers, and returns the fault that ended it, if one did.
func (s *Server) Close() error {
	s.end(nil)
	_ = s.session.Close()
	s.handlers.Wait()
	if cause := context.Cause(s.ctx); !errors.Is(cause, context.Canceled) {
		return cause
	}
	return nil
}

// WasActive reports whether the client has sent more than pings since the last call.
func (s *Server) WasActive() bool { return s.frames.heardData.Swap(false) }

// Notify tells the player something, and waits a moment for the client to take it.
func (s *Server) Notify(notice Notice) {
	taken := make(chan struct{})
	s.handlers.Go(func() {
		defer close(taken)
		if stream, err := s.open(header{Kind: noticeStream, Notice: notice}); err == nil {
			_, _ = stream.Read(make([]byte, 1))
			_ = stream.Close()
		}
	})
	select {
	case <-taken:
	case <-time.After(noticeTimeout):
	}
}

// Drain ends the tunnel as soon as it carries no connection that the client has dialled,
// and no service.
func (s *Server) Drain() { s.change(func() { s.draining = true }) }

func (s *Server) change(do func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	do()
	if s.draining && s.busy == 0 {
		s.end(nil)
	}
}

func (s *Server) accept() {
	defer s.end(nil)
	for {
		stream, err := s.session.AcceptStream()
		if err != nil || !s.spawn(func() { s.serve(stream) }) {
			return
		}
	}
}

// spawn runs the handler of one stream, or ends a tunnel that has too many.
func (s *Server) spawn(handle func()) bool {
	if s.session.NumStreams() > s.config.MaxStreams || !s.slots.TryAcquire(1) {
		s.end(ErrTooManyStreams)
		return false
	}
	s.handlers.Go(func() {
		defer s.slots.Release(1)
		defer func() {
			if value := recover(); value != nil {
				s.end(fmt.Errorf("%w: %v\n%s", ErrPanic, value, debug.Stack()))
			}
		}()
		handle()
	})
	return true
}

func (s *Server) serve(stream net.Conn) {
	defer stream.Close()
	opening, err := read[header](stream)
	if err != nil {
		return
	}
	if opening.Kind == listenStream {
		s.listen(stream, opening.Port)
		return
	}
	s.change(func() { s.busy++ })
	defer s.change(func() { s.busy-- })
	switch handler := s.config.Services[opening.Service]; {
	case opening.Kind == dialStream:
		s.dial(stream, opening.Address)
	case opening.Kind == serviceStream && handler != nil:
		handler(s.ctx, stream)
	}
}

func (s *Server) dial(stream net.Conn, address string) {
	conn, err := s.config.Network.Dial(s.ctx, address)
	if err != nil {
		_ = write(stream, refusal(err))
		return
	}
	_ = write(stream, answer{}) // if this fails, so does the splice
	s.splice(stream, conn)
}

func (s *Server) listen(stream net.Conn, port uint16) {
	listener, err := s.config.Network.Listen(s.ctx, port)
	if err != nil {
		_ = write(stream, refusal(err))
		return
	}
	defer listener.Close()
	port = network.AddrPort(listener.Addr()).Port()
	s.handlers.Add(1)
	go network.AcceptLoop(listener, s.handlers.Done, func(caller net.Conn) {
		if !s.spawn(func() { s.passCaller(caller, port) }) {
			_ = caller.Close()
		}
	})
	_ = write(stream, answer{Port: port})
	_, _ = stream.Read(make([]byte, 1))
}

// passCaller passes a caller to the client, which does not learn their address.
func (s *Server) passCaller(caller net.Conn, port uint16) {
	stream, err := s.open(header{Kind: callerStream, Port: port})
	if err != nil {
		_ = caller.Close()
		return
	}
	s.splice(stream, caller)
}

func (s *Server) open(opening header) (net.Conn, error) {
	stream, err := s.session.Open()
	if err != nil {
		return nil, err
	}
	return stream, write(stream, opening)
}

func (s *Server) splice(stream, conn net.Conn) {
	defer context.AfterFunc(s.ctx, func() { _ = conn.Close() })()
	var client, target io.ReadWriteCloser = stream, conn
	if !network.IsMemory(network.AddrPort(conn.RemoteAddr()).Addr()) {
		client, target = ringOnly(client), ringOnly(target)
	}
	network.Splice(client, target)
}
