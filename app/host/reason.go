package host

import (
	"encoding/binary"

	gossh "golang.org/x/crypto/ssh"

	"github.com/lolgrid/lolgrid/proto"
)

// closeReason is why the host refuses or ends a connection, channel or session: a
// label for the metrics, and text for the person.
type closeReason struct{ label, text string }

func (r *closeReason) Error() string { return r.text }

var (
	errFull               = &closeReason{"full", "this host is full; try again in a few minutes"}
	errAddressConnections = &closeReason{"address_connections", "there are too many connections from your address; close some and try again"}
	errConnectionRate     = &closeReason{"connection_rate", "you are connecting too often; try again in a minute"}
	errChannels           = &closeReason{"channels", "this connection has too many channels open"}
	errBanned             = &closeReason{"banned", "you are banned from this host"}
	errClosing            = &closeReason{"closing", "this host is shutting down; come back soon"}
	errIdle               = &closeReason{"idle", "you were idle for too long; come back any time"}
	errSignedOut          = &closeReason{"signed_out", "your account has been deleted, or this key removed from it; connect again to start a new one"}
	errInputRate          = &closeReason{"input_rate", "your terminal sent far more than anybody can type"}
	errStalled            = &closeReason{"stalled", "your terminal stopped reading"}
	errPanic              = &closeReason{"panic", "sorry, something broke on this host; please connect again"}
)

// encodeForLobby returns a chat line, which a 2011 client shows too.
func encodeForLobby(reason error) []byte {
	return proto.Chat{From: proto.HostName, Text: reason.Error()}.Append(nil)
}

// encodeForSSH returns a version line and a disconnect message (RFC 4253, sections 6
// and 11.1). Clients print that, and it costs no key exchange.
func encodeForSSH(reason error) []byte {
	const tooManyConnections, block, header = 12, 8, 5
	payload := gossh.Marshal(struct {
		Reason         uint32 `sshtype:"1"`
		Text, Language string
	}{Reason: tooManyConnections, Text: reason.Error()})
	padding := 2*block - (header+len(payload))%block

	packet := []byte("SSH-2.0-" + sshVersion + "\r\n")
	packet = binary.BigEndian.AppendUint32(packet, uint32(1+len(payload)+padding))
	packet = append(append(packet, byte(padding)), payload...)
	return append(packet, make([]byte, padding)...)
}
