package main

import (
	"context"
	"crypto/ed25519"
	"encoding/pem"
	"errors"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"golang.org/x/crypto/ssh"
)

// openSSHTest plays sprints with a process of the system's ssh for each player.
func openSSHTest(obscureKeystrokeTiming string) func(context.Context, config) (result, error) {
	return func(ctx context.Context, c config) (result, error) {
		clients := openSSH{options: []string{"-t", "-o", "ObscureKeystrokeTiming=" + obscureKeystrokeTiming}}
		defer clients.running.Wait()
		r, err := sprintMix.measureWith(ctx, c, clients.connect)
		if err != nil {
			return nil, fmt.Errorf("%w (the ssh on PATH must be OpenSSH 9.5 or later)", err)
		}
		return r, nil
	}
}

type openSSH struct {
	options []string
	running sync.WaitGroup
}

func (o *openSSH) connect(ctx context.Context, address, command string, size window) (*terminal, error) {
	p, err := newSSHProcess(ctx, "ssh", o.options, address, command)
	if err != nil {
		return nil, err
	}
	program, err := p.startInTerminal(size)
	if err != nil {
		return nil, err
	}
	o.running.Go(func() {
		<-ctx.Done()
		program.close()
	})
	return program.terminal, nil
}

// newSSHProcess prepares a program that takes ssh's arguments after its own. It has a
// new key, and reads none of the ssh files of the person who runs the test.
func newSSHProcess(ctx context.Context, binary string, args []string, address, command string) (process, error) {
	const keyFile = "key"
	host, port, err := net.SplitHostPort(address)
	if err != nil {
		return process{}, err
	}
	p, err := newProcess(ctx, binary, slices.Concat(args, []string{
		"-F", "none", "-i", keyFile, "-o", "IdentitiesOnly=yes", "-o", "LogLevel=ERROR",
		"-o", "UserKnownHostsFile=known_hosts", "-o", "StrictHostKeyChecking=accept-new",
		"-p", port, "cat@" + host, command,
	})...)
	if err != nil {
		return process{}, err
	}
	_, private, _ := ed25519.GenerateKey(nil) // cannot fail
	block, err := ssh.MarshalPrivateKey(private, "")
	if err == nil {
		err = os.WriteFile(filepath.Join(p.Dir, keyFile), pem.EncodeToMemory(block), 0o600)
	}
	if err != nil {
		return process{}, errors.Join(err, os.RemoveAll(p.Dir))
	}
	return p, nil
}
