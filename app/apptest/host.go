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
	reach := func() app.Lobby { return app.Lobby{Network: s.Admit(lobby.Visitor{}), Address: network.Lobby} }
	return &app.Machine{
		Join:     func(ctx context.Context, _ string) (app.Lobby, error) { return reach(), ctx.Err() },
		Host:     func() (app.Lobby, error) { return reach(), nil },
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
