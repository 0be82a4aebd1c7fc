package local

import (
	"context"
	"strings"

	"github.com/lolgrid/lolgrid/actors/lobby"
	"github.com/lolgrid/lolgrid/actors/lobby/server"
	"github.com/lolgrid/lolgrid/actors/network"
	"github.com/lolgrid/lolgrid/actors/network/tunnel"
	"github.com/lolgrid/lolgrid/app"
	"github.com/lolgrid/lolgrid/app/host"
	"github.com/lolgrid/lolgrid/proto"
)

// machine gives the model its ways to a lobby.
type machine struct {
	config Config
	user   proto.Name
}

// Address is a lobby's place, as a player types it.
type Address struct {
	HostPort string
	SSH      bool
}

func (a Address) String() string {
	if a.SSH {
		return "ssh://" + a.HostPort
	}
	return a.HostPort
}

// ParseAddress reads HOST[:PORT] or ssh://HOST[:PORT].
func ParseAddress(text string) (Address, error) {
	port := uint16(proto.DefaultPort)
	rest, ssh := strings.CutPrefix(strings.ToLower(text), "ssh://")
	if ssh {
		// The key is the account, so a user name says nothing.
		port, rest = tunnel.DefaultPort, strings.TrimSuffix(rest[strings.LastIndex(rest, "@")+1:], "/")
	}
	hostPort, err := network.WithPort(rest, port)
	return Address{hostPort, ssh}, err
}

func (m machine) join(ctx context.Context, text string, trust app.Trust) (app.Lobby, error) {
	address, err := ParseAddress(text)
	if err != nil {
		return app.Lobby{}, err
	}
	invite := func(room string) []string { return []string{joinLine("lolgrid join "+address.String(), room)} }
	if !address.SSH {
		return app.Lobby{Network: network.TCP{}, Address: address.HostPort, Direct: true, Port: m.config.Port, Invite: invite}, nil
	}
	through, err := tunnel.Dial(ctx, address.HostPort, string(m.user), trust)
	if err != nil {
		return app.Lobby{}, err
	}
	return app.Lobby{Network: through, Address: network.Lobby, Invite: invite, Close: through.Close}, nil
}

func (m machine) host() (app.Lobby, error) {
	h, err := host.Start(m.config.Host)
	if err != nil {
		return app.Lobby{}, err
	}
	invite := func(room string) (lines []string) {
		if ssh := h.Invite().SSH; ssh != "" {
			lines = append(lines, ssh+" join "+room)
		}
		if join := h.Invite().Join; join != "" {
			lines = append(lines, joinLine(join, room))
		}
		return lines
	}
	stop := func() { _ = h.Shutdown(context.Background()) } // nobody is left to tell of an error
	return app.Lobby{Network: h.Admit(), Address: network.Lobby, Invite: invite, Close: stop}, nil
}

// EmbeddedLobby starts a lobby in memory, for one player and bots. It opens no port.
func EmbeddedLobby() app.Lobby {
	embedded := server.Start(server.Config{})
	return app.Lobby{Network: embedded.Admit(lobby.Visitor{}), Address: network.Lobby, Close: embedded.Close}
}

func joinLine(command, room string) string {
	if room == proto.MainRoom {
		return command
	}
	return command + " --room " + room
}
