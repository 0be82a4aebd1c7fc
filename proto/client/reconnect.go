package client

import (
	"time"
)

const retryInterval = time.Second

// loseLobby dials once more if the link had been working. A running game needs no
// lobby, and Return will dial again after it.
func (c *Client) loseLobby(now time.Duration, err error) {
	if c.game != nil && !c.playing() {
		c.game.outdated = true
	}
	neverWorked := c.lobby.state < welcomed || now < c.lobby.dialledAt+pingInterval && c.lobby.frozenUntil == 0
	if !c.playing() && (neverWorked || c.config.Reconnect > 0) {
		c.retryOrFail(now, lobbyError(c.view.Joined, err))
		return
	}
	c.lobby.close()
	c.unpark(now, anyPong)
	if !c.playing() {
		c.enterLobby(now)
	}
}

// retryOrFail is for an error of the connection, which may pass.
func (c *Client) retryOrFail(now time.Duration, err Error) {
	if !c.view.Reconnecting {
		c.giveUpAt = now + c.config.Reconnect
	}
	if !c.view.Joined || now >= c.giveUpAt {
		c.fail(now, err)
		return
	}
	c.view.Reconnecting, c.retryAt = true, now+retryInterval
	c.view.Revision++
	c.lobby.close()
	c.unpark(now, anyPong)
}

func (c *Client) fail(now time.Duration, err Error) {
	c.view.Err, c.view.Reconnecting = &err, false
	c.view.Revision++
	c.lobby.close()
	c.unpark(now, anyPong)
}

// Fail leaves the lobby, because the player cannot go on for that reason.
func (c *Client) Fail(now time.Duration, reason string) { c.fail(now, Error{Reason: reason}) }
