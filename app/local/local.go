// Package local runs the client in this computer's terminal, with this
// computer's files and network.
package local

import (
	"context"
	"errors"
	"log/slog"
	"os"
	"os/user"
	"strings"

	tea "charm.land/bubbletea/v2"
	xterm "github.com/charmbracelet/x/term"

	"github.com/lolgrid/lolgrid/app"
	"github.com/lolgrid/lolgrid/app/host"
	"github.com/lolgrid/lolgrid/app/profile"
	"github.com/lolgrid/lolgrid/app/term"
	"github.com/lolgrid/lolgrid/proto"
)

// framesPerSecond is Bubble Tea's highest rate. It draws only on a change.
const framesPerSecond = 120

// Config describes a local client.
type Config struct {
	Profile profile.Profile
	Open    app.Opening
	Port    uint16      // pins the port that neighbours call
	Host    host.Config // for "Host a game"
}

// Run plays until the player quits or ctx ends, and restores the terminal.
func Run(ctx context.Context, config Config) error {
	if !xterm.IsTerminal(os.Stdout.Fd()) {
		return errors.New("this game needs a terminal: run it without a pipe or a redirection")
	}
	// A library's log line would land in the middle of the screen.
	slog.SetDefault(slog.New(slog.DiscardHandler))

	machine := machine{config, loginName()}
	return runInTerminal(ctx, app.Config{
		Profile: config.Profile, Name: machine.user, Open: config.Open,
		Machine: &app.Machine{Join: machine.join, Host: machine.host, Embedded: EmbeddedLobby},
	})
}

// runInTerminal adds what this terminal can do to the config, and runs the model.
func runInTerminal(ctx context.Context, config app.Config) error {
	config.ASCII, config.CanSuspend = term.NeedsASCII(os.Environ()), canSuspend()
	model := app.New(config)
	var root tea.Model = model
	if !config.ASCII {
		root = &widthProber{Model: model}
	}
	var suspender suspender
	program := tea.NewProgram(root, tea.WithFPS(framesPerSecond), tea.WithoutSignalHandler(), tea.WithFilter(suspender.filter))
	model.Attach(program.Send)
	defer model.Close()
	defer suspender.watch(program)()
	defer context.AfterFunc(ctx, func() { program.Send(tea.Quit()) })()
	_, err := program.Run()
	return err
}

func loginName() proto.Name {
	var name string
	if me, err := user.Current(); err == nil {
		name = me.Username[strings.LastIndex(me.Username, `\`)+1:] // Windows puts the domain first
	}
	return proto.Suggest(name)
}
