// Package tunnel carries a player's network, and calls to a host's services, over the
// standard input and output of one ssh session. The player needs no open port.
//
// The client runs the command "lolgrid-tunnel VERSION", and the host answers with the
// same words and its own version. The rest is yamux. Each stream opens with a line of JSON.
package tunnel

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/lolgrid/lolgrid/proto"
)

const (
	// CommandName is the first word of the ssh command that asks for a tunnel.
	CommandName = "lolgrid-tunnel"
	// version changes only when the two sides could no longer understand each other.
	version = 1

	maxLine = 2 << 10
)

// Command returns the ssh command that asks for a tunnel, which is also the host's answer.
func Command() string { return CommandName + " " + strconv.Itoa(version) }

// Errors of the opening lines. Another attempt would meet them again.
var (
	ErrNotAHost  = errors.New("it does not answer as a lolgrid host; is the port right?")
	ErrOldHost   = errors.New("this host runs an older lolgrid, which its owner must upgrade; until then, play there with plain ssh")
	ErrOldClient = errors.New("this host needs a newer lolgrid; upgrade yours, or play there with plain ssh")
)

func parseVersion(line string) (int, error) {
	text, named := strings.CutPrefix(line, CommandName+" ")
	number, err := strconv.Atoi(text)
	if !named || err != nil {
		return 0, ErrNotAHost
	}
	return number, nil
}

func compareVersions(client, host int) error {
	switch {
	case client < host:
		return ErrOldClient
	case client > host:
		return ErrOldHost
	}
	return nil
}

// streamKind says what a stream is for.
type streamKind string

const (
	// The client opens these.
	dialStream    streamKind = "dial"
	listenStream  streamKind = "listen" // the port is open for as long as the stream
	serviceStream streamKind = "service"

	// The host opens these.
	callerStream streamKind = "call" // a connection to a port that the client listens on
	noticeStream streamKind = "notice"
)

// header opens a stream.
type header struct {
	Kind    streamKind `json:"kind"`
	Address string     `json:"address,omitempty"`
	Port    uint16     `json:"port,omitempty"`
	Service Service    `json:"service,omitempty"`
	Notice  Notice     `json:"notice,omitzero"`
}

// answer is the host's reply to a dial or a listen.
type answer struct {
	Error string `json:"error,omitempty"`
	Port  uint16 `json:"port,omitempty"`
}

// Service names something that a host serves besides its network.
type Service string

// Notice is a message from the host to the player.
type Notice struct {
	Text  string `json:"text"`
	Final bool   `json:"final,omitempty"` // the session is over, and the client must not reconnect
}

var errLongLine = fmt.Errorf("a line is over %d bytes long", maxLine)

// readLine takes nothing past the line from r.
func readLine(r io.Reader) ([]byte, error) {
	var line []byte
	for next := make([]byte, 1); len(line) < maxLine; line = append(line, next[0]) {
		if _, err := io.ReadFull(r, next); err != nil {
			return nil, err
		}
		if next[0] == '\n' {
			return line, nil
		}
	}
	return nil, errLongLine
}

func read[T header | answer](r io.Reader) (value T, err error) {
	line, err := readLine(r)
	if err == nil {
		err = json.Unmarshal(line, &value)
	}
	return value, err
}

func write[T header | answer](w io.Writer, value T) error { return json.NewEncoder(w).Encode(value) }

func refusal(err error) answer { return answer{Error: proto.PlainError(err).Error()} }
