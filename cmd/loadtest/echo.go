package main

import (
	"context"
	"io"
	"os"
	"strings"

	"charm.land/ssh"
	"charm.land/wish/v2"
)

// startEcho runs this program again as the echo server, so that its CPU time is its own.
func startEcho(ctx context.Context) (*server, error) {
	self, err := os.Executable()
	if err != nil {
		return nil, err
	}
	addresses, err := freeAddresses(1)
	if err != nil {
		return nil, err
	}
	s := &server{ssh: addresses[0]}
	if s.process, err = newProcess(ctx, self, "-serve-echo", s.ssh); err != nil {
		return nil, err
	}
	return s, s.start(ctx)
}

// serveEcho is the least that a Wish server can do, and so the baseline for a host.
// It greets with the word by which the menu is known, and answers each key with 40 bytes.
func serveEcho(address string) error {
	answer := []byte(strings.Repeat(".", 40))
	echo := func(session ssh.Session) {
		key := make([]byte, 256)
		_, err := io.WriteString(session, cueTexts[menuShown][0])
		for err == nil {
			if _, err = session.Read(key); err == nil {
				_, err = session.Write(answer)
			}
		}
	}
	server, err := wish.NewServer(
		wish.WithAddress(address),
		wish.WithPublicKeyAuth(func(ssh.Context, ssh.PublicKey) bool { return true }),
		wish.WithMiddleware(func(ssh.Handler) ssh.Handler { return echo }),
	)
	if err != nil {
		return err
	}
	return server.ListenAndServe()
}
