package main

import (
	"context"
	"crypto/ed25519"
	"io"
	"net"
	"time"

	"golang.org/x/crypto/ssh"

	"github.com/lolgrid/lolgrid/actors/network/tunnel"
	"github.com/lolgrid/lolgrid/app/remote"
)

// A connector runs a command over ssh as a new player. The connection ends with ctx.
type connector func(ctx context.Context, address, command string, size window) (*terminal, error)

// connect is the connector whose clients are all in this process.
func connect(ctx context.Context, address, command string, size window) (*terminal, error) {
	conn, err := dial(ctx, address)
	if err != nil {
		return nil, err
	}
	return openTerminal(conn, command, size)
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

func openTerminal(conn net.Conn, command string, size window) (*terminal, error) {
	s, err := openSession(conn, "cat", newKey())
	if err != nil {
		return nil, err
	}
	if err := s.RequestPty(terminalType, size.rows, size.columns, nil); err != nil {
		return nil, err
	}
	return newTerminal(s, s), s.Start(command)
}

// tunnelStarter stands in for the system's ssh in lolgrid ssh. Each call has the same key.
func tunnelStarter(address, user string, key ssh.Signer) remote.Starter {
	return func(bool, io.Writer) (io.ReadWriteCloser, error) {
		conn, err := net.DialTimeout("tcp", address, handshakeTimeout)
		if err != nil {
			return nil, err
		}
		s, err := openSession(conn, user, key)
		if err == nil {
			err = s.Start(tunnel.Command())
		}
		if err != nil {
			_ = conn.Close()
			return nil, err
		}
		return s, nil
	}
}

// handshakeTimeout is as long as lolgrid ssh waits when it reconnects.
const handshakeTimeout = 10 * time.Second

// session is the only one of its connection, which Close ends.
type session struct {
	*ssh.Session
	io.Reader
	io.Writer
	conn net.Conn
}

func (s *session) Close() error { return s.conn.Close() }

func openSession(conn net.Conn, user string, key ssh.Signer) (*session, error) {
	defer time.AfterFunc(handshakeTimeout, func() { _ = conn.Close() }).Stop()
	client, channels, requests, err := ssh.NewClientConn(conn, conn.RemoteAddr().String(), &ssh.ClientConfig{
		User:            user,
		Auth:            []ssh.AuthMethod{ssh.PublicKeys(key)},
		HostKeyCallback: ssh.InsecureIgnoreHostKey(), // the server is this program's own child
	})
	if err != nil {
		return nil, err
	}
	s, err := ssh.NewClient(client, channels, requests).NewSession()
	if err != nil {
		return nil, err
	}
	output, _ := s.StdoutPipe() // these fail only after Start
	input, _ := s.StdinPipe()
	return &session{s, output, input, conn}, nil
}

func newKey() ssh.Signer {
	_, private, _ := ed25519.GenerateKey(nil) // neither call can fail
	key, _ := ssh.NewSignerFromKey(private)
	return key
}
