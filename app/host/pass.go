package host

import (
	"context"
	"slices"
	"time"

	"charm.land/ssh"
	gossh "golang.org/x/crypto/ssh"

	"github.com/lolgrid/lolgrid/actors/lobby"
	"github.com/lolgrid/lolgrid/actors/network"
	"github.com/lolgrid/lolgrid/app/store"
)

// pass is one visitor's admission to the host, for a session or a tunnel.
type pass struct {
	berth    network.Closer
	account  *store.Account // nil for a guest
	unlogged bool           // a guest only because the store failed
	leave    func()
}

func (c *connection) takePass(tunnel bool) (*pass, error) {
	h := c.host
	switch {
	case h.closing.begun():
		return nil, c.refuse(errClosing)
	case !h.passes.take():
		return nil, c.refuse(errFull)
	}
	p, guest := new(pass), lobby.Visitor{Address: c.address, Tunnel: tunnel}
	if key := c.key(); key != nil {
		guest.Admin = slices.ContainsFunc(h.config.Admins, func(admin gossh.PublicKey) bool { return ssh.KeysEqual(admin, key) })
		if account, err := h.store.Login(context.Background(), gossh.FingerprintSHA256(key)); err == nil {
			p.account, guest.Account = account, account.ID()
			if tunnel { // its game has settings of its own, which know of no claim
				settings, _ := account.Settings(context.Background()) // the defaults have no name
				guest.Nickname = settings.Name
			}
		} else {
			p.unlogged = true
			h.log.Error("cannot log a visitor in", "error", err)
		}
	}
	if !guest.Admin && h.store.Banned(guest.Account, c.address) {
		h.passes.release()
		return nil, c.refuse(errBanned)
	}

	arrived := time.Now()
	h.metrics.visits.Inc()
	h.log.Info("visitor arrived", "address", c.address, "account", guest.Account, "tunnel", tunnel)
	p.berth = h.server.Admit(guest)
	p.leave = func() {
		p.berth.Close()
		h.passes.release()
		h.log.Info("visitor left", "address", c.address, "account", guest.Account, "stayed", time.Since(arrived).Round(time.Second))
	}
	return p, nil
}

// key is the key whose signature the handshake verified, if any. A certificate
// stands for the key inside it, which outlives each renewal.
func (c *connection) key() gossh.PublicKey {
	key, _ := c.ctx.Value(ssh.ContextKeyPublicKey).(gossh.PublicKey)
	if certificate, ok := key.(*gossh.Certificate); ok {
		return certificate.Key
	}
	return key
}
