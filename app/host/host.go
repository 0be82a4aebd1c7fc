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
	"github.com/lolgrid/lolgrid/actors/lobby/record"
	"github.com/lolgrid/lolgrid/actors/lobby/server"
	"github.com/lolgrid/lolgrid/actors/network"
	"github.com/lolgrid/lolgrid/actors/thinking"
	"github.com/lolgrid/lolgrid/app"
	"github.com/lolgrid/lolgrid/app/store"
	"github.com/lolgrid/lolgrid/proto"
)

// Host is a running host.
type Host struct {
	config     Config
	invite     Invite
	newModel   func(app.Config) model
	log        *slog.Logger
	logSampler *logSampler
	metrics    *metrics
	limiter    *limiter
	visitors   quota
	visits     visits
	bans       banWatch
	tipped     tipped
	thinking   *thinking.Budget

	store     *store.Store
	lobby     *server.Server
	ssh       *ssh.Server
	web       *http.Server
	listeners struct{ lobby, ssh, metrics, cluster net.Listener } // nil when off

	// In order: visitors are told, the rooms' games have ended, sessions are ended, connections are closed.
	closing, lobbyDrained, graceOver, stopped shutdownPhase
	sessions, connections                     drainGroup
	background                                sync.WaitGroup
	shutdown                                  sync.Once
}

// Start opens the data folder and the ports, and serves in the background.
func Start(config Config) (*Host, error) {
	listen := func(address string) (net.Listener, error) {
		return new(net.ListenConfig).Listen(context.Background(), "tcp", address)
	}
	return start(config, listen, newAppModel)
}

func start(config Config, listen func(string) (net.Listener, error), newModel func(app.Config) model) (*Host, error) {
	if err := config.check(); err != nil {
		return nil, err
	}
	config.Log = cmp.Or(config.Log, slog.New(slog.DiscardHandler))
	sampler := newLogSampler(config.Limits.LogLinesPerMinute)
	h := &Host{
		config: config, newModel: newModel, log: sampler.logger(config.Log, nil), logSampler: sampler,
		limiter: newLimiter(config.Limits), visitors: quota{limit: config.Limits.Visitors},
		visits:   visits{byAccount: map[record.AccountID][]*visit{}},
		bans:     banWatch{visitors: map[*visitor]context.CancelFunc{}},
		thinking: thinking.NewBudget(config.Limits.ThinkingCores),
		closing:  newShutdownPhase(), lobbyDrained: newShutdownPhase(), graceOver: newShutdownPhase(), stopped: newShutdownPhase(),
	}
	public, err := publicAddress(config.ringHost())
	if err != nil {
		return nil, err
	}
	if config.ringHost() != "" && !public.IsValid() {
		h.log.Warn("the public host has only a loopback address here, so TCP players are given the address that they called", "host", config.ringHost())
	}
	// The store locks the data folder, so a second host is refused before it opens a port.
	h.store, err = h.openStore()
	if err != nil {
		return nil, err
	}
	var others server.Cluster
	err = h.open(listen)
	if err == nil {
		others, err = h.register()
	}
	if err != nil {
		closeAll(h.listeners.lobby, h.listeners.ssh, h.listeners.metrics, h.listeners.cluster)
		return nil, errors.Join(err, h.store.Close())
	}
	h.listeners.lobby, h.listeners.ssh = h.behindProxies(h.listeners.lobby, public), h.behindProxies(h.listeners.ssh, public)
	addresses := h.Addresses()
	h.invite = newInvite(config.PublicHost, addresses)
	h.lobby = server.Start(server.Config{
		Limits: config.Limits.Limits, Store: h.store, Log: h.log, Thinking: h.thinking,
		RingPorts: config.RingPorts, PublicHost: public, SSHPort: addresses.SSH.Port(), Cluster: others,
	})
	h.metrics = newMetrics(h)
	h.serve()
	return h, nil
}

func (h *Host) openStore() (*store.Store, error) {
	options := store.Options{MaxBytes: h.config.Limits.DatabaseSize, MayStore: h.limiter.mayStore, Log: h.log}
	if h.config.Database != "" {
		return options.OpenPostgres(context.Background(), h.config.Database)
	}
	return options.Open(context.Background(), h.config.Data)
}

// open loads the host key and opens the ports.
func (h *Host) open(listen func(string) (net.Listener, error)) (err error) {
	h.ssh, err = h.newSSHServer()
	if err != nil {
		return err
	}
	for _, port := range []struct {
		purpose, address string
		listener         *net.Listener
	}{
		{"the lobby", h.config.Lobby, &h.listeners.lobby},
		{"ssh", h.config.SSH, &h.listeners.ssh},
		{"metrics", h.config.Metrics, &h.listeners.metrics},
		{"the other hosts", h.config.Cluster, &h.listeners.cluster},
	} {
		if port.address == "" {
			continue
		}
		*port.listener, err = listen(port.address)
		if err != nil {
			return fmt.Errorf("cannot listen on %s for %s: %w", port.address, port.purpose, proto.PlainError(err))
		}
	}
	return nil
}

func (h *Host) serve() {
	h.background.Go(h.enforceBans)
	if h.listeners.lobby != nil {
		h.lobby.Serve(h.limitListener(h.listeners.lobby, encodeForLobby))
	}
	if h.listeners.ssh != nil {
		h.background.Go(func() { _ = h.ssh.Serve(h.limitListener(h.listeners.ssh, encodeForSSH)) })
	}
	h.web = h.newWebServer()
	if h.listeners.metrics != nil {
		h.background.Go(func() { _ = h.web.Serve(h.listeners.metrics) })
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
	return Addresses{of(h.listeners.lobby), of(h.listeners.ssh), of(h.listeners.metrics)}
}

// Invite returns the lines to send to friends.
func (h *Host) Invite() Invite { return h.invite }

// Admit lets in the person at this machine, who runs the host and so is an admin.
func (h *Host) Admit() network.Closer { return h.lobby.Admit(lobby.Visitor{Admin: true}) }

func closeAll(listeners ...net.Listener) {
	for _, l := range listeners {
		if l != nil {
			_ = l.Close()
		}
	}
}
