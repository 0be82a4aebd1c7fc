package host

import (
	"encoding/binary"

	gossh "golang.org/x/crypto/ssh"

	"github.com/lolgrid/lolgrid/proto"
)

// refusal is a reason to turn somebody away: a label for the metrics, and words
// for the person.
type refusal struct{ label, text string }

func (r refusal) Error() string { return r.text }

var (
	errFull        = refusal{"full", "this host is full; try again in a few minutes"}
	errCrowded     = refusal{"address_connections", "there are too many connections from your address; close some and try again"}
	errHasty       = refusal{"connection_rate", "you are connecting too often; try again in a minute"}
	errChannels    = refusal{"channels", "this connection has too many channels open"}
	errBanned      = refusal{"banned", "you are banned from this host"}
	errClosing     = refusal{"closing", "this host is shutting down; come back soon"}
	errIdle        = refusal{"idle", "you were idle for too long; come back any time"}
	errFlood       = refusal{"input_rate", "your terminal sent far more than anybody can type"}
	errStalled     = refusal{"stalled", "your terminal stopped reading"}
	errBrokenVisit = refusal{"panic", "sorry, something broke on this host; please connect again"}
)

// lobbyRefusal is a chat line, which a 2011 client shows too.
func lobbyRefusal(why refusal) []byte {
	return proto.Chat{From: proto.HostName, Text: why.text}.Append(nil)
}

// sshRefusal is a version line and a disconnect message (RFC 4253, sections 6 and
// 11.1). Clients print that, and it costs no key exchange.
func sshRefusal(why refusal) []byte {
	const tooManyConnections, block, header = 12, 8, 5
	payload := gossh.Marshal(struct {
		Reason         uint32 `sshtype:"1"`
		Text, Language string
	}{Reason: tooManyConnections, Text: why.text})
	padding := 2*block - (header+len(payload))%block

	packet := []byte("SSH-2.0-" + sshVersion + "\r\n")
	packet = binary.BigEndian.AppendUint32(packet, uint32(1+len(payload)+padding))
	packet = append(append(packet, byte(padding)), payload...)
	return append(packet, make([]byte, padding)...)
}
