// Package remote is both ends of lolgrid ssh. A [Client] gives a model on the player's own
// computer all that it would have on the host, and [Services] answers it there.
package remote

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/lolgrid/lolgrid/actors/network/tunnel"
	"github.com/lolgrid/lolgrid/app/profile"
	"github.com/lolgrid/lolgrid/app/ui"
	"github.com/lolgrid/lolgrid/proto"
)

const (
	// ReconnectTime is how long a client tries to get its connection back.
	ReconnectTime = 2 * time.Minute

	attemptTimeout = 10 * time.Second
	retryInterval  = 2 * time.Second
	// maxNotices may wait for the model to read them. Any more are dropped.
	maxNotices = 16
)

var errOtherAccount = errors.New("the connection was lost, and ssh cannot get back into the same account by itself; connect again, and give a locked key to ssh-add")

// Config describes a client.
type Config struct {
	Start    Starter
	Terminal io.Writer       // shows ssh's messages until Connect returns
	Local    profile.Profile // keeps the games that the host cannot
}

// Client is a player's connection to one host. It reconnects when the tunnel ends.
type Client struct {
	config  Config
	welcome Welcome
	notices chan string
	ctx     context.Context // done when the client has ended, with the reason as its cause
	end     context.CancelCauseFunc
	running sync.WaitGroup
	// uncounted is set while the player is in a solo game that the host will not record.
	uncounted atomic.Bool

	mu      sync.Mutex
	current *connection
	changed chan struct{} // closed when current is replaced
}

// Connect makes the first connection, for which ssh may prompt.
func Connect(ctx context.Context, config Config) (*Client, error) {
	c := &Client{config: config, notices: make(chan string, maxNotices), changed: make(chan struct{})}
	c.ctx, c.end = context.WithCancelCause(context.Background())
	first, err := connect(ctx, config.Start, config.Terminal, c.hear)
	if err != nil {
		return nil, err
	}
	c.current, c.welcome = first, first.welcome
	if c.welcome.Notice != "" {
		c.tell(proto.Clean(c.welcome.Notice))
	}
	c.running.Go(func() { c.end(c.keepConnected(first)) })
	return c, nil
}

// Name is the player's name while their settings hold none.
func (c *Client) Name() proto.Name { return proto.SuggestName(string(c.welcome.Name)) }

// IdleTimeout is how long the host lets a player stay with no key, outside any game.
func (c *Client) IdleTimeout() time.Duration { return cmp.Or(c.welcome.IdleTimeout, proto.Never) }

// Profile returns the player's profile on the host.
func (c *Client) Profile() profile.Profile { return &hostProfile{client: c, seen: profile.Defaults()} }

// Services returns the rest of what the host offers.
func (c *Client) Services() *ui.HostServices {
	services := &ui.HostServices{
		Network: c, Store: leaders{c}, Solo: dealer{c},
		SSH: proto.Clean(c.welcome.SSH), MaxBots: max(c.welcome.MaxBots, 1), Reconnect: ReconnectTime,
	}
	if c.welcome.Account != 0 {
		services.Account = account{c}
	}
	return services
}

// Notices are sentences for the player, about the host and the connection.
func (c *Client) Notices() <-chan string { return c.notices }

// Done is closed when the host has sent the player away, or the client has given up.
func (c *Client) Done() <-chan struct{} { return c.ctx.Done() }

// Close disconnects. If the client had ended already, Close returns the reason.
func (c *Client) Close() error {
	reason := context.Cause(c.ctx)
	c.end(net.ErrClosed)
	c.running.Wait()
	return reason
}

// Dial connects to the lobby or a neighbour, once there is a connection to the host.
func (c *Client) Dial(ctx context.Context, address string) (net.Conn, error) {
	tunnelClient, err := c.connected(ctx)
	if err != nil {
		return nil, err
	}
	return tunnelClient.Dial(ctx, address)
}

// Listen opens a port at the host, once there is a connection to it.
func (c *Client) Listen(ctx context.Context, port uint16) (net.Listener, error) {
	tunnelClient, err := c.connected(ctx)
	if err != nil {
		return nil, err
	}
	return tunnelClient.Listen(ctx, port)
}

func (c *Client) connected(ctx context.Context) (*tunnel.Client, error) {
	for {
		c.mu.Lock()
		current, changed := c.current, c.changed
		c.mu.Unlock()
		select {
		case <-current.Done():
		default:
			return current.Client, nil
		}
		select {
		case <-changed:
		case <-ctx.Done():
			return nil, tunnel.ErrLost
		case <-c.Done():
			return nil, tunnel.ErrLost
		}
	}
}

func (c *Client) hear(notice tunnel.Notice) {
	if notice.Final {
		c.end(errors.New(notice.Text))
	} else {
		c.tell(notice.Text)
	}
}

// tell repeats that a game no longer counts, because each notice replaces the one before.
func (c *Client) tell(notice string) {
	if c.uncounted.Load() {
		notice = strings.TrimSpace("This game no longer counts, but will be kept on this computer. " + notice)
	}
	select {
	case c.notices <- notice:
	default:
	}
}

// keepConnected returns why it has stopped.
func (c *Client) keepConnected(current *connection) (err error) {
	for {
		select {
		case <-current.Done():
			c.running.Go(current.Close)
		case <-c.Done():
			current.Close()
			return nil
		}
		c.tell("The connection to the host was lost. Reconnecting…")
		current, err = c.reconnect()
		if err != nil {
			return err
		}
		c.mu.Lock()
		close(c.changed)
		c.current, c.changed = current, make(chan struct{})
		c.mu.Unlock()
		c.tell("Connected again.")
	}
}

func (c *Client) reconnect() (*connection, error) {
	lostAt := time.Now()
	for {
		next, err := c.attempt()
		switch {
		case err == nil, errors.Is(err, errOtherAccount), errors.Is(err, tunnel.ErrOldClient), errors.Is(err, tunnel.ErrOldHost):
			return next, err
		case time.Since(lostAt) >= ReconnectTime:
			return nil, fmt.Errorf("the connection to the host was lost, and did not come back in two minutes: %w", err)
		}
		select {
		case <-time.After(retryInterval):
		case <-c.Done():
			return nil, err
		}
	}
}

// attempt connects once, and fails if it gets another account than the first connection had.
// That can happen because ssh may not prompt now, and so skips a key that has a passphrase.
func (c *Client) attempt() (*connection, error) {
	ctx, cancel := context.WithTimeout(c.ctx, attemptTimeout)
	defer cancel()
	next, err := connect(ctx, c.config.Start, nil, c.hear)
	if err != nil || next.welcome.Account == c.welcome.Account {
		return next, err
	}
	next.Close()
	if next.welcome.LoginFailed {
		return nil, errors.New("the host cannot open your account just now")
	}
	return nil, errOtherAccount
}
