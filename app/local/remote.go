package local

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"sync"

	tea "charm.land/bubbletea/v2"
	xterm "github.com/charmbracelet/x/term"

	"github.com/lolgrid/lolgrid/app"
	"github.com/lolgrid/lolgrid/app/profile"
	"github.com/lolgrid/lolgrid/app/remote"
)

// RunRemote is Run for playing on a host over ssh. The settings and games are those on the
// host; own keeps only the games that the host cannot.
func RunRemote(ctx context.Context, own profile.Profile, target remote.Target, open app.Opening) error {
	if err := prepareTerminal(); err != nil {
		return err
	}
	client, err := connect(ctx, own, target)
	if err != nil {
		return shortenSSHError(err)
	}
	return runOnHost(ctx, client, open)
}

// shortenSSHError leaves out ssh's own message, which ssh has just printed.
func shortenSSHError(err error) error {
	if _, ok := errors.AsType[remote.SSHError](err); ok {
		return errors.New("ssh could not connect")
	}
	return err
}

// joinURL plays at the ssh:// address of an opening, and remembers it for the Join screen.
func joinURL(ctx context.Context, own profile.Profile, open app.Opening) error {
	target, err := remote.ParseURL(open.Address)
	if err != nil {
		return err
	}
	client, err := connect(ctx, own, target)
	if err != nil {
		return err
	}
	remember(ctx, own, open.Address)
	return runOnHost(ctx, client, open)
}

// remember ignores errors, which are not worth keeping the player from their game.
func remember(ctx context.Context, own profile.Profile, address string) {
	settings, err := own.Settings(ctx)
	if err == nil {
		_ = own.SaveSettings(ctx, settings.WithRecent(address))
	}
}

func connect(ctx context.Context, own profile.Profile, target remote.Target) (*remote.Client, error) {
	// An ssh that is killed at a passphrase prompt leaves the echo off.
	if state, err := xterm.GetState(os.Stdout.Fd()); err == nil {
		defer func() { _ = xterm.Restore(os.Stdout.Fd(), state) }()
	}
	client, err := remote.Connect(ctx, remote.Config{Start: target.Start, Terminal: os.Stderr, Local: own})
	if err != nil {
		return nil, fmt.Errorf("cannot play on %s: %w", target.Destination, err)
	}
	return client, nil
}

// runOnHost runs the model with a host's profile and services, and closes the client.
func runOnHost(ctx context.Context, client *remote.Client, open app.Opening) error {
	messages, ended := make(chan tea.Msg), make(chan struct{})
	var forwarding sync.WaitGroup
	forwarding.Go(func() { forwardNotices(client, messages, ended) })
	defer forwarding.Wait()
	defer close(ended)
	config := app.Config{Profile: client.Profile(), Name: client.Name(), Open: open, Host: client.Services()}
	err := runInTerminal(ctx, config, messages, client.IdleTimeout())
	return cmp.Or(err, client.Close())
}

// forwardNotices passes a client's notices to the model. If the host is gone for good, it sends
// Closing, which lets a running game end and be saved before the model quits.
func forwardNotices(client *remote.Client, messages chan<- tea.Msg, modelEnded <-chan struct{}) {
	send := func(msg tea.Msg) {
		select {
		case messages <- msg:
		case <-modelEnded:
		}
	}
	for {
		select {
		case notice := <-client.Notices():
			send(app.Notice(notice))
		case <-client.Done():
			send(app.Closing{})
			return
		case <-modelEnded:
			return
		}
	}
}
