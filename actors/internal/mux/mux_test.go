package mux

import (
	"io"
	"runtime"
	"slices"
	"testing"

	"github.com/hashicorp/yamux"
)

// slowConn cannot be written to. After Close, its read still waits for endRead.
type slowConn struct{ closing, endRead chan struct{} }

func (c slowConn) Write([]byte) (int, error) { return 0, io.ErrClosedPipe }

func (c slowConn) Read([]byte) (int, error) {
	<-c.endRead
	return 0, io.EOF
}

func (c slowConn) Close() error {
	close(c.closing)
	return nil
}

func TestASessionClosesOnlyAfterItsReadHasEnded(t *testing.T) {
	for name, end := range map[string]func(*Session){
		"Close":          func(s *Session) { _ = s.Close() },
		"a failed write": func(s *Session) { _, _ = s.Ping() },
	} {
		t.Run(name, func(t *testing.T) {
			conn, config := slowConn{make(chan struct{}), make(chan struct{})}, yamux.DefaultConfig()
			config.LogOutput = io.Discard
			session, err := Start(yamux.Client, conn, config)
			if err != nil {
				t.Fatal(err)
			}
			go end(session)
			<-conn.closing
			for range 100 { // lets a session that wrongly closes do so
				runtime.Gosched()
			}
			if session.IsClosed() {
				t.Error("the session is closing, so its streams spin")
			}
			close(conn.endRead)
			<-session.CloseChan()
		})
	}
}

// recordingConn passes on each write.
type recordingConn struct {
	*io.PipeReader
	writes chan []byte
}

func (c recordingConn) Write(p []byte) (int, error) {
	c.writes <- slices.Clone(p)
	return len(p), nil
}

func TestAFrameIsOneWrite(t *testing.T) {
	silent, _ := io.Pipe()
	conn, config := recordingConn{silent, make(chan []byte, 4)}, yamux.DefaultConfig()
	config.LogOutput = io.Discard
	session, err := Start(yamux.Client, conn, config)
	if err != nil {
		t.Fatal(err)
	}
	defer session.Close()
	stream, err := session.Open()
	if err != nil {
		t.Fatal(err)
	}
	_, _ = io.WriteString(stream, "o hai")
	if opening, data := <-conn.writes, <-conn.writes; len(opening) != HeaderSize || string(data[HeaderSize:]) != "o hai" {
		t.Errorf("wrote %q, and then %q", opening, data)
	}
}
