package host

import (
	"fmt"

	"charm.land/ssh"
	"charm.land/wish/v2"
	gossh "golang.org/x/crypto/ssh"

	"github.com/lolgrid/lolgrid/actors/network/tunnel"
	"github.com/lolgrid/lolgrid/app/store"
)

const sshVersion = "lolgrid"

// newWish returns the ssh server. Its handlers are all that a client can reach.
func (h *Host) newWish() (*ssh.Server, error) {
	keyPath := store.HostKeyPath(h.config.Data)
	server, err := wish.NewServer(
		wish.WithVersion(sshVersion),
		wish.WithHostKeyPath(keyPath),
		// Any key gets in, and so does a client with none, which is asked nothing.
		// Who it is gets decided later, from the key that really signed.
		wish.WithPublicKeyAuth(func(ssh.Context, ssh.PublicKey) bool { return true }),
		wish.WithKeyboardInteractiveAuth(func(ssh.Context, gossh.KeyboardInteractiveChallenge) bool { return true }),
		ssh.WrapConn(h.connect),
	)
	if err != nil {
		return nil, fmt.Errorf("cannot use the host key %s: %w", keyPath, err)
	}
	server.HandshakeTimeout = h.config.Limits.Handshake
	server.ChannelHandlers = map[string]ssh.ChannelHandler{
		"session":          onChannel((*connection).serveSession),
		tunnel.DialChannel: onChannel((*connection).serveDial),
	}
	server.RequestHandlers = map[string]ssh.RequestHandler{
		tunnel.ListenRequest:   onBinding((*connection).listen),
		tunnel.UnlistenRequest: onBinding((*connection).unlisten),
	}
	return server, nil
}

// connectionKey finds a connection from the context that Wish hands to handlers.
type connectionKey struct{}

func connectionOf(ctx ssh.Context) *connection { return ctx.Value(connectionKey{}).(*connection) }

func onChannel(serve func(*connection, gossh.NewChannel)) ssh.ChannelHandler {
	return func(_ *ssh.Server, _ *gossh.ServerConn, offer gossh.NewChannel, ctx ssh.Context) {
		c := connectionOf(ctx)
		if !c.channels.take() {
			c.reject(offer, c.refuse(errChannels))
			return
		}
		defer c.channels.release()
		serve(c, offer)
	}
}

func onBinding(serve func(*connection, tunnel.Binding) ([]byte, error)) ssh.RequestHandler {
	return func(ctx ssh.Context, _ *ssh.Server, request *gossh.Request) (bool, []byte) {
		var binding tunnel.Binding
		if gossh.Unmarshal(request.Payload, &binding) != nil {
			return false, nil
		}
		reply, err := serve(connectionOf(ctx), binding)
		if err != nil {
			return false, []byte(err.Error())
		}
		return true, reply
	}
}
