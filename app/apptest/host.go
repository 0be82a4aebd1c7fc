package apptest

import (
	"context"
	"testing"

	"github.com/lolgrid/lolgrid/actors/lobby"
	"github.com/lolgrid/lolgrid/actors/lobby/server"
	"github.com/lolgrid/lolgrid/actors/network"
	"github.com/lolgrid/lolgrid/app"
	"github.com/lolgrid/lolgrid/app/profile"
	"github.com/lolgrid/lolgrid/app/store"
	"github.com/lolgrid/lolgrid/engine"
	"github.com/lolgrid/lolgrid/proto"
)

// Openings that many tests use.
var (
	Sprint = app.Opening{Screen: app.Solo, Mode: engine.Sprint}
	InMain = app.Opening{Screen: app.Join, Address: "example.org"}
)

// NewLobby serves in memory until the test ends.
func NewLobby(t *testing.T) *server.Server {
	t.Helper()
	s := server.Start(server.Config{})
	t.Cleanup(s.Close)
	return s
}

// Guest is the config of an ssh visitor to a lobby's host.
func Guest(s *server.Server, open app.Opening) app.Config {
	return app.Config{Open: open, Host: &app.HostServices{Network: s.Admit(lobby.Visitor{}), SSH: "ssh -t host", MaxBots: profile.MaxBots}}
}

// MachineTo is a computer that reaches the lobby whatever address is typed.
func MachineTo(s *server.Server) *app.Machine {
	reach := func() app.LobbyRoute {
		return app.LobbyRoute{Network: s.Admit(lobby.Visitor{}), Address: network.Lobby}
	}
	return &app.Machine{
		Join:     func(ctx context.Context, _ string) (app.LobbyRoute, error) { return reach(), ctx.Err() },
		Host:     func() (app.LobbyRoute, error) { return reach(), nil },
		Embedded: reach,
	}
}

// NewStore opens a host's store until the test ends.
func NewStore(t *testing.T) *store.Store {
	t.Helper()
	db, err := store.Open(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = db.Close() })
	return db
}

// Member is the config of a visitor with an ssh key.
func Member(t *testing.T, db *store.Store, fingerprint string) app.Config {
	t.Helper()
	account, err := db.Login(t.Context(), fingerprint)
	if err != nil {
		t.Fatal(err)
	}
	config := Guest(NewLobby(t), app.Opening{})
	config.Profile, config.Host.Account, config.Host.Store = account, account, db.Leaderboards()
	return config
}

// Host is a lobby that keeps accounts and ratings.
type Host struct {
	t     *testing.T
	store *store.Store
	lobby *server.Server
}

// NewHost serves in memory until the test ends.
func NewHost(t *testing.T) *Host {
	t.Helper()
	db := NewStore(t)
	h := &Host{t, db, server.Start(server.Config{Store: db})}
	t.Cleanup(h.lobby.Close)
	return h
}

// Member is the config of a visitor whose ssh key goes by their name.
func (h *Host) Member(name proto.Name, open app.Opening) app.Config {
	h.t.Helper()
	account, err := h.store.Login(h.t.Context(), string(name))
	if err != nil {
		h.t.Fatal(err)
	}
	return app.Config{Name: name, Open: open, Profile: account, Host: &app.HostServices{
		Network: h.lobby.Admit(lobby.Visitor{Account: account.ID()}), SSH: "ssh -t host", MaxBots: profile.MaxBots,
		Account: account, Store: account.Leaderboards(),
	}}
}

// Visit starts a member's client.
func (h *Host) Visit(name proto.Name, open app.Opening) *Client {
	h.t.Helper()
	return Start(h.t, h.Member(name, open))
}
