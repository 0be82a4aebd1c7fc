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
	anyPong      = math.MaxInt // a pong number that admits every parked caller
)

// caller is an accepted link that no ring has yet.
type caller struct {
	listener proto.ListenerID
	deadline time.Duration

	// A caller is parked if its HOHAI came while no game was running. The answer to
	// a ping shows whether it is early for the next game or late for the last (rule 10).
	parkedUntil int // that pong's number; 0 if not parked
	name        proto.Name
	backlog     []proto.Event
}

type callers struct {
	effects *proto.Effects
	byLink  map[proto.LinkID]*caller
}

func (cs *callers) has(id proto.LinkID) bool { return cs.byLink[id] != nil }

func (cs *callers) accept(now time.Duration, e proto.Accepted, wanted bool) {
	if !wanted || len(cs.byLink) == proto.MaxCallers {
		cs.effects.Close(e.Link)
		return
	}
	cs.byLink[e.Link] = &caller{listener: e.Listener, deadline: now + helloTimeout}
}

// closed keeps a parked caller, since its call alone may decide the game (rule 7).
func (cs *callers) closed(e proto.Closed) {
	if caller := cs.byLink[e.Link]; caller.parkedUntil > 0 {
		caller.backlog = append(caller.backlog, e)
	} else {
		delete(cs.byLink, e.Link)
	}
}

func (cs *callers) reject(id proto.LinkID) {
	delete(cs.byLink, id)
	cs.effects.Close(id)
}

func (cs *callers) rejectAllBut(listener proto.ListenerID) {
	for _, id := range cs.oldestFirst() {
		if cs.byLink[id].listener != listener {
			cs.reject(id)
		}
	}
}

func (cs *callers) expire(now time.Duration) {
	for _, id := range cs.oldestFirst() {
		if now >= cs.byLink[id].deadline {
			cs.reject(id)
		}
	}
}

func (cs *callers) deadline() time.Duration {
	deadline := proto.Never
	for _, caller := range cs.byLink {
		deadline = min(deadline, caller.deadline)
	}
	return deadline
}

// oldestFirst relies on the IDs of accepted links counting down.
func (cs *callers) oldestFirst() []proto.LinkID {
	if len(cs.byLink) == 0 {
		return nil
	}
	ids := slices.Sorted(maps.Keys(cs.byLink))
	slices.Reverse(ids)
	return ids
}

func (c *Client) hearCaller(now time.Duration, e proto.Heard) {
	caller := c.callers.byLink[e.Link]
	hello, isHello := e.Message.(proto.Hello)
	switch {
	case caller.parkedUntil > 0 && len(caller.backlog) < maxBacklog:
		caller.backlog = append(caller.backlog, e)
	case caller.parkedUntil > 0 || !isHello:
		c.callers.reject(e.Link)
	case c.playing() || caller.listener != c.listener.id || c.lobby.state < introducing:
		caller.name = hello.Name
		c.admit(now, e.Link)
	default:
		caller.name, caller.parkedUntil, caller.deadline = hello.Name, c.lobby.pingForCaller(now), now+helloTimeout
	}
}

// unpark admits the callers who wait for that pong or an earlier one.
func (c *Client) unpark(now time.Duration, pong int) {
	for _, id := range c.callers.oldestFirst() {
		if until := c.callers.byLink[id].parkedUntil; until > 0 && until <= pong {
			c.admit(now, id)
		}
	}
}

// admit hands a caller to the latest ring, which greets, forwards or refuses it.
// A caller from a game that this player missed is rejected. With pinned ports, the
// last game's I LOST would send it past players who are still in.
func (c *Client) admit(now time.Duration, id proto.LinkID) {
	caller := c.callers.byLink[id]
	if c.game == nil || c.game.links == nil || c.game.outdated && caller.listener == c.listener.id {
		c.callers.reject(id)
		return
	}
	delete(c.callers.byLink, id)
	c.game.links.Call(now, id, caller.name)
	for _, event := range caller.backlog {
		c.Handle(now, event)
	}
}
