package app

import (
	"time"

	"github.com/lolgrid/lolgrid/actors/player"
	"github.com/lolgrid/lolgrid/app/screen/dialog"
	"github.com/lolgrid/lolgrid/app/ui"
	"github.com/lolgrid/lolgrid/proto"
	"github.com/lolgrid/lolgrid/proto/client"
)

// lobbyConnector opens, replaces and closes the player's lobby session.
type lobbyConnector struct {
	env     *ui.Env
	machine *Machine
	storage *storage
	jobs    *jobs

	lobby      *lobbySession   // nil outside lobbies
	connecting *connectAttempt // nil unless a lobby is being reached

	name      proto.Name // to join a host's lobby under, instead of the usual one
	roundTrip time.Duration
}

// openLobby replaces the lobby session.
func (c *lobbyConnector) openLobby(route LobbyRoute, config client.Config) {
	c.closeLobby()
	c.lobby = newLobbySession(c.env, route, config, c.jobs.send)
	c.lobby.send(c.env.Now, player.TerminalRoundTrip(c.roundTrip))
}

// openHostLobby connects to the lobby of the host that the player is on.
func (c *lobbyConnector) openHostLobby(where proto.Join) {
	host := c.env.Host
	c.openLobby(routeToHost(host), client.Config{Name: c.name, Join: where, AutoRename: c.name == "", Reconnect: host.Reconnect})
	c.env.Lobby = c.lobby.Lobby
}

// closeLobby stops any connecting, and leaves the game and the lobby properly.
func (c *lobbyConnector) closeLobby() {
	if c.connecting != nil {
		c.connecting.cancel()
		c.connecting = nil
	}
	if c.lobby != nil {
		c.lobby.close(c.env.Now, c.storage, c.jobs)
		c.lobby, c.env.Lobby = nil, nil
	}
}

// leaveRoom closes the session, except on a host, where it stays open in no room.
func (c *lobbyConnector) leaveRoom() {
	switch {
	case c.env.Host == nil:
		c.closeLobby()
	case c.lobby == nil || c.lobby.Lobby.Err != nil:
		c.openHostLobby(proto.Join{Intent: proto.Idle})
	case c.lobby.phase != idle:
		c.lobby.leaveRoom(c.env.Now, c.storage)
	}
}

// joinRoom gives up any game in the lobby, and asks for a room. On a host, a game against
// bots also gets a room of the host's lobby, so that the host's limits apply.
func (c *lobbyConnector) joinRoom(where proto.Join, againstBots bool) {
	switch {
	case c.env.Host == nil && againstBots:
		c.openLobby(c.machine.Embedded(), client.Config{Join: where, AutoRename: true})
	case c.env.Host != nil && (c.lobby == nil || c.lobby.Lobby.Err != nil):
		c.openHostLobby(where)
	default:
		c.lobby.quitGame(c.env.Now, c.storage)
		c.lobby.ask(c.env.Now, player.JoinRoom(where))
	}
}

// ask sends a request to the lobby. On a host it first replaces a connection that has failed.
func (c *lobbyConnector) ask(request player.Request) {
	if c.lobby != nil && c.lobby.phase == idle && c.lobby.Lobby.Err != nil {
		c.openHostLobby(proto.Join{Intent: proto.Idle})
	}
	if c.lobby != nil {
		c.lobby.ask(c.env.Now, request)
	}
}

// rejoinWithNewName joins a host's lobby afresh, because a connection keeps its name.
func (c *lobbyConnector) rejoinWithNewName() {
	if c.lobby == nil || c.lobby.phase != idle {
		return
	}
	queued := c.lobby.Lobby.Queued
	c.name = ""
	c.openHostLobby(proto.Join{Intent: proto.Idle})
	if queued {
		c.ask(player.Request{Message: proto.Queue{Queued: true}})
	}
}

func (c *lobbyConnector) setRoundTrip(d time.Duration) {
	c.roundTrip = d
	if c.lobby != nil {
		c.lobby.send(c.env.Now, player.TerminalRoundTrip(d))
	}
}

// connect starts to reach a lobby for a ui.Connect or a ui.StartHost.
func (c *lobbyConnector) connect(request ui.Request) ui.Request {
	c.connecting = connect(c.jobs, c.machine, request)
	return ui.Show{Screen: c.connecting.waitScreen()}
}

func (c *lobbyConnector) finishConnecting(msg connectedMsg) ui.Request {
	attempt := c.connecting
	switch {
	case msg.attempt != attempt: // it was cancelled
		return nil
	case msg.err != nil:
		return ui.Show{Screen: dialog.Error(ui.Sentence(msg.err.Error()), dialog.Retry(attempt.request))}
	}
	attempt.accepted = true
	if to, ok := attempt.request.(ui.Connect); ok {
		c.openLobby(msg.lobby, client.Config{Name: to.Name, AutoRename: to.Name == "" && !msg.lobby.Direct, Join: proto.Join{Room: to.Room}})
		c.lobby.awaitRoom(ui.Joined, nil)
		c.lobby.address = to.Address
	} else {
		c.openLobby(msg.lobby, client.Config{AutoRename: true})
		c.lobby.awaitRoom(ui.Hosting, nil)
	}
	return ui.Play{Msg: player.Tick{}}
}
