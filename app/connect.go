package app

import (
	"context"

	"github.com/lolgrid/lolgrid/actors/network"
	"github.com/lolgrid/lolgrid/proto"
	"github.com/lolgrid/lolgrid/proto/client"
)

// visit takes an ssh visitor to the host's lobby.
func (m *Model) visit(where proto.Join) {
	host, purpose := m.config.Host, joining
	if where.Intent == proto.QuickMatch {
		purpose = mingling
	}
	invite := func(room string) []string { return []string{host.SSH + " join " + room} }
	m.enter(Lobby{Network: host.Network, Address: network.Lobby, Invite: invite}, client.Config{Visit: where, Renumber: true}, purpose)
}

func (m *Model) host() {
	m.connect("Opening the doors…",
		func(context.Context) (Lobby, error) { return m.config.Machine.Host() },
		func(lobby Lobby) { m.enter(lobby, client.Config{Renumber: true}, hosting) })
}

// connect finds a way to a lobby in the background. Esc calls it off.
func (m *Model) connect(text string, find func(context.Context) (Lobby, error), found func(Lobby)) {
	ctx, cancel := context.WithCancel(context.Background())
	m.show(&waitScreen{m: m, text: text, cancel: cancel})
	m.spawn(func() {
		lobby, err := find(ctx)
		taken := false
		m.send(finished(func() {
			switch {
			case ctx.Err() != nil:
			case err != nil:
				m.show(m.errorCard(sentence(err), bind("enter r", "enter", "retry", func() { m.connect(text, find, found) })))
			default:
				taken = true
				found(lobby)
			}
		}))
		if <-ctx.Done(); !taken && lobby.Close != nil {
			lobby.Close()
		}
	})
}
