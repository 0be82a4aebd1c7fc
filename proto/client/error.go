package client

import (
	"fmt"

	"github.com/lolgrid/lolgrid/proto"
)

// Error is why the client is out of the lobby, in plain English.
type Error struct {
	Reason string
	Rename bool // another name would help
}

func (t *Error) Error() string { return t.Reason }

func lobbyError(joined bool, err error) Error {
	if joined {
		return Error{Reason: fmt.Sprintf("Lost the lobby: %s.", proto.PlainError(err))}
	}
	return Error{Reason: fmt.Sprintf("Cannot reach the lobby: %s.", proto.PlainError(err))}
}

func listenError(config Config, joined bool, err error) Error {
	port := config.Port
	if config.Relayed {
		return lobbyError(joined, err)
	}
	if port == 0 {
		return Error{Reason: fmt.Sprintf("Cannot get ready for a game: %s.", proto.PlainError(err))}
	}
	return Error{Reason: fmt.Sprintf("Cannot listen on port %d: %s. Choose another with --port.", port, proto.PlainError(err))}
}
