package remote

import (
	"cmp"
	"context"
	"errors"
	"io"
	"strings"
	"sync"

	"github.com/lolgrid/lolgrid/actors/network/tunnel"
	"github.com/lolgrid/lolgrid/proto"
)

// Starter runs [tunnel.Command] in a new ssh session, and returns its standard input and
// output. Closing that ends the session, and waits for the last write to stderr.
type Starter func(mayPrompt bool, stderr io.Writer) (io.ReadWriteCloser, error)

// SSHError is the last line that ssh wrote before it failed.
type SSHError string

func (e SSHError) Error() string { return string(e) }

// connection is one tunnel, and the welcome that came through it.
type connection struct {
	*tunnel.Client
	welcome Welcome
}

// connect makes one attempt. It may prompt only if it has a terminal for ssh's messages.
func connect(ctx context.Context, start Starter, terminal io.Writer, notify func(tunnel.Notice)) (*connection, error) {
	stderr := &errorOutput{echo: terminal}
	defer stderr.stopEcho()
	session, err := start(terminal != nil, stderr)
	if err != nil {
		return nil, err
	}
	session = closeOnce{session, sync.OnceValue(session.Close)}
	defer context.AfterFunc(ctx, func() { _ = session.Close() })()

	c := new(connection)
	c.Client, err = tunnel.Connect(session, notify)
	if err == nil {
		c.welcome, err = callOn[Welcome](ctx, c.Client, "Welcome", none{})
		if err != nil {
			c.Close()
		}
	}
	switch {
	case err == nil:
		return c, nil
	case ctx.Err() != nil:
		return nil, proto.PlainError(ctx.Err())
	case errors.Is(err, tunnel.ErrLost):
		return nil, stderr.reason()
	}
	return nil, err
}

type closeOnce struct {
	io.ReadWriter
	close func() error
}

func (c closeOnce) Close() error { return c.close() }

const maxErrorLine = 1 << 10

// errorOutput is ssh's standard error, on which the host also says why it refuses.
type errorOutput struct {
	mu                sync.Mutex
	echo              io.Writer // nil once the screen is in use
	partial           []byte
	fromSSH, fromHost string // the last line of each
}

func (o *errorOutput) Write(p []byte) (int, error) {
	o.mu.Lock()
	defer o.mu.Unlock()
	for _, b := range p {
		if b == '\n' {
			o.takeLine(strings.TrimSpace(proto.Clean(strings.TrimSuffix(string(o.partial), "\r"))))
			o.partial = o.partial[:0]
		} else if len(o.partial) < maxErrorLine {
			o.partial = append(o.partial, b)
		}
	}
	return len(p), nil
}

func (o *errorOutput) takeLine(line string) {
	if reason, ok := strings.CutPrefix(line, string(proto.HostName)+": "); ok {
		o.fromHost = reason
		return
	}
	o.fromSSH = cmp.Or(line, o.fromSSH)
	if o.echo != nil {
		_, _ = io.WriteString(o.echo, line+"\n")
	}
}

func (o *errorOutput) stopEcho() {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.echo = nil
}

// reason says why a session ended before it was a tunnel.
func (o *errorOutput) reason() error {
	o.mu.Lock()
	defer o.mu.Unlock()
	switch {
	case strings.HasPrefix(o.fromHost, "unknown command"):
		return tunnel.ErrOldHost
	case o.fromHost != "":
		return errors.New(o.fromHost)
	case strings.Contains(o.fromSSH, tunnel.CommandName): // a shell did not find it
		return tunnel.ErrNotAHost
	case o.fromSSH != "":
		return SSHError(o.fromSSH)
	}
	return tunnel.ErrLost
}
