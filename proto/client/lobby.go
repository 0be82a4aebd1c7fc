package client

import (
	"fmt"
	"os"
	"time"

	"github.com/lolgrid/lolgrid/proto"
)

const (
	pingEvery   = time.Second
	lobbySilent = 6 * time.Second
	maxRenames  = 99
	maxHurried  = proto.MaxSeats // so that a flood of callers is no flood of pings
)

type stage uint8

const (
	absent      stage = iota
	asking            // sent AskMore
	introducing       // sent Intro
	seated
	starting // heard Soon
)

// session is one connection to the lobby.
type session struct {
	link     proto.LinkID
	stage    stage
	since    time.Duration
	heardAt  time.Duration
	pingedAt time.Duration
	hurried  int // pings for callers since the last regular one

	// Pongs come in order, so the nth pong proves that the lobby had said
	// nothing of a start when it read the nth ping.
	pings, pongs int
	staleUntil   int // the pong that clears a freeze

	renames   int
	askedWith int // players waiting when StartAt last asked
	roster    proto.Roster
	seed      proto.Seed
	leaving   bool // news of the room is out of date until the list of rooms comes
}

func (s *session) deadline() time.Duration {
	switch s.stage {
	case absent:
		return proto.Never
	case asking, introducing:
		return s.heardAt + lobbySilent
	default:
		return min(s.heardAt+lobbySilent, s.pingedAt+pingEvery)
	}
}

// enterLobby announces the open door, on the link we have or on a new one.
func (c *Client) enterLobby(now time.Duration) {
	switch {
	case c.view.Trouble != nil:
	case c.lobby.link != 0:
		c.tellMore(proto.Return{Port: c.door.port})
	default:
		link := c.fx.Dial(c.config.Lobby, proto.FromLobby)
		c.lobby = session{link: link, stage: asking, since: now, heardAt: now}
		c.fx.Send(link, proto.AskMore)
	}
}

func (c *Client) hearLobby(now time.Duration, message proto.Message) {
	c.lobby.heardAt = now
	switch m := message.(type) {
	case proto.Phrase:
		c.hearPhrase(now, m)
	case proto.Nickname:
		if c.config.Renumber && c.lobby.stage == asking && !c.view.Joined {
			c.config.Name, c.view.Name = proto.Name(m), proto.Name(m)
		}
	case proto.Offer:
		c.introduce(now, true)
	case proto.Welcome:
		c.welcome(now)
	case proto.Refusal:
		c.fail(now, Trouble{Reason: m.Reason})
	case proto.Chat:
		c.view.hear(m)
	case proto.Roster:
		c.lobby.roster = m
		if !c.view.More {
			c.enterRoom(roomOf(m))
		}
	case proto.Room:
		if !c.lobby.leaving {
			c.enterRoom(m)
		}
	case proto.Rooms:
		c.view.Rooms, c.lobby.leaving = m, false
		c.view.Revision++
	case proto.Boards:
		c.view.watch(m)
	case proto.Seed:
		c.lobby.seed = m
	case proto.Neighbours:
		c.begin(now, m)
	}
}

func (c *Client) hearPhrase(now time.Duration, phrase proto.Phrase) {
	switch stage := c.lobby.stage; {
	case phrase == proto.Pong:
		c.pong(now)
	case phrase == proto.StartSoon && stage == seated:
		c.lobby.stage = starting
	case phrase == proto.GiveUp && c.playing():
		c.game.Lose()
	case (phrase == proto.NotIntroduced || phrase == proto.NotUnderstood) && stage == asking:
		c.introduce(now, false)
	case phrase == proto.NotIntroduced && stage == introducing:
		c.fail(now, Trouble{Reason: fmt.Sprintf("The lobby does not accept the name %q.", c.view.Name), Rename: true})
	case phrase == proto.NameTaken && stage == introducing:
		c.rename(now)
	}
}

func (c *Client) introduce(now time.Duration, more bool) {
	if c.lobby.stage != asking {
		return
	}
	c.view.More = more
	switch visit := c.config.Visit; {
	case more && c.config.Bot:
		c.fx.Send(c.lobby.link, proto.IAmBot, visit)
	case more:
		c.fx.Send(c.lobby.link, visit)
	case visit.Intent == proto.Watch || visit.Intent == proto.CreatePrivate || visit.Room != "" && visit.Room != proto.MainRoom:
		c.fail(now, Trouble{Reason: "This is a 2011 lobby: it has no rooms. Join it without one."})
		return
	}
	c.sendIntro()
}

