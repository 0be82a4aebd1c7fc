package host

import (
	"context"
	"errors"
	"fmt"
	"runtime/debug"
	"slices"
	"strings"
	"time"

	tea "charm.land/bubbletea/v2"
	"charm.land/ssh"
	"charm.land/wish/v2"

	"github.com/lolgrid/lolgrid/app"
	"github.com/lolgrid/lolgrid/app/canvas"
	"github.com/lolgrid/lolgrid/app/term"
	"github.com/lolgrid/lolgrid/proto"
)

// exitTimeout is how long a client may take to close its side of a session.
const exitTimeout = 5 * time.Second

// withMiddleware takes its list in the order in which it runs, unlike Wish. A
// middleware that ends a session early sets the session's err and does not call next.
func withMiddleware(list ...wish.Middleware) ssh.Option {
	slices.Reverse(list)
	return wish.WithMiddleware(list...)
}

// exitMiddleware tells the client why its session ended. A shutdown waits for that.
func exitMiddleware(next ssh.Handler) ssh.Handler {
	return func(client ssh.Session) {
		s := sessionOf(client)
		if sessions := &s.connection.host.sessions; sessions.add() {
			defer sessions.done()
			next(client)
		} else {
			s.err = s.connection.refuse(errClosing)
		}

		defer time.AfterFunc(exitTimeout, s.connection.close).Stop()
		status := 0
		if s.err != nil {
			_, _ = fmt.Fprintf(client.Stderr(), "%s: %s\n", proto.HostName, s.exitText(client.Environ()))
			if !errors.Is(s.err, errClosing) && !errors.Is(s.err, errIdle) {
				status = 1
			}
		}
		_ = client.Exit(status)
		<-s.open.Done() // closing the connection sooner could lose the text
	}
}

func (s *session) exitText(environ []string) string {
	text := proto.Clean(s.err.Error())
	if errors.Is(s.err, errClosing) && s.connection.host.config.Cluster != "" {
		text = "this host is shutting down; connect again now, and another host gives you your seat back"
	}
	if term.NeedsASCII(environ) {
		text = strings.Map(canvas.ToASCII, text)
	}
	return text
}

// recoverMiddleware makes a panic cost one session, whether it happened here or in the
// session's Bubble Tea program.
func recoverMiddleware(next ssh.Handler) ssh.Handler {
	return func(client ssh.Session) {
		s := sessionOf(client)
		defer func() {
			if value := recover(); value != nil {
				s.err = fmt.Errorf("%w: %v\n%s", tea.ErrProgramPanic, value, debug.Stack())
			}
			if errors.Is(s.err, tea.ErrProgramPanic) {
				s.connection.log.Error("a session panicked", "error", s.err)
				s.err = s.connection.refuse(errPanic)
			}
		}()
		next(client)
	}
}

func logMiddleware(next ssh.Handler) ssh.Handler {
	return func(client ssh.Session) {
		s := sessionOf(client)
		logDeparture := s.connection.logArrival(transportOf(client))
		defer func() { logDeparture(s.visitor) }()
		next(client)
	}
}

func limitMiddleware(next ssh.Handler) ssh.Handler {
	return func(client ssh.Session) {
		s := sessionOf(client)
		c, h := s.connection, s.connection.host
		// A further session counts as a connection, or one address could fill the host. One
		// that follows another counts only against the rate of new connections.
		running := c.sessions.Add(1)
		defer c.sessions.Add(-1)
		first := !c.hadSession.Swap(true)
		if running == 1 && !first && !c.allowance.connects.Allow() {
			s.err = c.refuse(errConnectionRate)
			return
		}
		if running > 1 {
			allowance, reason := h.limiter.acquire(c.address)
			if reason != nil {
				s.err = c.refuse(reason)
				return
			}
			defer h.limiter.release(allowance)
		}
		if h.closing.started() {
			s.err = c.refuse(errClosing)
			return
		}
		next(client)
	}
}

func identifyMiddleware(next ssh.Handler) ssh.Handler {
	return func(client ssh.Session) {
		s := sessionOf(client)
		s.visitor, s.err = s.connection.identify(transportOf(client))
		if s.err == nil {
			next(client)
		}
	}
}

// resumeMiddleware gives a returning account the visit that lost its terminal. One who
// comes back for something else, or with another key, gets a new visit, and their seat from the lobby.
func resumeMiddleware(next ssh.Handler) ssh.Handler {
	return func(client ssh.Session) {
		s := sessionOf(client)
		opening, environ, err := s.terminalRequest(client)
		var v *visit
		if err == nil || transportOf(client) == byTunnel {
			v = s.connection.host.visits.takeOver(s.visitor.accountID())
		}
		if v != nil && err == nil && v.canResume(s.visitor.account.Key(), opening, environ) {
			// They may have come back from another address, and a ban on that one must end the visit too.
			s.visitor.end = v.visitor.end
			defer s.connection.host.access.watch(s.visitor)()
			v.program.Send(app.Attached{})
			s.err = s.serveTerminal(v, environ)
			return
		}
		if v != nil {
			v.drop()
		}
		next(client)
	}
}

// admitMiddleware gives a visitor a place on the host, and a network to its lobby.
func admitMiddleware(next ssh.Handler) ssh.Handler {
	return func(client ssh.Session) {
		s := sessionOf(client)
		h := s.connection.host
		if !h.visitorSlots.take() {
			s.visitor, s.err = nil, s.connection.refuse(errFull)
			return
		}
		defer h.visitorSlots.release()
		s.visitor.ctx, s.visitor.end = context.WithCancelCause(h.graceOver)
		defer s.visitor.end(nil)
		defer h.access.watch(s.visitor)()
		h.metrics.visits.Inc()
		s.visitor.network = limitedNetwork{h.lobby.Admit(s.visitor.identity), s.connection}
		defer s.visitor.network.Close()
		next(client)
	}
}

// commandMiddleware is the last in the list: it runs the session's command.
func commandMiddleware(ssh.Handler) ssh.Handler {
	return func(client ssh.Session) {
		s := sessionOf(client)
		words := strings.Fields(client.RawCommand())
		switch query := queryNamed(words); {
		case transportOf(client) == byTunnel:
			s.err = s.serveTunnel(client)
		case query != nil:
			s.err = s.serveQuery(client, query, words[1:])
		default:
			s.err = s.play(client)
		}
	}
}
