package client

import (
	"time"

	"github.com/lolgrid/lolgrid/proto"
)

// neighbourLinks is a player's links to starboard and larboard: a *ring.Ring or a *refereedLinks.
type neighbourLinks interface {
	Call(now time.Duration, id proto.LinkID, name proto.Name)
	Hear(now time.Duration, id proto.LinkID, m proto.Message) (penalty int, from proto.Name)
	Closed(now time.Duration, id proto.LinkID)
	Attack(lines int)
	Lose()
}

// refereedLinks are the links of a refereed game. Both lead to the host, and last the
// whole game, so they need no repair. The host says HOHAI again whenever its penalties
// come from another player. Boards are left out, since the tracks carry them.
type refereedLinks struct {
	effects   *proto.Effects
	name      proto.Name
	addresses proto.Neighbours

	starboard, larboard proto.LinkID // 0 when closed
	attacker            proto.Name
	lost                bool
}

func dialReferee(effects *proto.Effects, name proto.Name, addresses proto.Neighbours) *refereedLinks {
	l := &refereedLinks{effects: effects, name: name, addresses: addresses}
	l.starboard = effects.Dial(addresses.Starboard.String(), proto.FromPeer)
	effects.Send(l.starboard, proto.Hello{Name: name})
	return l
}

func (l *refereedLinks) Call(_ time.Duration, id proto.LinkID, name proto.Name) {
	if l.lost || l.larboard != 0 {
		l.effects.Close(id)
		return
	}
	l.larboard, l.attacker = id, name
	l.effects.Send(id, proto.Greeting{Name: l.name})
}

func (l *refereedLinks) Hear(_ time.Duration, id proto.LinkID, message proto.Message) (int, proto.Name) {
	if id != l.larboard {
		return 0, ""
	}
	switch m := message.(type) {
	case proto.Hello:
		l.attacker = m.Name
	case proto.Penalty:
		return int(m), l.attacker
	}
	return 0, ""
}

func (l *refereedLinks) Closed(_ time.Duration, id proto.LinkID) {
	switch id {
	case l.starboard:
		l.starboard = 0
	case l.larboard:
		l.larboard = 0
	}
}

func (l *refereedLinks) Attack(lines int) {
	if l.starboard != 0 {
		l.effects.Send(l.starboard, proto.Penalty(min(lines, proto.MaxPenalty)))
	}
}

// Lose says I LOST on both links, and closes them.
func (l *refereedLinks) Lose() {
	if l.larboard != 0 {
		l.effects.Send(l.larboard, proto.Lost{Side: proto.Starboard, Successor: l.addresses.Starboard})
	}
	if l.starboard != 0 {
		l.effects.Send(l.starboard, proto.Lost{Side: proto.Larboard, Successor: l.addresses.Larboard})
	}
	l.close()
}

func (l *refereedLinks) close() {
	for _, id := range [...]proto.LinkID{l.starboard, l.larboard} {
		if id != 0 {
			l.effects.Close(id)
		}
	}
	l.starboard, l.larboard, l.lost = 0, 0, true
}
