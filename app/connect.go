package app

import (
	"context"
	"fmt"
	"slices"

	"github.com/lolgrid/lolgrid/actors/network"
	"github.com/lolgrid/lolgrid/actors/player"
	"github.com/lolgrid/lolgrid/actors/profile"
	"github.com/lolgrid/lolgrid/actors/server"
	"github.com/lolgrid/lolgrid/engine/bot"
	"github.com/lolgrid/lolgrid/proto"
	"github.com/lolgrid/lolgrid/proto/client"
)

// playBots starts a lobby of the player's own, in memory, and fills it.
func (m *Model) playBots(count int, level bot.Level) {
	own := server.Start(server.Config{})
	lobby := Lobby{Network: own.Admit(server.Guest{}), Address: network.Lobby, Close: own.Close}
	s := m.enter(lobby, client.Config{Renumber: true}, sparring)
	s.welcomed = func() { m.startWithBots(count, level) }
}

func (m *Model) startWithBots(count int, level bot.Level) {
	count = min(count, m.maxBots())
	m.step(player.AddBots{Level: level, Count: count})
	m.step(player.StartAt(1 + count))
}

func (m *Model) maxBots() int {
	if visit := m.config.Visit; visit != nil {
		return min(visit.MaxBots, profile.MaxBots)
	}
	return profile.MaxBots
}

// visit takes an ssh visitor to the host's lobby.
func (m *Model) visit(where proto.Visit) {
	host, purpose := m.config.Visit, joining
	if where.Errand == proto.Mingle {
		purpose = mingling
	}
	invite := func(room string) []string { return []string{host.SSH + " join " + room} }
	m.enter(Lobby{Network: host.Network, Address: network.Lobby, Invite: invite}, client.Config{Visit: where, Renumber: true}, purpose)
}

func (m *Model) join(o Opening) {
	m.connect("Calling "+o.Address+"…",
		func(ctx context.Context) (Lobby, error) { return m.config.Machine.Join(ctx, o.Address, m.trust(ctx)) },
		func(lobby Lobby) {
			s := m.enter(lobby, client.Config{Name: o.Name, Renumber: o.Name == "" && !lobby.Direct, Visit: proto.Visit{Room: o.Room}}, joining)
			s.welcomed = func() { m.remember(o.Address) }
		})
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

// trust asks about a host key on behalf of a goroutine that is connecting.
func (m *Model) trust(ctx context.Context) Trust {
	return func(host, fingerprint string) bool {
		answers := make(chan bool, 1)
		answer := func(yes bool) func() { return func() { answers <- yes; m.pop() } }
		m.send(finished(func() {
			if ctx.Err() != nil {
				return
			}
			m.push(&cardScreen{
				m: m, title: "New host", back: m.home,
				text:    fmt.Sprintf("%s is new to you. Its key is\n\n%s\n\nTrust this key from now on?", proto.Clean(host), fingerprint),
				choices: []binding{bind("y", "y", "trust it", answer(true)), bind("n", "n", "do not", answer(false))},
			})
		}))
		select {
		case yes := <-answers:
			return yes
		case <-ctx.Done():
			return false
		}
	}
}

func (m *Model) remember(address string) {
	recent := m.settings.Recent
	if len(recent) > 0 && recent[0] == address {
		return
	}
	others := slices.DeleteFunc(slices.Clone(recent), func(old string) bool { return old == address })
	m.settings.Recent = append([]string{address}, others[:min(len(others), profile.MaxRecent-1)]...)
	m.unsaved = true
	m.saveSettings()
}
