package client

import (
	"fmt"
	"time"

	"github.com/lolgrid/lolgrid/proto"
)

const maxRenames = 99

// enterLobby announces the listener's port, on the link that is open or on a new one.
// If there is no port yet, it is called again once there is.
func (c *Client) enterLobby(now time.Duration) {
	switch {
	case c.view.Err != nil || c.listener.opening:
	case c.listener.port == 0:
		c.listener.open()
	case c.lobby.id != 0:
		c.lobby.sendAt(1, proto.Return{Port: c.listener.port})
	default:
		// A retry would close the port that this link is about to announce.
		c.lobby, c.retryAt = dialLobby(now, c.effects, c.config.Lobby), proto.Never
	}
}

// hearHandshake reports whether the message was an answer to AskMore or Intro.
func (c *Client) hearHandshake(now time.Duration, message proto.Message) bool {
	nickname, isNickname := message.(proto.Nickname)
	offer, isOffer := message.(proto.Offer)
	_, isWelcome := message.(proto.Welcome)
	switch state := c.lobby.state; {
	case state == negotiating && isNickname:
		if c.config.AutoRename && !c.view.Joined {
			c.config.Name, c.view.Name = proto.Name(nickname), proto.Name(nickname)
		}
	case state == negotiating && isOffer:
		c.introduce(now, min(max(proto.Level(offer), 1), proto.CurrentLevel))
	case state == negotiating && (message == proto.NotIntroduced || message == proto.NotUnderstood):
		c.introduce(now, 0)
	case state == introducing && message == proto.NotIntroduced:
		c.fail(now, Error{Reason: fmt.Sprintf("The lobby does not accept the name %q.", c.view.Name), Rename: true})
	case state == introducing && message == proto.NameTaken:
		c.rename(now)
	case state == introducing && isWelcome:
		c.lobby.state, c.view.Joined = welcomed, true
		if c.view.Queued && c.view.Room.Kind != proto.RankedRoom { // the queue forgets a lost link
			c.lobby.request(proto.Queue{Queued: true})
		}
		c.view.Reconnecting, c.view.Queued, c.roundTrip.reported = false, false, 0
		c.view.Invitation = proto.Invitation{}
		c.view.Browsing = c.config.Join.Intent == proto.Browse
		c.view.Revision++
		c.lobby.heartbeat(now, c.view.Browsing)
	default:
		return false
	}
	return true
}

// introduce says who the client is and where it wants to be, as far as the agreed level can.
func (c *Client) introduce(now time.Duration, level proto.Level) {
	if level == 0 && needsRooms(c.config.Join) {
		c.fail(now, Error{Reason: "This is a 2011 lobby: it has no rooms. Join it without one."})
		return
	}
	c.lobby.level, c.lobby.state, c.view.Level = level, introducing, level
	if level >= 2 {
		c.effects.Send(c.lobby.id, proto.ClientLevel(proto.CurrentLevel))
	}
	if level >= 1 && c.config.Bot {
		c.effects.Send(c.lobby.id, proto.IAmBot)
	}
	if level >= 1 {
		c.effects.Send(c.lobby.id, c.config.Join)
	}
	c.effects.Send(c.lobby.id, proto.Intro{Port: c.listener.port, Name: c.view.Name})
}

func needsRooms(join proto.Join) bool {
	return join.Intent == proto.Watch || join.Intent == proto.CreatePrivate || join.Room != "" && join.Room != proto.MainRoom
}

func (c *Client) rename(now time.Duration) {
	if !c.config.AutoRename || c.lobby.renames == maxRenames {
		c.fail(now, Error{Reason: fmt.Sprintf("The name %q is taken in this lobby.", c.view.Name), Rename: true})
		return
	}
	c.lobby.renames++
	// Growing steps, which differ by port, find a free number quickly when thousands of players have one name.
	tries := c.lobby.renames
	c.view.Name = c.config.Name.Numbered(1 + tries*tries + int(c.listener.port)%tries)
	c.effects.Send(c.lobby.id, proto.Intro{Port: c.listener.port, Name: c.view.Name})
}
