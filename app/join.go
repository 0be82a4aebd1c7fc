package app

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/lolgrid/lolgrid/app/profile"
	"github.com/lolgrid/lolgrid/proto"
	"github.com/lolgrid/lolgrid/proto/client"
)

const addressForms = "HOST or HOST:PORT for a lobby. ssh://HOST:2222, or whichever port its ssh has, works from behind any router."

// chooseHost offers the recent hosts, if there are any.
func (m *Model) chooseHost() {
	var items []item
	for _, address := range m.settings.Recent {
		items = append(items, item{label: address, about: address, verb: "join", choose: func() { m.join(Opening{Address: address}) }})
	}
	if len(items) == 0 {
		m.askHost()
		return
	}
	items = append(items, item{label: "Another host…", about: addressForms, choose: m.askHost})
	m.push(&formScreen{m: m, title: "Join", items: func() []item { return items }})
}

func (m *Model) askHost() {
	m.ask("Join", "Where to? "+addressForms, "", func(address string) error {
		if address == "" {
			return errors.New("type the host's name or address")
		}
		m.join(Opening{Address: address})
		return nil
	})
}

func (m *Model) join(o Opening) {
	m.connect("Calling "+o.Address+"…",
		func(ctx context.Context) (Lobby, error) { return m.config.Machine.Join(ctx, o.Address, m.trust(ctx)) },
		func(lobby Lobby) {
			s := m.enter(lobby, client.Config{Name: o.Name, Renumber: o.Name == "" && !lobby.Direct, Visit: proto.Join{Room: o.Room}}, joining)
			s.welcomed = func() { m.remember(o.Address) }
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
