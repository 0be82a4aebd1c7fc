package player

import (
	"github.com/lolgrid/lolgrid/actors/link"
	"github.com/lolgrid/lolgrid/actors/network"
	"github.com/lolgrid/lolgrid/proto"
)

// StarboardMsg comes from the actor of the connection that the player dials, to the
// neighbour whom it attacks.
type StarboardMsg struct{ proto.Event }

// LarboardMsg comes from the player's listener, or from the actor of a connection that
// it accepted from the neighbour who attacks it.
type LarboardMsg struct{ proto.Event }

func (m StarboardMsg) apply(p *Player) { p.client.Handle(p.clock.now(), m.Event) }
func (m LarboardMsg) apply(p *Player)  { p.client.Handle(p.clock.now(), m.Event) }

// Connections runs a player's three connections. Each is an actor goroutine that turns
// what it reads into typed messages. Only the player's own goroutine may call Do.
type Connections struct {
	server, starboard, larboard connection

	serverLink proto.LinkID // the latest one dialled
}

type connection struct {
	*link.Hub
	effects []proto.Effect // reused by each Do
}

// Connect returns the connections of one player. Their actors call deliver, whose
// messages are for Player.Step. While it blocks, that actor reads no further.
func Connect(net network.Network, waiting link.Waiting, deliver func(Msg)) *Connections {
	return &Connections{
		server:    connection{Hub: link.NewHub(net, waiting, func(e proto.Event) { deliver(ServerMsg{e}) })},
		starboard: connection{Hub: link.NewHub(net, waiting, func(e proto.Event) { deliver(StarboardMsg{e}) })},
		larboard:  connection{Hub: link.NewHub(net, waiting, func(e proto.Event) { deliver(LarboardMsg{e}) })},
	}
}

// Do carries out the effects of a Step. It never blocks.
func (c *Connections) Do(effects []proto.Effect) {
	for _, effect := range effects {
		to := c.route(effect)
		to.effects = append(to.effects, effect)
	}
	for _, conn := range c.all() {
		conn.Do(conn.effects)
		clear(conn.effects)
		conn.effects = conn.effects[:0]
	}
}

// Close ends every connection once what was sent has gone out. It never blocks.
func (c *Connections) Close() {
	for _, conn := range c.all() {
		conn.Close()
	}
}

// Wait returns when, after Close, every actor has ended.
func (c *Connections) Wait() {
	for _, conn := range c.all() {
		conn.Wait()
	}
}

func (c *Connections) all() [3]*connection {
	return [...]*connection{&c.starboard, &c.larboard, &c.server}
}

func (c *Connections) route(effect proto.Effect) *connection {
	var id proto.LinkID
	switch e := effect.(type) {
	case proto.Dial:
		id = e.Link
		if e.Speaker == proto.FromLobby {
			c.serverLink = id
		}
	case proto.Send:
		id = e.Link
	case proto.Close:
		id = e.Link
	}
	switch {
	case id <= 0: // an accepted link, or the listener
		return &c.larboard
	case id == c.serverLink:
		return &c.server
	}
	return &c.starboard
}
