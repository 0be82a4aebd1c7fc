package main

import (
	"context"
	"crypto/ed25519"
	"net"
	"time"

	"golang.org/x/crypto/ssh"
)

// connect runs a command over ssh as a new player. The connection ends with ctx.
func connect(ctx context.Context, address, command string) (*terminal, error) {
	conn, err := dial(ctx, address)
	if err != nil {
		return nil, err
	}
	return openTerminal(conn, command)
}

// dial opens a TCP connection that ends with ctx.
func dial(ctx context.Context, address string) (net.Conn, error) {
	conn, err := new(net.Dialer).DialContext(ctx, "tcp", address)
	if err != nil {
		return nil, err
	}
	context.AfterFunc(ctx, func() { _ = conn.Close() })
	return conn, nil
}

func openTerminal(conn net.Conn, command string) (*terminal, error) {
	defer time.AfterFunc(timeout, func() { _ = conn.Close() }).Stop()
	client, channels, requests, err := ssh.NewClientConn(conn, conn.RemoteAddr().String(), &ssh.ClientConfig{
		User:            "cat",
		Auth:            []ssh.AuthMethod{ssh.PublicKeys(newKey())},
		HostKeyCallback: ssh.InsecureIgnoreHostKey(), // the server is this program's own child
	})
	if err != nil {
		return nil, err
	}
	session, err := ssh.NewClient(client, channels, requests).NewSession()
	if err != nil {
		return nil, err
	}
	screen, _ := session.StdoutPipe() // these fail only after Start
	keyboard, _ := session.StdinPipe()
	if err := session.RequestPty(terminalType, rows, columns, nil); err != nil {
		return nil, err
	}
	return newTerminal(screen, keyboard), session.Start(command)
}

func newKey() ssh.Signer {
	_, private, _ := ed25519.GenerateKey(nil) // neither call can fail
	key, _ := ssh.NewSignerFromKey(private)
	return key
}
