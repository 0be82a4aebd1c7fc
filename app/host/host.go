// Package host is a public lolgrid host: the lobby, the Wish front end that runs
// the full client for each ssh visitor, and the limits that let both face the
// open internet.
package host

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"net"
	"net/http"
	"sync"

	"charm.land/ssh"

	"github.com/lolgrid/lolgrid/actors/lobby"
	"github.com/lolgrid/lolgrid/actors/lobby/record"
	"github.com/lolgrid/lolgrid/actors/lobby/server"
	"github.com/lolgrid/lolgrid/actors/network"
	"github.com/lolgrid/lolgrid/actors/thinking"
	"github.com/lolgrid/lolgrid/app"
	"github.com/lolgrid/lolgrid/app/remote"
	"github.com/lolgrid/lolgrid/app/store"
)

// Host is a running host.
type Host struct {
	config        Config
	invite        Invite
	newModel      func(app.Config) model
	log           *slog.Logger
	logSampler    *logSampler
	metrics       *metrics
	limiter       *limiter
	visitorSlots  quota
	visits        visits
	access        *accessWatcher
	tipRecipients tipRecipients
	soloGames     remote.SoloGames
	thinking      *thinking.Budget

	store     *store.Store
	lobby     *server.Server
	ssh       *ssh.Server
	web       *http.Server
	listeners listeners

	// The phases of a shutdown, in order.
	closing      shutdownPhase // visitors are told, and no game starts
	lobbyDrained shutdownPhase // the games in rooms have ended
	graceOver    shutdownPhase // the sessions that remain are ended
	stopped      shutdownPhase // connections are closed

	sessions, connections drainGroup
	background            sync.WaitGroup
	shutdown              sync.Once
}

// Start opens the database and the ports, and serves in the background.
func Start(config Config) (*Host, error) {
	listen := func(address string) (net.Listener, error) {
		return new(net.ListenConfig).Listen(context.Background(), "tcp", address)
	}
	return start(config, listen, newAppModel)
}

func start(config Config, listen listenFunc, newModel func(app.Config) model) (*Host, error) {
	if err := config.check(); err != nil {
		return nil, err
	}
	config.Log = cmp.Or(config.Log, slog.New(slog.DiscardHandler))
	sampler := newLogSampler(config.Limits.LogLinesPerMinute)
	h := &Host{
		config: config, newModel: newModel, log: sampler.logger(config.Log, nil), logSampler: sampler,
		limiter: newLimiter(config.Limits), visitorSlots: quota{limit: config.Limits.Visitors},
		visits:   visits{byAccount: map[record.AccountID][]*visit{}},
		thinking: thinking.NewBudget(config.Limits.ThinkingCores),
		closing:  newShutdownPhase(), lobbyDrained: newShutdownPhase(), graceOver: newShutdownPhase(), stopped: newShutdownPhase(),
	}
	ringAddress, err := publicAddress(config.ringHost())
	if err != nil {
		return nil, err
	}
	if config.ringHost() != "" && !ringAddress.IsValid() {
		h.log.Warn("the public host has only a loopback address here, so TCP players are given the address that they called", "host", config.ringHost())
	}
	// The store locks the data folder, so a second host is refused before it opens a port.
	h.store, err = h.openStore()
	if err != nil {
		return nil, err
	}
	h.access = newAccessWatcher(h.store)
	cluster, err := h.open(listen)
	if err != nil {
		return nil, errors.Join(err, h.store.Close())
	}
	h.listeners.lobby, h.listeners.ssh = h.behindProxies(h.listeners.lobby, ringAddress), h.behindProxies(h.listeners.ssh, ringAddress)
	addresses := h.Addresses()
	h.invite = newInvite(config.PublicHost, addresses)
	h.lobby = server.Start(server.Config{
		Limits: config.Limits.Limits, Store: h.store, Log: h.log, Thinking: h.thinking, Gate: h.limiter.gate,
		RingPorts: config.RingPorts, PublicHost: ringAddress, SSHPort: addresses.SSH.Port(), Cluster: cluster,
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

// open loads the host key, opens the ports and joins the cluster. If it fails, no port stays open.
func (h *Host) open(listen listenFunc) (cluster server.Cluster, err error) {
	h.ssh, err = h.newSSHServer()
	if err != nil {
		return cluster, err
	}
	h.listeners, err = openListeners(h.config, listen)
	if err != nil {
		return cluster, err
	}
	cluster, err = h.joinCluster()
	if err != nil {
		h.listeners.close()
	}
	return cluster, err
}

func (h *Host) serve() {
	h.background.Go(h.enforceAccess)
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

// Invite returns the lines to send to friends.
func (h *Host) Invite() Invite { return h.invite }

// Admit lets in the person at this machine, who runs the host and so is an admin.
func (h *Host) Admit() network.Closer { return h.lobby.Admit(lobby.Visitor{Admin: true}) }
