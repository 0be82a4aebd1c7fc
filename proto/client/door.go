package client

import (
	"maps"
	"math"
	"slices"
	"time"

	"github.com/lolgrid/lolgrid/proto"
)

const (
	helloTimeout = 8 * time.Second
	maxBacklog   = 32
	everyone     = math.MaxInt
)

// door is where the next game's larboard will call.
type door struct {
	id   proto.ListenerID
	port uint16 // 0 until it is open
}

// caller is an accepted link that no ring has yet.
type caller struct {
	door     proto.ListenerID
	patience time.Duration

	// A parked caller has said HOHAI, and waits to learn for which game (rule 10).
	parkedUntil int // a pong's number
	name        proto.Name
	backlog     []proto.Event
}

func (c *Client) openDoor() { c.door = door{id: c.fx.Listen(c.config.Port)} }

func (c *Client) doorOpened(now time.Duration, e proto.Listening) {
	switch {
	case e.Listener != c.door.id:
	case e.Err != nil:
		c.fail(now, c.doorTrouble(e.Err))
	default:
		c.door.port = e.Port
		c.enterLobby(now)
	}
}

func (c *Client) accept(now time.Duration, e proto.Accepted) {
	current := e.Listener == c.door.id || c.game != nil && e.Listener == c.game.door
	if !current || len(c.callers) == proto.MaxCallers {
		c.fx.Close(e.Link)
		return
	}
	c.callers[e.Link] = &caller{door: e.Listener, patience: now + helloTimeout}
}

// hearCaller reports whether the message came from a caller.
func (c *Client) hearCaller(now time.Duration, e proto.Heard) bool {
	caller, ok := c.callers[e.Link]
	if !ok {
		return false
	}
	hello, isHello := e.Message.(proto.Hello)
	switch {
	case caller.parkedUntil > 0 && len(caller.backlog) < maxBacklog:
		caller.backlog = append(caller.backlog, e)
	case caller.parkedUntil > 0 || !isHello:
		c.turnAway(e.Link)
	case c.playing() || caller.door != c.door.id || c.lobby.stage < introducing:
		caller.name = hello.Name
		c.admit(now, e.Link)
	default:
		caller.name, caller.parkedUntil, caller.patience = hello.Name, c.pingForCaller(now), now+helloTimeout
	}
	return true
}

// loseCaller reports whether the link was a caller's. A parked one is kept:
// that it called at all may decide the game (rule 7).
func (c *Client) loseCaller(e proto.Closed) bool {
	caller, ok := c.callers[e.Link]
	if ok && caller.parkedUntil > 0 {
		caller.backlog = append(caller.backlog, e)
	} else {
		delete(c.callers, e.Link)
	}
	return ok
}

// unpark admits the callers who wait for that pong or an earlier one.
func (c *Client) unpark(now time.Duration, pong int) {
	for _, link := range c.callersInOrder() {
		if until := c.callers[link].parkedUntil; until > 0 && until <= pong {
			c.admit(now, link)
		}
	}
}

// admit hands a caller to the latest ring, which greets, forwards or refuses it.
// A caller from a game that this player missed must not get the last game's hint:
// with pinned ports it would be followed, past players who are still in.
func (c *Client) admit(now time.Duration, link proto.LinkID) {
	caller := c.callers[link]
	if c.ring() == nil || c.game.outdated && caller.door == c.door.id {
		c.turnAway(link)
		return
	}
	delete(c.callers, link)
	c.ring().Call(now, link, caller.name)
	for _, event := range caller.backlog {
		c.Handle(now, event)
	}
}

func (c *Client) turnAway(link proto.LinkID) {
	delete(c.callers, link)
	c.fx.Close(link)
}

// dismissOldCallers closes the last game's door, and whatever came through it.
func (c *Client) dismissOldCallers() {
	if c.game == nil || c.game.door == c.door.id {
		return
	}
	c.fx.Unlisten(c.game.door)
	for _, link := range c.callersInOrder() {
		if c.callers[link].door != c.door.id {
			c.turnAway(link)
		}
	}
}

func (c *Client) dropSilentCallers(now time.Duration) {
	for _, link := range c.callersInOrder() {
		if now >= c.callers[link].patience {
			c.turnAway(link)
		}
	}
}

// callersInOrder lists the oldest first. Accepted links count down.
func (c *Client) callersInOrder() []proto.LinkID {
	if len(c.callers) == 0 {
		return nil
	}
	links := slices.Sorted(maps.Keys(c.callers))
	slices.Reverse(links)
	return links
}
