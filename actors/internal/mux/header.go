package mux

import "encoding/binary"

// HeaderSize is the length of a Header.
const HeaderSize = 12

const dataFrame, pingFrame = 0, 2

// Header starts a yamux frame: a version, a type, flags, a stream and a length.
type Header []byte

// IsPing reports whether the frame is a ping, or the answer to one.
func (h Header) IsPing() bool { return h[1] == pingFrame }

// BodySize returns how many bytes of the frame follow the header.
func (h Header) BodySize() int64 {
	if h[1] != dataFrame {
		return 0
	}
	return int64(binary.BigEndian.Uint32(h[8:]))
}
