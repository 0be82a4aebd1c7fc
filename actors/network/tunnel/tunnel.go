// Package tunnel is the client end of ssh://. It carries a player's lobby and
// ring through one ssh connection, so the player needs no open port.
package tunnel

import (
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"golang.org/x/crypto/ssh"

	"github.com/lolgrid/lolgrid/proto"
)

// DefaultPort is ssh's own.
const DefaultPort = 22

const connectTimeout = 20 * time.Second

// Tunnel is a network.Network on the far side of an ssh connection. If that
// drops, the next Dial or Listen makes a new one.
type Tunnel struct {
	address, user string
	folder        string // of keys and known hosts
	closed        context.Context
	close         context.CancelFunc
	lines         sync.WaitGroup

	turn chan struct{} // held while line is read or replaced; unlike a mutex, waiting can be cancelled
	line *line
}

// Dial connects to a host:port. If known_hosts has no key for the host, trust
// is asked, and the key is added if it agrees.
func Dial(ctx context.Context, address, user string, trust func(host, fingerprint string) bool) (*Tunnel, error) {
	home, err := os.UserHomeDir()
	if err != nil {
		return nil, fmt.Errorf("cannot find your ssh folder: %w", err)
	}
	// ssh files a host under its name in lower case.
	t := &Tunnel{address: strings.ToLower(address), user: user, folder: filepath.Join(home, ".ssh"), turn: make(chan struct{}, 1)}
	t.closed, t.close = context.WithCancel(context.Background())

	// The question comes between two handshakes, because a host will not wait for
	// a person to compare fingerprints.
	_, err = t.connected(ctx)
	if stranger, ok := errors.AsType[*strangerError](err); ok && trust(stranger.host, ssh.FingerprintSHA256(stranger.key)) {
		if err = remember(t.folder, stranger); err == nil {
			_, err = t.connected(ctx)
		}
	}
	if err != nil {
		t.Close()
		return nil, err
	}
	return t, nil
}

// Dial connects to the lobby or a neighbour.
func (t *Tunnel) Dial(ctx context.Context, address string) (net.Conn, error) {
	line, err := t.connected(ctx)
	if err != nil {
		return nil, err
	}
	return line.dial(ctx, address)
}

// Listen opens a port on the host's own network, any free one if port is 0.
func (t *Tunnel) Listen(ctx context.Context, port uint16) (net.Listener, error) {
	line, err := t.connected(ctx)
	if err != nil {
		return nil, err
	}
	return line.listen(ctx, port)
}

// Close ends the connection and all that it carries.
func (t *Tunnel) Close() {
	t.close()
	t.turn <- struct{}{}
	defer func() { <-t.turn }()
	t.lines.Wait()
}

func (t *Tunnel) connected(ctx context.Context) (*line, error) {
	select {
	case t.turn <- struct{}{}:
		defer func() { <-t.turn }()
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	if t.closed.Err() != nil {
		return nil, net.ErrClosed
	}
	if t.line == nil || t.line.alive.Err() != nil {
		client, err := t.handshake(ctx)
		if err != nil {
			return nil, err
		}
		line := newLine(t.closed, client)
		t.line = line
		t.lines.Go(line.serve)
	}
	return t.line, nil
}

func (t *Tunnel) handshake(ctx context.Context) (*ssh.Client, error) {
	ctx, cancel := context.WithTimeout(ctx, connectTimeout)
	defer cancel()
	defer context.AfterFunc(t.closed, cancel)()

	known, err := readKnownHosts(t.folder, t.address)
	if err != nil {
		return nil, err
	}
	keys, err := findKeys(ctx, t.folder)
	if err != nil {
		return nil, err
	}
	conn, err := new(net.Dialer).DialContext(ctx, "tcp", t.address)
	if err != nil {
		return nil, fmt.Errorf("cannot reach %s: %w", t.address, proto.Cause(err))
	}
	defer context.AfterFunc(ctx, func() { _ = conn.Close() })()

	secured, channels, requests, err := ssh.NewClientConn(conn, t.address, &ssh.ClientConfig{
		User:              t.user,
		Auth:              []ssh.AuthMethod{ssh.PublicKeys(keys...), ssh.KeyboardInteractive(asGuest)},
		HostKeyCallback:   known.check,
		HostKeyAlgorithms: known.algorithms(),
	})
	switch {
	case err == nil:
		return ssh.NewClient(secured, channels, requests), nil
	case known.verdict != nil:
		return nil, known.verdict
	case ctx.Err() != nil:
		return nil, fmt.Errorf("%s did not answer as an ssh host: %w", t.address, ctx.Err())
	}
	return nil, fmt.Errorf("cannot log in to %s: %w", t.address, err)
}

// asGuest gets into a lolgrid host, which asks no questions.
func asGuest(_, _ string, questions []string, _ []bool) ([]string, error) {
	if len(questions) > 0 {
		return nil, errors.New("it wants a password, so it is not a lolgrid host; is the port right?")
	}
	return nil, nil
}
