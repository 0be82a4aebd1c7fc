// Package ringlink is the host's end of the ring's links in refereed games, as a state
// machine. It knows a player by their address, and believes nothing that they say.
package ringlink

import (
	"net/netip"

	"github.com/lolgrid/lolgrid/actors/lobby"
	"github.com/lolgrid/lolgrid/actors/lobby/record"
	"github.com/lolgrid/lolgrid/proto"
)

// Links holds at most two links for each player: the one that they dial, and the host's call.
type Links struct {
	effects *proto.Effects
	players map[netip.Addr]*player
	games   map[record.GameID][]*player
	callers map[proto.LinkID]*player // who have yet to be greeted
}

type player struct {
	game      record.GameID
	address   netip.AddrPort
	starboard proto.Name

	dialled, called proto.LinkID // 0 until there has been one
	attacker        proto.Name   // in whose name the host last said HOHAI
}

// New returns a machine that leaves what it wants done in effects.
func New(effects *proto.Effects) *Links {
	return &Links{
		effects: effects, players: map[netip.Addr]*player{}, games: map[record.GameID][]*player{}, callers: map[proto.LinkID]*player{},
	}
}

// Matters reports whether Handle has any use for an event.
func Matters(event proto.Event) bool {
	heard, isHeard := event.(proto.Heard)
	_, isHello := heard.Message.(proto.Hello)
	_, isAccepted := event.(proto.Accepted)
	return isAccepted || isHeard && isHello
}

// Add expects a player in a game, in place of any earlier game.
func (l *Links) Add(route lobby.RouteToHost) {
	l.remove(l.players[route.Player.Addr()])
	p := &player{game: route.Game, address: route.Player, starboard: route.Starboard}
	l.players[p.address.Addr()] = p
	l.games[p.game] = append(l.games[p.game], p)
}

// Handle takes an event from the host's ring port.
func (l *Links) Handle(event proto.Event) {
	switch e := event.(type) {
	case proto.Accepted:
		if p := l.players[e.Remote.Addr()]; p != nil && p.dialled == 0 {
			p.dialled, l.callers[e.Link] = e.Link, p
		} else {
			l.effects.Close(e.Link)
		}
	case proto.Heard:
		if p := l.callers[e.Link]; p != nil {
			delete(l.callers, e.Link)
			l.effects.Send(e.Link, proto.Greeting{Name: p.starboard})
		}
	}
}

// Call opens the link on which a player gets penalties, unless that has been done.
func (l *Links) Call(call lobby.Call) {
	if p := l.players[call.Player.Addr()]; p != nil && p.called == 0 {
		p.called, p.attacker = l.effects.Dial(p.address.String(), proto.FromPeer), call.From
		l.effects.Send(p.called, proto.Hello{Name: p.attacker})
	}
}

// SendPenalty says who sends the lines, if that has changed, and sends them.
func (l *Links) SendPenalty(penalty lobby.Penalty) {
	p := l.players[penalty.Player.Addr()]
	if p == nil {
		return
	}
	l.Call(lobby.Call{Player: penalty.Player, From: penalty.From})
	if p.attacker != penalty.From {
		p.attacker = penalty.From
		l.effects.Send(p.called, proto.Hello{Name: p.attacker})
	}
	l.effects.Send(p.called, proto.Penalty(penalty.Lines))
}

// Cut closes a player's links in a game.
func (l *Links) Cut(cut lobby.CutLinks) {
	if p := l.players[cut.Player.Addr()]; p != nil && p.game == cut.Game {
		l.remove(p)
	}
}

// Release closes a game's links.
func (l *Links) Release(game record.GameID) {
	for _, p := range l.games[game] {
		l.remove(p)
	}
	delete(l.games, game)
}

func (l *Links) remove(p *player) {
	if p == nil || l.players[p.address.Addr()] != p {
		return
	}
	delete(l.players, p.address.Addr())
	delete(l.callers, p.dialled)
	for _, link := range [...]proto.LinkID{p.dialled, p.called} {
		if link != 0 {
			l.effects.Close(link)
		}
	}
}
