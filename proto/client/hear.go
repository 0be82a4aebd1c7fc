package client

import (
	"time"

	"github.com/lolgrid/lolgrid/proto"
	"github.com/lolgrid/lolgrid/proto/ring"
)

func (c *Client) hearLobby(now time.Duration, message proto.Message) {
	c.lobby.heardAt = now
	switch {
	case c.lobby.state < welcomed && c.hearHandshake(now, message):
	case c.playing() && c.game.hearLobby(message):
	default:
		c.hearRoom(now, message)
	}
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
		if !c.config.Bot { // a host has thousands, and they read none
			c.view.addChat(m)
		}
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
		c.feed.add(m)
	case proto.Boards:
		c.feed.add(m)
	case proto.Tracks, proto.Out, proto.Placed:
		if c.game != nil && c.lobby.deal.ID == "" {
			c.game.hearReferee(m)
		}
		c.feed.add(m)
	case proto.Seed:
		c.lobby.seed = m
	case proto.Neighbours:
		c.beginGame(now, m)
	}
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
	c.lobby.startIfDue(c.startAt, &c.view)
}

func (c *Client) setRoom(room proto.Room) {
	moved, wasPlaying := room.Name != c.view.Room.Name, c.view.Room.Playing
	c.view.enter(room)
	if moved {
		c.feed.add(proto.Deal{})
		c.roundTrip.reported = 0 // The new room has not been told it.
	}
	if c.lobby.level == 1 {
		c.feed.addFromRoom(room, moved || !wasPlaying, c.view.Name)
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
