package local

import (
	"context"
	"strings"

	"github.com/lolgrid/lolgrid/actors/lobby"
	"github.com/lolgrid/lolgrid/actors/lobby/server"
	"github.com/lolgrid/lolgrid/actors/network"
	"github.com/lolgrid/lolgrid/app"
	"github.com/lolgrid/lolgrid/app/host"
	"github.com/lolgrid/lolgrid/app/remote"
	"github.com/lolgrid/lolgrid/proto"
)

// machine joins and hosts lobbies for the model, from this computer.
type machine struct {
	config Config
	end    context.CancelCauseFunc // ends the model
}

// CheckAddress says what is wrong with HOST[:PORT] or ssh://[USER@]HOST[:PORT], if anything is.
func CheckAddress(address string) (err error) {
	if remote.IsURL(address) {
		_, err = remote.ParseURL(address)
	} else {
		_, err = network.WithPort(address, proto.DefaultPort)
	}
	return err
}

// sshAddress is why the local model ends when the player asks for a host over ssh.
type sshAddress string

func (a sshAddress) Error() string { return "joining " + string(a) }

func (m machine) join(ctx context.Context, address string) (app.LobbyRoute, error) {
	if err := CheckAddress(address); err != nil {
		return app.LobbyRoute{}, err
	}
	if remote.IsURL(address) {
		m.end(sshAddress(address)) // ssh needs the terminal for its prompts
		<-ctx.Done()
		return app.LobbyRoute{}, ctx.Err()
	}
	hostPort, err := network.WithPort(strings.ToLower(address), proto.DefaultPort)
	invite := func(room string) []string { return []string{joinLine("lolgrid join "+hostPort, room)} }
	return app.LobbyRoute{Network: network.TCP{}, Address: hostPort, Direct: true, Port: m.config.Port, Invite: invite}, err
}

func (m machine) host() (app.LobbyRoute, error) {
	h, err := host.Start(m.config.Host)
	if err != nil {
		return app.LobbyRoute{}, err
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
	stop := func() { _ = h.Shutdown(context.Background()) } // the screen that could show an error has closed
	return app.LobbyRoute{Network: h.Admit(), Address: network.Lobby, Invite: invite, Close: stop}, nil
}

// EmbeddedLobby starts a lobby in memory, for one player and bots. It opens no port.
func EmbeddedLobby() app.LobbyRoute {
	embedded := server.Start(server.Config{})
	return app.LobbyRoute{Network: embedded.Admit(lobby.Visitor{}), Address: network.Lobby, Close: embedded.Close}
}

func joinLine(command, room string) string {
	if room == proto.MainRoom {
		return command
	}
	return command + " --room " + room
}
