package local

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"sync"

	tea "charm.land/bubbletea/v2"
	xterm "github.com/charmbracelet/x/term"

	"github.com/lolgrid/lolgrid/app"
	"github.com/lolgrid/lolgrid/app/profile"
	"github.com/lolgrid/lolgrid/app/remote"
)

// RunRemote is Run for a visit to a host over ssh. The settings and games are those on the
// host; own keeps only the games that the host cannot.
func RunRemote(ctx context.Context, own profile.Profile, target remote.Target, open app.Opening) error {
	if err := prepareTerminal(); err != nil {
		return err
	}
	client, err := connect(ctx, own, target)
	if err != nil {
		return withoutRepeat(err)
	}
	return visit(ctx, client, open)
}

// withoutRepeat is for an error that is printed right below ssh's own words.
func withoutRepeat(err error) error {
	if _, ok := errors.AsType[remote.SSHError](err); ok {
		return errors.New("ssh could not connect")
	}
	return err
}

// joinURL visits the ssh:// address of an opening, and remembers it for the Join screen.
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
	return visit(ctx, client, open)
}

// remember ignores errors, which are not worth keeping the player from their game.
func remember(ctx context.Context, own profile.Profile, address string) {
	settings, err := own.Settings(ctx)
	if err == nil {
		others := slices.DeleteFunc(settings.Recent, func(old string) bool { return old == address })
		settings.Recent = append([]string{address}, others[:min(len(others), profile.MaxRecent-1)]...)
		_ = own.SaveSettings(ctx, settings)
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

// visit lets a running game end even if the host is gone for good, so that it can be kept.
func visit(ctx context.Context, client *remote.Client, open app.Opening) error {
	messages, ended := make(chan tea.Msg), make(chan struct{})
	var forwarding sync.WaitGroup
	forwarding.Go(func() {
		for msg := tea.Msg(nil); msg != (app.Closing{}); {
			select {
			case notice := <-client.Notices():
				msg = app.Notice(notice)
			case <-client.Done():
				msg = app.Closing{}
			}
			select {
			case messages <- msg:
			case <-ended:
				return
			}
		}
	})
	defer forwarding.Wait()
	defer close(ended)
	config := app.Config{Profile: client.Profile(), Name: client.Name(), Open: open, Host: client.Services()}
	err := runInTerminal(ctx, config, messages, client.IdleTimeout())
	return cmp.Or(err, client.Close())
}
