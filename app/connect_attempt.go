package app

import (
	"context"

	"github.com/lolgrid/lolgrid/app/screen/dialog"
	"github.com/lolgrid/lolgrid/app/ui"
)

// connectAttempt is one attempt to reach a lobby, in the background.
type connectAttempt struct {
	request  ui.Request // a ui.Connect or a ui.StartHost
	cancel   context.CancelFunc
	accepted bool // a session owns the lobby; read only after cancel
}

// connectedMsg is the outcome of an attempt.
type connectedMsg struct {
	attempt *connectAttempt
	lobby   LobbyRoute
	err     error
}

// connect starts the attempt. A lobby that it reaches is closed on cancel, unless it was accepted.
func connect(jobs *jobs, machine *Machine, request ui.Request) *connectAttempt {
	ctx, cancel := context.WithCancel(context.Background())
	c := &connectAttempt{request: request, cancel: cancel}
	jobs.spawn(func() {
		result := connectedMsg{attempt: c}
		if to, ok := request.(ui.Connect); ok {
			result.lobby, result.err = machine.Join(ctx, to.Address)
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

func (c *connectAttempt) waitScreen() ui.Screen {
	if to, ok := c.request.(ui.Connect); ok {
		return &dialog.Wait{Text: "Calling " + to.Address + "…"}
	}
	return &dialog.Wait{Text: "Starting the host…"}
}
