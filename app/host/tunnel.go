package host

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"time"

	tea "charm.land/bubbletea/v2"
	"charm.land/ssh"

	"github.com/lolgrid/lolgrid/actors/network"
	"github.com/lolgrid/lolgrid/actors/network/tunnel"
	"github.com/lolgrid/lolgrid/app/remote"
)

// resultsDelay lets the last game's results reach a remote player before their lobby closes.
const resultsDelay = time.Second

// serveTunnel serves a visitor whose game runs on their own computer.
func (s *session) serveTunnel(client ssh.Session) error {
	c := s.connection
	config := s.appConfig(s.open, cpuMeter{}, byTunnel) // each call is metered as a whole
	services := remote.ServiceConfig{
		Welcome: remote.Welcome{
			Account: s.visitor.accountID(), LoginFailed: s.visitor.loginFailed, Name: config.Name,
			IdleTimeout: c.host.config.Limits.Idle,
		},
		Profile: config.Profile, Host: config.Host, Games: &c.host.soloGames,
		Meter: cpuMeter{&c.allowance.cpu, s.open}, Closing: c.host.closing,
	}
	if s.visitor.loginFailed {
		services.Welcome.Notice = string(guestNotice)
	}
	server, err := tunnel.Serve(tunnelChannel{client, s}, client.RawCommand(), tunnel.Config{
		Network:  tunnelNetwork{s.visitor.network, c.host.closing},
		Services: remote.Services(services), MaxStreams: c.host.config.Limits.Channels,
	})
	if err != nil {
		return err
	}
	// A client reconnects unless it gets a final notice. After a shutdown it should, through any host.
	if reason := s.watchTunnel(server); reason != nil {
		server.Notify(tunnel.Notice{Text: c.refuse(reason).Error(), Final: true})
	}
	switch err := server.Close(); {
	case errors.Is(err, tunnel.ErrPanic):
		return fmt.Errorf("%w: %w", tea.ErrProgramPanic, err)
	case errors.Is(err, tunnel.ErrTooManyStreams):
		return c.refuse(errChannels)
	default:
		return err
	}
}

// watchTunnel returns when a tunnel has ended, or should. It returns a reason if the
// client must not reconnect.
func (s *session) watchTunnel(server *tunnel.Server) *closeReason {
	h := s.connection.host
	idleTimeout := h.config.Limits.Idle
	ticker := time.NewTicker(min(keepAliveInterval, idleTimeout))
	defer ticker.Stop()
	closing, lobbyDrained := h.closing.Done(), h.lobbyDrained.Done()
	var resultsSent <-chan time.Time
	for lastActive := time.Now(); ; {
		select {
		case <-ticker.C:
			if server.WasActive() {
				lastActive = time.Now()
			} else if time.Since(lastActive) >= idleTimeout {
				return errIdle
			}
		case <-closing:
			closing = nil
			server.Notify(tunnel.Notice{Text: string(closingNotice)})
			server.Drain()
		case <-lobbyDrained:
			lobbyDrained, resultsSent = nil, time.After(resultsDelay)
		case <-resultsSent:
			s.visitor.network.Close() // from here on, only a solo game keeps the tunnel open
		case <-s.visitor.ctx.Done():
			if h.graceOver.started() {
				return nil // the client may reconnect, through another host
			}
			reason, _ := errors.AsType[*closeReason](context.Cause(s.visitor.ctx))
			return reason
		case <-server.Done():
			return nil
		}
	}
}

// tunnelNetwork keeps a remote player from a lobby that is closing. They try again after a
// failed dial, but would take the lobby's own refusal as final.
type tunnelNetwork struct {
	network.Network
	closing shutdownPhase
}

func (n tunnelNetwork) Dial(ctx context.Context, address string) (net.Conn, error) {
	if address == network.Lobby && n.closing.started() {
		return nil, errClosing
	}
	return n.Network.Dial(ctx, address)
}

// tunnelChannel is a session whose Close ends its reads even if the client never answers.
type tunnelChannel struct {
	io.ReadWriteCloser
	session *session
}

func (t tunnelChannel) Close() error {
	giveUp := time.AfterFunc(exitTimeout, t.session.connection.close)
	context.AfterFunc(t.session.open, func() { giveUp.Stop() })
	return t.ReadWriteCloser.Close()
}
