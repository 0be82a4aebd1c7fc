package app

import (
	"context"

	"github.com/lolgrid/lolgrid/app/screen/dialog"
	"github.com/lolgrid/lolgrid/app/screen/join"
	"github.com/lolgrid/lolgrid/app/ui"
	"github.com/lolgrid/lolgrid/proto"
	"github.com/lolgrid/lolgrid/proto/client"
)

// connection is one attempt to reach a lobby, in the background.
type connection struct {
	request  ui.Request // a ui.Connect or a ui.StartHost
	cancel   context.CancelFunc
	answers  chan bool // to the question whether a host key is trusted
	accepted bool      // a session owns the lobby; read only after cancel
}

// The messages of a connection.
type (
	connectedMsg struct {
		connection *connection
		lobby      Lobby
		err        error
	}
	hostKeyMsg struct {
		connection        *connection
		host, fingerprint string
	}
)

// connect starts the attempt. A lobby that it reaches is closed on cancel, unless it was accepted.
func connect(jobs *jobs, machine *Machine, request ui.Request) *connection {
	ctx, cancel := context.WithCancel(context.Background())
	c := &connection{request: request, cancel: cancel, answers: make(chan bool, 1)}
	trust := func(host, fingerprint string) bool {
		jobs.send(hostKeyMsg{c, host, fingerprint})
		select {
		case yes := <-c.answers:
			return yes
		case <-ctx.Done():
			return false
		}
	}
	jobs.spawn(func() {
		result := connectedMsg{connection: c}
		if to, ok := request.(ui.Connect); ok {
			result.lobby, result.err = machine.Join(ctx, to.Address, trust)
		} else {
			result.lobby, result.err = machine.Host()
		}
		jobs.send(result)
		<-ctx.Done()
		if !c.accepted && result.lobby.Close != nil {
			result.lobby.Close()
		}
	})
	return c
}

func (c *connection) waitScreen() ui.Screen {
	if to, ok := c.request.(ui.Connect); ok {
		return &dialog.Wait{Text: "Calling " + to.Address + "…"}
	}
	return &dialog.Wait{Text: "Opening the doors…"}
}

// askTrust ignores the question of an attempt that was cancelled.
func (c *connection) askTrust(msg hostKeyMsg) ui.Request {
	if msg.connection != c {
		return nil
	}
	return ui.Push{Screen: join.AskTrust(msg.host, msg.fingerprint)}
}

// answer never blocks, because each question has one answer.
func (c *connection) answer(trusted bool) { c.answers <- trusted }

// accept makes the session for the lobby that was reached.
func (c *connection) accept(env *ui.Env, lobby Lobby) *session {
	c.accepted = true
	to, ok := c.request.(ui.Connect)
	if !ok {
		return lobbySession(env, ui.Hosting, lobby, client.Config{Renumber: true})
	}
	s := lobbySession(env, ui.Joined, lobby, client.Config{Name: to.Name, Renumber: to.Name == "" && !lobby.Direct, Visit: proto.Join{Room: to.Room}})
	s.address = to.Address
	return s
}
