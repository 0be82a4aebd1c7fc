// Package host is a public lolgrid host: the lobby, the Wish front end that runs
// the full client for each ssh visitor, and the limits that let both face the
// open internet.
package host

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"net/netip"
	"sync"

	"charm.land/ssh"

	"github.com/lolgrid/lolgrid/actors/lobby"
	"github.com/lolgrid/lolgrid/actors/lobby/server"
	"github.com/lolgrid/lolgrid/actors/network"
	"github.com/lolgrid/lolgrid/app"
	"github.com/lolgrid/lolgrid/app/store"
	"github.com/lolgrid/lolgrid/proto"
)

// Host is a running host.
type Host struct {
	config   Config
	log      *slog.Logger
	newModel func(app.Config) model
	store    *store.Store
	server   *server.Server
	wish     *ssh.Server
	web      *http.Server
	metrics  *metrics
	limiter  *limiter
	passes   quota
	ports    struct{ lobby, ssh, metrics net.Listener } // nil when off
	invite   Invite

	// Shutdown's stages, in order: visitors are told, visitors are sent away,
	// connections are cut.
	closing, evicting, closed stage
	sessions, connections     crowd
	serving                   sync.WaitGroup
	shutdown                  sync.Once
}

// Start opens the data folder and the ports, and serves in the background.
func Start(config Config) (*Host, error) {
	listen := func(address string) (net.Listener, error) {
		return new(net.ListenConfig).Listen(context.Background(), "tcp", address)
	}
	return start(config, listen, func(c app.Config) model { return app.New(c) })
}

func start(config Config, listen func(string) (net.Listener, error), newModel func(app.Config) model) (*Host, error) {
	if err := config.check(); err != nil {
		return nil, err
	}
	h := &Host{
		config: config, log: cmp.Or(config.Log, slog.New(slog.DiscardHandler)), newModel: newModel,
		passes:  quota{limit: config.Limits.Visitors},
		closing: newStage(), evicting: newStage(), closed: newStage(),
	}
	public, err := resolve(config.PublicHost)
	if err != nil {
		return nil, err
	}
	if err := h.open(listen); err != nil {
		closeAll(h.ports.lobby, h.ports.ssh, h.ports.metrics)
		return nil, err
	}
	addresses := h.Addresses()
	h.invite = newInvite(config.PublicHost, addresses)
	h.server = server.Start(server.Config{
		Limits: config.Limits.Limits, Store: h.store, Log: config.Log,
		RingPorts: config.RingPorts, PublicHost: public, SSHPort: addresses.SSH.Port(),
	})
	h.metrics = newMetrics(h)
	h.limiter = newLimiter(config.Limits, h.metrics)
	h.serve()
	return h, nil
}

func (h *Host) open(listen func(string) (net.Listener, error)) (err error) {
	for _, port := range []struct {
		purpose, address string
		listener         *net.Listener
	}{
		{"the lobby", h.config.Lobby, &h.ports.lobby},
		{"ssh", h.config.SSH, &h.ports.ssh},
		{"metrics", h.config.Metrics, &h.ports.metrics},
	} {
		if port.address == "" {
			continue
		}
		if *port.listener, err = listen(port.address); err != nil {
			return fmt.Errorf("cannot listen on %s for %s: %w", port.address, port.purpose, proto.Cause(err))
		}
	}
	if h.store, err = store.Open(h.config.Data); err != nil {
		return err
	}
	if h.wish, err = h.newWish(); err != nil {
		return errors.Join(err, h.store.Close())
	}
	return nil
}

func (h *Host) serve() {
	if h.ports.lobby != nil {
		h.server.Serve(h.limiter.guard(h.ports.lobby, lobbyRefusal))
	}
	if h.ports.ssh != nil {
		h.serving.Go(func() { _ = h.wish.Serve(h.limiter.guard(h.ports.ssh, sshRefusal)) })
	}
	h.web = h.newWeb()
	if h.ports.metrics != nil {
		h.serving.Go(func() { _ = h.web.Serve(h.ports.metrics) })
	}
}

// Addresses are where a host listens. One that is off is not valid.
type Addresses struct{ Lobby, SSH, Metrics netip.AddrPort }

// Addresses returns where the host listens, with the ports that it was given.
func (h *Host) Addresses() Addresses {
	of := func(l net.Listener) netip.AddrPort {
		if l == nil {
			return netip.AddrPort{}
		}
		return network.AddrPort(l.Addr())
	}
	return Addresses{of(h.ports.lobby), of(h.ports.ssh), of(h.ports.metrics)}
}

// Invite returns the lines to send to friends.
func (h *Host) Invite() Invite { return h.invite }

// Admit lets in the person at this machine, who runs the host and so is an admin.
func (h *Host) Admit() network.Closer { return h.server.Admit(lobby.Visitor{Admin: true}) }

func closeAll(listeners ...net.Listener) {
	for _, l := range listeners {
		if l != nil {
			_ = l.Close()
		}
	}
}
