//go:build linux

package bench

import (
	"bytes"

	tea "charm.land/bubbletea/v2"
	"charm.land/ssh"
	"charm.land/wish/v2"
	"charm.land/wish/v2/bubbletea"

	"github.com/lolgrid/lolgrid/app"
	"github.com/lolgrid/lolgrid/app/profile"
)

// The two servers that lolgrid is compared with.
const (
	floor = "floor" // Wish, answering each key with 40 bytes
	stock = "stock" // lolgrid's screens on Bubble Tea's own renderer and input reader
)

var baselines = map[string]wish.Middleware{
	floor: func(ssh.Handler) ssh.Handler { return echo },
	stock: bubbletea.MiddlewareWithProgramHandler(stockProgram),
}

func serveBaseline(handler wish.Middleware, address, keyPath string) error {
	server, err := wish.NewServer(
		wish.WithAddress(address), wish.WithHostKeyPath(keyPath), wish.WithMiddleware(handler),
		wish.WithPublicKeyAuth(func(ssh.Context, ssh.PublicKey) bool { return true }))
	if err != nil {
		return err
	}
	return server.ListenAndServe()
}

func echo(session ssh.Session) {
	key, answer := make([]byte, 256), bytes.Repeat([]byte{'.'}, 40)
	_, err := session.Write([]byte(anyScreen))
	for err == nil {
		if _, err = session.Read(key); err == nil {
			_, err = session.Write(answer)
		}
	}
}

func stockProgram(session ssh.Session) *tea.Program {
	model := app.New(app.Config{Profile: profile.InMemory(), Name: "cat", Host: &app.HostServices{}})
	program := tea.NewProgram(model, append(bubbletea.MakeOptions(session), tea.WithFPS(120), tea.WithoutSignalHandler())...)
	model.Attach(program.Send)
	return program
}
