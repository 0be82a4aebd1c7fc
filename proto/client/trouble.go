package client

import (
	"errors"
	"fmt"
	"io"
	"net"
	"os"
)

// Trouble is why the client is out of the lobby, in plain English.
type Trouble struct {
	Reason string
	Rename bool // another name would help
}

func (t *Trouble) Error() string { return t.Reason }

func lobbyTrouble(joined bool, err error) Trouble {
	if joined {
		return Trouble{Reason: fmt.Sprintf("Lost the lobby: %s.", cause(err))}
	}
	return Trouble{Reason: fmt.Sprintf("Cannot reach the lobby: %s.", cause(err))}
}

func doorTrouble(port uint16, err error) Trouble {
	if port == 0 {
		return Trouble{Reason: fmt.Sprintf("Cannot get ready for a game: %s.", cause(err))}
	}
	return Trouble{Reason: fmt.Sprintf("Cannot listen on port %d: %s. Choose another with --port.", port, cause(err))}
}

// cause leaves out the system calls and addresses that wrap a network error.
func cause(err error) string {
	if call, ok := errors.AsType[*os.SyscallError](err); ok {
		return call.Err.Error()
	}
	if dns, ok := errors.AsType[*net.DNSError](err); ok {
		return "cannot look up " + dns.Name
	}
	switch {
	case err == nil || errors.Is(err, io.EOF):
		return "it closed the connection"
	case os.IsTimeout(err):
		return "it does not answer"
	}
	return err.Error()
}
