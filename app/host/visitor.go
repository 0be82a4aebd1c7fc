package host

import (
	"context"
	"net"
	"slices"
	"strings"
	"time"

	"charm.land/ssh"
	gossh "golang.org/x/crypto/ssh"

	"github.com/lolgrid/lolgrid/actors/lobby"
	"github.com/lolgrid/lolgrid/actors/lobby/record"
	"github.com/lolgrid/lolgrid/actors/network"
	"github.com/lolgrid/lolgrid/actors/network/tunnel"
	"github.com/lolgrid/lolgrid/app/store"
)

// visitor is a person who came by ssh and has been let in. It holds nothing of their
// session or terminal.
type visitor struct {
	identity    lobby.Visitor
	network     network.Closer // reaches the lobby and this player's own ring
	account     *store.Account // nil for a guest
	loginFailed bool           // a guest only because the store failed

	// ctx is nil until they are admitted. Its cause says why their visit ended: a ban, for example.
	ctx context.Context
	end context.CancelCauseFunc
}

// transport says where a visitor's game runs.
type transport uint8

const (
	byTerminal transport = iota // on the host
	byTunnel                    // on the visitor's own machine
)

func transportOf(client ssh.Session) transport {
	if name, _, _ := strings.Cut(client.RawCommand(), " "); name == tunnel.CommandName {
		return byTunnel
	}
	return byTerminal
}

// identify logs in the connection's key, if it has one, and checks the bans.
func (c *connection) identify(by transport) (*visitor, error) {
	ctx, h := context.Background(), c.host
	v, identity := new(visitor), lobby.Visitor{Address: c.address, Tunnel: by == byTunnel}
	if key := c.verifiedKey(); key != nil {
		identity.Admin = slices.ContainsFunc(h.config.Admins, func(admin gossh.PublicKey) bool { return ssh.KeysEqual(admin, key) })
		var err error
		// A login is metered because it reads a row for each account that the key has had.
		v.account, err = metered(cpuMeter{&c.allowance.cpu, c.ctx}, func() (*store.Account, error) {
			return h.store.Login(ctx, gossh.FingerprintSHA256(key))
		})
		if err != nil {
			v.loginFailed = true
			c.log.Error("cannot log a visitor in", "error", err)
		}
	}
	identity.Account = v.accountID()
	v.identity = identity
	if v.isBanned(h.store) {
		return nil, c.refuse(errBanned)
	}
	return v, nil
}

// verifiedKey is the key whose signature the handshake verified, if any. A certificate
// stands for the key inside it, which outlives each renewal.
func (c *connection) verifiedKey() gossh.PublicKey {
	key, _ := c.ctx.Value(ssh.ContextKeyPublicKey).(gossh.PublicKey)
	if certificate, ok := key.(*gossh.Certificate); ok {
		return certificate.Key
	}
	return key
}

// accountID is zero for a guest, and for nil.
func (v *visitor) accountID() (id record.AccountID) {
	if v != nil && v.account != nil {
		id = v.account.ID()
	}
	return id
}

// isBanned asks about the account as it is now, which differs from the identity's after a merge.
func (v *visitor) isBanned(bans *store.Store) bool {
	return !v.identity.Admin && bans.Banned(v.accountID(), v.identity.Address)
}

// logArrival returns the function that logs the departure. That takes nil for
// somebody who was not let in.
func (c *connection) logArrival(by transport) (logDeparture func(*visitor)) {
	arrived := time.Now()
	c.log.Info("visitor arrived", "tunnel", by == byTunnel)
	return func(v *visitor) {
		c.log.Info("visitor left", "admitted", v != nil, "account", v.accountID(), "stayed", time.Since(arrived).Round(time.Second))
	}
}

// limitedNetwork limits how often an address enters the lobby from inside the host, since
// each link to it starts with fresh limits on chat and requests.
type limitedNetwork struct {
	network.Closer
	connection *connection
}

func (n limitedNetwork) Dial(ctx context.Context, address string) (net.Conn, error) {
	if address == network.Lobby && !n.connection.allowance.lobbyLinks.Allow() {
		return nil, n.connection.refuse(errConnectionRate)
	}
	return n.Closer.Dial(ctx, address)
}
