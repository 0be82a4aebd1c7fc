package remote

import (
	"context"
	"errors"
	"io"
	"net"
	"net/rpc"
	"net/rpc/jsonrpc"
	"strings"
	"time"

	"github.com/lolgrid/lolgrid/actors/network/tunnel"
	"github.com/lolgrid/lolgrid/app/profile"
	"github.com/lolgrid/lolgrid/proto"
)

// Each call has a stream of its own, and travels as JSON-RPC.
const callService tunnel.Service = "call"

const (
	serviceName = "Host"

	maxRequest = 128 << 10
	maxReply   = 8 << 20 // room for the largest replay
	// callTimeout is how long a call may take once it has a connection.
	callTimeout = time.Minute
	// connectionWait is how long it waits for one, which is enough for a move to another host.
	connectionWait = 3 * time.Second
)

// none is the arguments or the result of a call that has none.
type none = struct{}

// call calls a method of [service] on the host.
func call[Result, Args any](ctx context.Context, c *Client, method string, args Args) (result Result, err error) {
	tunnelClient, err := c.connectedSoon(ctx)
	if err != nil {
		return result, err
	}
	return callOn[Result](ctx, tunnelClient, method, args)
}

// do is call for a method with no result.
func do[Args any](ctx context.Context, c *Client, method string, args Args) error {
	_, err := call[none](ctx, c, method, args)
	return err
}

func (c *Client) connectedSoon(ctx context.Context) (*tunnel.Client, error) {
	ctx, cancel := context.WithTimeout(ctx, connectionWait)
	defer cancel()
	return c.connected(ctx)
}

func callOn[Result, Args any](ctx context.Context, tunnelClient *tunnel.Client, method string, args Args) (result Result, err error) {
	stream := tunnelClient.Open(callService)
	_ = stream.SetDeadline(time.Now().Add(callTimeout))
	client := jsonrpc.NewClient(limitRead(stream, maxReply))
	defer client.Close()
	defer context.AfterFunc(ctx, func() { _ = stream.Close() })()

	err = client.Call(serviceName+"."+method, args, &[]*Result{&result})
	text, fromHost := errors.AsType[rpc.ServerError](err)
	switch {
	case strings.HasPrefix(string(text), "rpc: can't find method"):
		err = tunnel.ErrOldHost
	case fromHost:
		err = errorOf(string(text))
	case err != nil:
		err = tunnel.ErrLost
	}
	return result, err
}

// Meter slows down a visitor whose calls take too much time.
type Meter interface {
	Wait(ctx context.Context)
	Charge(took time.Duration)
}

// serveCalls answers one call at a time, so that a client can make the host hold only one
// request and one reply.
func serveCalls(config ServiceConfig) tunnel.Handler {
	turn := make(chan struct{}, 1)
	return func(ctx context.Context, stream net.Conn) {
		// The timeout includes the wait for a turn, because a waiting call takes up memory too.
		ctx, cancel := context.WithTimeout(ctx, callTimeout)
		defer cancel()
		_ = stream.SetDeadline(time.Now().Add(callTimeout))
		select {
		case turn <- struct{}{}:
			defer func() { <-turn }()
			config.Meter.Wait(ctx)
		case <-ctx.Done():
			return
		}

		// The server is made for one call, because an idle one would cost each visitor memory.
		server := rpc.NewServer()
		_ = server.RegisterName(serviceName, &service{ctx, config}) // fails only for a type with no methods
		_ = server.ServeRequest(&meteredCodec{ServerCodec: jsonrpc.NewServerCodec(limitRead(stream, maxRequest)), meter: config.Meter})
	}
}

// meteredCodec charges for the time from a request's arrival until its reply is ready.
type meteredCodec struct {
	rpc.ServerCodec
	meter   Meter
	arrived time.Time
}

func (c *meteredCodec) ReadRequestHeader(request *rpc.Request) error {
	defer func() { c.arrived = time.Now() }()
	return c.ServerCodec.ReadRequestHeader(request)
}

func (c *meteredCodec) WriteResponse(response *rpc.Response, result any) error {
	c.meter.Charge(time.Since(c.arrived))
	return c.ServerCodec.WriteResponse(response, []any{result}) // jsonrpc takes a bare null for an error
}

func limitRead(conn net.Conn, limit int64) io.ReadWriteCloser {
	return struct {
		io.Reader
		io.WriteCloser
	}{io.LimitReader(conn, limit), conn}
}

// hostError is an error that came as text. It still matches the errors that callers test for.
type hostError string

func (e hostError) Error() string { return string(e) }

func (e hostError) Is(target error) bool {
	return (target == profile.ErrNoReplay || target == profile.ErrReplayNotKept) && strings.Contains(string(e), target.Error())
}

func errorOf(text string) error {
	if text == "" {
		return nil
	}
	return hostError(proto.Clean(text))
}

func textOf(err error) string {
	if err == nil {
		return ""
	}
	return err.Error()
}
