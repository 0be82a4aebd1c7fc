package client

import (
	"fmt"
	"time"

	"github.com/lolgrid/lolgrid/proto"
	"github.com/lolgrid/lolgrid/proto/ring"
)

const (
	maxRenames    = 99
	retryInterval = time.Second
)

// enterLobby announces the listener's port, on the link that is open or on a new one.
func (c *Client) enterLobby(now time.Duration) {
	switch {
	case c.view.Err != nil:
	case c.lobby.id != 0:
		c.lobby.sendAt(1, proto.Return{Port: c.listener.port})
	default:
		c.lobby = dialLobby(now, c.fx, c.config.Lobby)
	}
}

func (c *Client) hearLobby(now time.Duration, message proto.Message) {
	c.lobby.heardAt = now
	switch {
	case c.lobby.state < welcomed && c.hearHandshake(now, message):
	case c.playing() && c.game.hearLobby(message):
	default:
		c.hearRoom(now, message)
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

func (c *Client) hearRoom(now time.Duration, message proto.Message) {
	switch m := message.(type) {
	case proto.Phrase:
		switch {
		case m == proto.Pong:
			c.hearPong(now)
		case m == proto.AreYouThere:
			c.lobby.pingForCaller(now)
		case m == proto.StartSoon && c.lobby.state == welcomed:
			c.lobby.state = starting
		}
	case proto.Refusal:
		// A ring of direct links can play on without its lobby.
		if c.playing() && c.config.Relayed {
			c.game.end(ring.Removed)
		}
		c.fail(now, Error{Reason: m.Reason})
	case proto.Chat:
		c.view.addChat(m)
	case proto.Roster:
		c.lobby.roster = m
		if !c.view.HasExtensions() {
			c.enterRoom(roomOf(m))
		}
	case proto.Room:
		if !c.lobby.leavingRoom {
			c.enterRoom(m)
		}
	case proto.Rooms:
		c.view.Rooms, c.lobby.leavingRoom = m, false
		c.view.Revision++
	case proto.Online:
		c.lobby.leavingRoom = c.lobby.leavingRoom && c.view.Browsing
		c.view.Online = m
		c.view.Revision++
	case proto.Queue:
		c.view.Queued = m.Queued
		c.view.Revision++
	case proto.Invitation:
		c.view.Invitation = m
		c.view.Revision++
	case proto.Deal:
		c.lobby.deal = m
		c.gameMessages = append(c.gameMessages, m)
	case proto.Boards:
		c.gameMessages = append(c.gameMessages, m)
	case proto.Tracks, proto.Out, proto.Placed:
		if c.game != nil && c.lobby.deal.ID == "" {
			c.game.hearReferee(m)
		}
		c.gameMessages = append(c.gameMessages, m)
	case proto.Seed:
		c.lobby.seed = m
	case proto.Neighbours:
		c.beginGame(now, m)
	}
}

func (c *Client) introduce(now time.Duration, level proto.Level) {
	join := c.config.Join
	needsRooms := join.Intent == proto.Watch || join.Intent == proto.CreatePrivate || join.Room != "" && join.Room != proto.MainRoom
	if level == 0 && needsRooms {
		c.fail(now, Error{Reason: "This is a 2011 lobby: it has no rooms. Join it without one."})
		return
	}
	c.lobby.level, c.lobby.state = level, introducing
	c.view.Level = level
	if level >= 2 {
		c.fx.Send(c.lobby.id, proto.ClientLevel(proto.CurrentLevel))
	}
	if level >= 1 && c.config.Bot {
		c.fx.Send(c.lobby.id, proto.IAmBot)
	}
	if level >= 1 {
		c.fx.Send(c.lobby.id, join)
	}
	c.fx.Send(c.lobby.id, proto.Intro{Port: c.listener.port, Name: c.view.Name})
}

func (c *Client) rename(now time.Duration) {
	if !c.config.AutoRename || c.lobby.renames == maxRenames {
		c.fail(now, Error{Reason: fmt.Sprintf("The name %q is taken in this lobby.", c.view.Name), Rename: true})
		return
	}
	c.lobby.renames++
	// Growing steps find a free number quickly when thousands are called root.
	tries := c.lobby.renames
	c.view.Name = c.config.Name.Numbered(1 + tries*tries + int(c.listener.port)%tries)
	c.fx.Send(c.lobby.id, proto.Intro{Port: c.listener.port, Name: c.view.Name})
}

// enterRoom also remembers the room, to return to it after a lost link.
func (c *Client) enterRoom(room proto.Room) {
	c.setRoom(room)
	c.config.Join = proto.Join{Intent: proto.Watch, Room: room.Name}
	if seat, ok := c.view.Seat(c.view.Name); ok && seat.Status != proto.Gone || !c.view.HasExtensions() {
		c.config.Join.Intent = proto.Play
	} else if room.Name == "" {
		c.config.Join.Intent = proto.Idle
	}
	c.startIfDue()
}

func (c *Client) setRoom(room proto.Room) {
	last := c.view.Room
	c.view.enter(room)
	if room.Name != last.Name {
		c.gameMessages = append(c.gameMessages, proto.Deal{})
	}
	if c.lobby.level == 1 {
		c.gameMessages = append(c.gameMessages, c.level1.messages(room, room.Name != last.Name || !last.Playing, c.view.Name)...)
	}
}

func (c *Client) hearPong(now time.Duration) {
	c.lobby.pongs++
	if c.lobby.pongs == c.lobby.pings && !c.config.Bot {
		if total, due := c.roundTrip.measure(now, now-c.lobby.pingedAt); due {
			c.lobby.sendAt(2, proto.RoundTrip(total.Milliseconds()))
		}
	}
	if c.lobby.state == starting {
		return
	}
	if c.lobby.pongs >= c.lobby.frozenUntil {
		c.lobby.frozenUntil = 0
	}
	c.unpark(now, c.lobby.pongs)
}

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
	c.unpark(now, everyone)
	if !c.playing() && c.listener.port != 0 {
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
	c.unpark(now, everyone)
}

func (c *Client) fail(now time.Duration, err Error) {
	c.view.Err, c.view.Reconnecting = &err, false
	c.view.Revision++
	c.lobby.close()
	c.unpark(now, everyone)
}

// Fail leaves the lobby, because the player cannot go on for that reason.
func (c *Client) Fail(now time.Duration, reason string) { c.fail(now, Error{Reason: reason}) }
