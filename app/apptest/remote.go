package apptest

import (
	"context"
	"net"
	"testing"
	"time"

	"github.com/lolgrid/lolgrid/actors/network"
	"github.com/lolgrid/lolgrid/app"
)

// fragileNetwork can cut the connections that were dialled through it.
type fragileNetwork struct {
	network.Network
	dialled chan net.Conn
}

func (n fragileNetwork) Dial(ctx context.Context, address string) (net.Conn, error) {
	conn, err := n.Network.Dial(ctx, address)
	if err == nil {
		n.dialled <- conn
	}
	return conn, err
}

// StartRemote is Start for a visitor who reconnects after their link is cut, as by lolgrid ssh.
func StartRemote(t *testing.T, config app.Config) (x *Client, cut func()) {
	t.Helper()
	fragile := fragileNetwork{config.Host.Network, make(chan net.Conn, 16)}
	config.Host.Network, config.Host.Reconnect = fragile, time.Minute
	return Start(t, config), func() {
		for range len(fragile.dialled) {
			_ = (<-fragile.dialled).Close()
		}
	}
}
