package host

import (
	"context"
	"time"

	tea "charm.land/bubbletea/v2"
	"charm.land/ssh"
	gossh "golang.org/x/crypto/ssh"
)

// session is the host's state for one ssh session channel.
type session struct {
	connection *connection
	channel    gossh.Channel   // unlike the library's session, it writes without copying
	open       context.Context // done when the channel has closed

	// sizes holds the window's latest size, if the session has not yet taken it.
	sizes chan tea.WindowSizeMsg

	// Only the middleware uses these.
	visitor *visitor // nil until identified
	err     error    // why the session ends; nil if the visitor quit
}

// sessionContext carries a session through Wish, whose own context is the connection's.
type sessionContext struct {
	ssh.Context
	session *session
}

func sessionOf(s ssh.Session) *session { return s.Context().(sessionContext).session }

// handleSession gives a session channel to the library's handler, behind a requestFilter.
func handleSession(server *ssh.Server, conn *gossh.ServerConn, request gossh.NewChannel, ctx ssh.Context) {
	c := connectionOf(ctx)
	if !c.newSessions.Allow() {
		rejectChannel(request, c.refuse(errConnectionRate))
		return
	}
	channel, requests, err := request.Accept()
	if err != nil {
		return
	}
	go c.abortOnStderr(channel)
	open, cancel := context.WithCancel(context.Background())
	defer cancel()
	s := &session{connection: c, channel: channel, open: open, sizes: make(chan tea.WindowSizeMsg, 1)}

	limits := c.host.config.Limits
	startTimeout := time.AfterFunc(limits.Handshake, func() { c.abort(errIdle) })
	defer startTimeout.Stop()
	filter := requestFilter{maxWidth: limits.Width, maxHeight: limits.Height, sizes: s.sizes, startTimeout: startTimeout}
	allowed := make(chan *gossh.Request)
	go filter.passUntilStart(requests, allowed)
	ssh.DefaultSessionHandler(server, conn, acceptedChannel{request, channel, allowed}, sessionContext{ctx, s})
	for request := range requests { // The session has started, on a goroutine of the library's.
		filter.answer(request)
	}
}

// acceptedChannel lets the library's handler accept a channel that is already open.
type acceptedChannel struct {
	gossh.NewChannel
	channel  gossh.Channel
	requests <-chan *gossh.Request
}

func (a acceptedChannel) Accept() (gossh.Channel, <-chan *gossh.Request, error) {
	return a.channel, a.requests, nil
}
