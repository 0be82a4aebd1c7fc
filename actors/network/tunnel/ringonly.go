package tunnel

import (
	"bytes"
	"io"

	"github.com/lolgrid/lolgrid/actors/network"
	"github.com/lolgrid/lolgrid/proto"
)

// ringStream is a connection from which only the ring's messages can be read.
type ringStream struct {
	io.ReadWriteCloser
	reader *proto.Reader
	unread bytes.Buffer
}

// ringOnly keeps a tunnel from talking to other services on a real port. A TCP player may
// announce any port at its own address, and behind a port forwarder that is the host's address.
func ringOnly(conn io.ReadWriteCloser) io.ReadWriteCloser {
	return &ringStream{ReadWriteCloser: conn, reader: proto.NewReader(conn, proto.FromPeer)}
}

func (s *ringStream) Read(p []byte) (int, error) {
	for s.unread.Len() == 0 {
		message, err := s.reader.Read()
		if err != nil {
			return 0, err
		}
		if _, unknown := message.(proto.Unknown); !unknown {
			s.unread.Write(message.Append(s.unread.AvailableBuffer()))
		}
	}
	return s.unread.Read(p)
}

func (s *ringStream) CloseWrite() error {
	network.CloseWrite(s.ReadWriteCloser)
	return nil
}
