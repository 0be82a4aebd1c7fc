package host

import (
	"errors"
	"fmt"

	"charm.land/ssh"
	"charm.land/wish/v2"
	gossh "golang.org/x/crypto/ssh"

	"github.com/lolgrid/lolgrid/app/store"
)

const sshVersion = "lolgrid"

// newSSHServer returns the Wish server. Its handlers are all that a client can reach.
func (h *Host) newSSHServer() (*ssh.Server, error) {
	withHostKey, keyPlace := h.hostKey()
	server, err := wish.NewServer(
		wish.WithVersion(sshVersion),
		withHostKey,
		wish.WithPublicKeyAuth(acceptAnyKey),
		// A client with no key gets in as a guest, and is asked nothing.
		wish.WithKeyboardInteractiveAuth(func(ssh.Context, gossh.KeyboardInteractiveChallenge) bool { return true }),
		ssh.WrapConn(h.newConnection),
		withMiddleware(
			exitMiddleware,
			recoverMiddleware,
			logMiddleware,
			limitMiddleware,
			identifyMiddleware,
			resumeMiddleware,
			admitMiddleware,
			commandMiddleware,
		),
	)
	if err != nil {
		return nil, fmt.Errorf("cannot use the host key %s: %w", keyPlace, err)
	}
	server.HandshakeTimeout = h.config.Limits.Handshake
	server.ChannelHandlers = map[string]ssh.ChannelHandler{
		"session":      limitChannels(handleSession),
		"direct-tcpip": refuseForwardedChannel,
	}
	server.RequestHandlers = map[string]ssh.RequestHandler{"tcpip-forward": refuseForwardedPort}
	return server, nil
}

// hostKey also says where the key is kept. A data folder that has none is given one.
func (h *Host) hostKey() (ssh.Option, string) {
	if key := h.store.HostKey(); key != nil {
		return wish.WithHostKeyPEM(key), "in the database"
	}
	path := store.HostKeyPath(h.config.Data)
	return wish.WithHostKeyPath(path), path
}

// acceptAnyKey lets every key in. Who it is gets decided later, from the key that
// really signed. Whether a FIDO key needs a touch is its owner's choice.
func acceptAnyKey(ctx ssh.Context, _ ssh.PublicKey) bool {
	ctx.Permissions().Extensions = map[string]string{"no-touch-required": ""}
	return true
}

// limitChannels counts a channel against its connection while handle runs.
func limitChannels(handle ssh.ChannelHandler) ssh.ChannelHandler {
	return func(server *ssh.Server, conn *gossh.ServerConn, request gossh.NewChannel, ctx ssh.Context) {
		c := connectionOf(ctx)
		if !c.channels.take() {
			rejectChannel(request, c.refuse(errChannels))
			return
		}
		defer c.channels.release()
		handle(server, conn, request, ctx)
	}
}

// errForwarding is what a lolgrid that joins through port forwarding shows its player.
var errForwarding = errors.New("this host forwards no ports; upgrade lolgrid, and join with lolgrid ssh")

func refuseForwardedChannel(_ *ssh.Server, _ *gossh.ServerConn, request gossh.NewChannel, _ ssh.Context) {
	rejectChannel(request, errForwarding)
}

func refuseForwardedPort(ssh.Context, *ssh.Server, *gossh.Request) (bool, []byte) {
	return false, []byte(errForwarding.Error())
}

func rejectChannel(request gossh.NewChannel, err error) {
	_ = request.Reject(gossh.ConnectionFailed, err.Error())
}
