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
	"sync"
	"time"

	tea "charm.land/bubbletea/v2"
	xterm "github.com/charmbracelet/x/term"

	"github.com/lolgrid/lolgrid/app"
	"github.com/lolgrid/lolgrid/app/host"
	"github.com/lolgrid/lolgrid/app/profile"
	"github.com/lolgrid/lolgrid/app/remote"
	"github.com/lolgrid/lolgrid/app/term"
	"github.com/lolgrid/lolgrid/app/ui"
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
	if err := prepareTerminal(); err != nil {
		return err
	}
	if remote.IsURL(config.Open.Address) {
		return shortenSSHError(joinURL(ctx, config.Profile, config.Open))
	}
	// Choosing an ssh address on the Join screen ends the local model. If playing
	// there fails, the menu opens again and says why.
	notices := make(chan tea.Msg, 1)
	for {
		address, err := runOnMachine(ctx, config, notices)
		if err != nil || address == "" {
			return err
		}
		err = joinURL(ctx, config.Profile, app.Opening{Screen: app.Join, Address: string(address)})
		if err == nil || ctx.Err() != nil {
			return err
		}
		select {
		case notices <- app.Notice(ui.Sentence(err.Error())):
		default:
		}
		config.Open = app.Opening{}
	}
}

func prepareTerminal() error {
	if !xterm.IsTerminal(os.Stdout.Fd()) {
		return errors.New("this game needs a terminal: run it without a pipe or a redirection")
	}
	// A library's log line would land in the middle of the screen.
	slog.SetDefault(slog.New(slog.DiscardHandler))
	return nil
}

// runOnMachine returns the ssh address that the player chose, if that is why it ended.
func runOnMachine(ctx context.Context, config Config, messages <-chan tea.Msg) (sshAddress, error) {
	ctx, end := context.WithCancelCause(ctx)
	defer end(nil)
	machine := machine{config, end}
	err := runInTerminal(ctx, app.Config{
		Profile: config.Profile, Name: loginName(), Open: config.Open,
		Machine: &app.Machine{Join: machine.join, Host: machine.host, Embedded: EmbeddedLobby},
	}, messages, proto.Never)
	address, _ := errors.AsType[sshAddress](context.Cause(ctx))
	return address, err
}

// runInTerminal adds what this terminal can do to the config, and runs the model. It also
// passes on messages from outside.
func runInTerminal(ctx context.Context, config app.Config, messages <-chan tea.Msg, idleTimeout time.Duration) error {
	config.ASCII, config.CanSuspend = term.NeedsASCII(os.Environ()), canSuspend()
	model := app.New(config)
	var root tea.Model = model
	if !config.ASCII {
		root = &widthProber{Model: model}
	}
	quitter := &idleQuitter{Model: root, engaged: model.Engaged}
	var suspender suspender
	program := tea.NewProgram(quitter, tea.WithFPS(framesPerSecond), tea.WithoutSignalHandler(), tea.WithFilter(suspender.filter))
	model.Attach(program.Send)
	defer model.Close()
	quitter.timer = term.NewIdleTimer(idleTimeout, program.Send)
	defer quitter.timer.Stop()
	defer suspender.watch(program)()

	var forwarding sync.WaitGroup
	defer forwarding.Wait()
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	forwarding.Go(func() {
		for {
			select {
			case msg := <-messages:
				program.Send(msg)
			case <-ctx.Done():
				program.Quit()
				return
			}
		}
	})
	_, err := program.Run()
	if quitter.expired {
		return errIdle
	}
	return err
}

func loginName() proto.Name {
	var name string
	if me, err := user.Current(); err == nil {
		name = me.Username[strings.LastIndex(me.Username, `\`)+1:] // Windows puts the domain first
	}
	return proto.SuggestName(name)
}
