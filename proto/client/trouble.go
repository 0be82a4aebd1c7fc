package client

import (
	"fmt"

	"github.com/lolgrid/lolgrid/proto"
)

// Trouble is why the client is out of the lobby, in plain English.
type Trouble struct {
	Reason string
	Rename bool // another name would help
}

func (t *Trouble) Error() string { return t.Reason }

func lobbyTrouble(joined bool, err error) Trouble {
	if joined {
		return Trouble{Reason: fmt.Sprintf("Lost the lobby: %s.", proto.Cause(err))}
	}
	return Trouble{Reason: fmt.Sprintf("Cannot reach the lobby: %s.", proto.Cause(err))}
}

func listenTrouble(config Config, joined bool, err error) Trouble {
	port := config.Port
	if config.Relayed {
		return lobbyTrouble(joined, err)
	}
	if port == 0 {
		return Trouble{Reason: fmt.Sprintf("Cannot get ready for a game: %s.", proto.Cause(err))}
	}
	return Trouble{Reason: fmt.Sprintf("Cannot listen on port %d: %s. Choose another with --port.", port, proto.Cause(err))}
}