func (c *Client) sendIntro() {
	c.lobby.stage = introducing
	c.fx.Send(c.lobby.link, proto.Intro{Port: c.door.port, Name: c.view.Name})
}

func (c *Client) rename(now time.Duration) {
	if !c.config.Renumber || c.lobby.renames == maxRenames {
		c.fail(now, Trouble{Reason: fmt.Sprintf("The name %q is taken in this lobby.", c.view.Name), Rename: true})
		return
	}
	c.lobby.renames++
	// Steps that grow find a free number quickly when thousands are called root.
	c.view.Name = c.config.Name.Numbered(1 + c.lobby.renames*c.lobby.renames + int(c.door.port)%c.lobby.renames)
	c.sendIntro()
}

func (c *Client) welcome(now time.Duration) {
	if c.lobby.stage == introducing {
		c.lobby.stage, c.view.Joined = seated, true
		c.view.Browsing = c.config.Visit.Intent == proto.Browse
		c.view.Revision++
		c.ping(now)
	}
}

// enterRoom also remembers the room, to come back to it after a lost link.
func (c *Client) enterRoom(room proto.Room) {
	c.view.enter(room)
	c.config.Visit = proto.Join{Intent: proto.Watch, Room: room.Name}
	if seat, ok := c.view.Seat(c.view.Name); ok && seat.Status != proto.Gone || !c.view.More {
		c.config.Visit.Intent = proto.Play
	}
	c.startIfDue()
}

// ping returns the number of the pong that will answer it. Before the Welcome
// that is the first, which the Welcome itself asks for.
func (c *Client) ping(now time.Duration) int {
	if c.lobby.stage < seated {
		return 1
	}
	c.lobby.pings++
	c.lobby.pingedAt = now
	c.tell(proto.Ping)
	if c.view.Browsing && c.lobby.pings%2 == 1 {
		c.tellMore(proto.AskRooms)
	}
	return c.lobby.pings
}

// pingForCaller is ping, except that one caller too many waits for the regular one.
func (c *Client) pingForCaller(now time.Duration) int {
	if c.lobby.hurried == maxHurried {
		return c.lobby.pings + 1
	}
	c.lobby.hurried++
	return c.ping(now)
}

func (c *Client) pong(now time.Duration) {
	c.lobby.pongs++
	if c.lobby.stage == starting {
		return
	}
	if c.lobby.pongs >= c.lobby.staleUntil {
		c.lobby.staleUntil = 0
	}
	c.unpark(now, c.lobby.pongs)
}

func (c *Client) tickLobby(now time.Duration) {
	switch {
	case c.lobby.stage == absent:
	case now >= c.lobby.heardAt+lobbySilent:
		c.loseLobby(now, os.ErrDeadlineExceeded)
	case now >= c.lobby.deadline():
		c.lobby.hurried = 0
		c.ping(now)
	}
}

// loseLobby tries once more by itself if the link had been working. A running
// game needs no lobby, and Return will dial again.
func (c *Client) loseLobby(now time.Duration, err error) {
	lost := c.lobby
	if c.game != nil && !c.playing() {
		c.game.outdated = true
	}
	if !c.playing() && (lost.stage < seated || now < lost.since+pingEvery && lost.staleUntil == 0) {
		c.fail(now, c.lobbyTrouble(err))
		return
	}
	c.hangUp()
	c.unpark(now, everyone)
	if !c.playing() && c.door.port != 0 {
		c.enterLobby(now)
	}
}

func (c *Client) fail(now time.Duration, trouble Trouble) {
	c.view.Trouble = &trouble
	c.view.Revision++
	c.hangUp()
	c.unpark(now, everyone)
}

func (c *Client) hangUp() {
	if c.lobby.link != 0 {
		c.fx.Close(c.lobby.link)
	}
	c.lobby = session{}
}

func (c *Client) tell(message proto.Message) {
	if c.lobby.stage >= seated {
		c.fx.Send(c.lobby.link, message)
	}
}

func (c *Client) tellMore(message proto.Message) {
	if c.view.More {
		c.tell(message)
	}
}
