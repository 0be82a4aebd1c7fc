package tunnel

import (
	"time"

	"golang.org/x/crypto/ssh"
)

// The port forwarding of RFC 4254, section 7, as both ends of a tunnel speak it.
const (
	DialChannel     = "direct-tcpip"
	CallChannel     = "forwarded-tcpip"
	ListenRequest   = "tcpip-forward"
	UnlistenRequest = "cancel-tcpip-forward"
)

// Route opens a DialChannel or a CallChannel.
type Route struct {
	Host     string
	Port     uint32
	From     string
	FromPort uint32
}

// Binding is what a ListenRequest or an UnlistenRequest asks for.
type Binding struct {
	Host string
	Port uint32
}

// Bound grants a ListenRequest. A lolgrid host refuses one with its reason, as text.
type Bound struct{ Port uint32 }

// KeepAlive asks the other end for any answer, and closes the connection if none
// comes in time.
func KeepAlive(conn ssh.Conn, patience time.Duration) {
	vanished := time.AfterFunc(patience, func() { _ = conn.Close() })
	defer vanished.Stop()
	_, _, _ = conn.SendRequest("keepalive@openssh.com", true, nil)
}
