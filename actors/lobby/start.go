package lobby

import (
	"slices"

	"github.com/lolgrid/lolgrid/proto"
)

// startIfReady runs a start that was asked for, once nothing is in its way.
func (l *Lobby) startIfReady(r *room) {
	if r.opening != nil && r.reseated {
		l.release(l.takeOpening(r))
	}
	switch {
	case r.starter == nil || r.opening != nil:
	case l.draining:
		l.refuseStart(r, closing)
	case r.playing():
		l.hurryBots(r.game)
	case !slices.ContainsFunc(r.players, l.unready):
		l.prepare(r)
	}
}

func (l *Lobby) unready(m *member) bool {
	return m.stage != present || m.away || l.now < m.probedUntil
}

// hurryBots ends a game that only the lobby's own bots are still in.
func (l *Lobby) hurryBots(g *game) {
	if !slices.ContainsFunc(g.entries, func(e *entry) bool { return e.player != nil && !e.player.hired() }) {
		l.hurry(g)
	}
}

// makeWay ends a game of one person or none, once another has waited long enough
// for the room: nothing else would end a game played alone.
func (l *Lobby) makeWay(r *room) {
	g := r.game
	if !r.playing() || g.people() > 1 {
		return
	}
	waiter := slices.IndexFunc(r.players, func(m *member) bool { return m.person() && g.entryOf(m.key) == nil })
	switch {
	case waiter < 0:
		g.yieldAt = 0
	case g.yieldAt == 0:
		g.yieldAt = l.now + patience
		l.announce(r, "%s is here, so this game ends within a minute.", r.players[waiter].name)
	case l.now >= g.yieldAt:
		l.hurry(g)
	}
}

func (l *Lobby) hurry(g *game) {
	if g.hurried {
		return
	}
	g.hurried = true
	g.endSoon(l.now)
	for m := range g.survivors() {
		l.fx.Send(m.link, proto.GiveUp)
	}
}

func (l *Lobby) refuseStart(r *room, reason string) {
	r.starter = nil
	l.announce(r, "The game cannot start. %s", reason)
}

// prepare begins a game, first asking for gates if its ring mixes memory and TCP.
func (l *Lobby) prepare(r *room) {
	l.publish(r) // how the last game ended
	l.release(r.game)
	l.lastGame++
	g := newGame(l.lastGame, r.players)
	gates := l.gatesFor(g.id, r.players)
	if len(gates.Doors) == 0 || len(gates.Callers) == 0 {
		l.begin(r, g, nil)
		return
	}
	r.opening, l.opening[g.id] = g, r
	l.order(gates)
}

func (l *Lobby) takeOpening(r *room) *game {
	g := r.opening
	r.opening = nil
	delete(l.opening, g.id)
	l.unsettled.add(r)
	return g
}

func (l *Lobby) gatesOpened(news GatesOpened) {
	r := l.opening[news.Game]
	if r == nil {
		return
	}
	switch g := l.takeOpening(r); {
	case l.draining:
		l.release(g)
	case len(news.Ports) == 0:
		l.release(g)
		l.refuseStart(r, "This host has no ring port free for a game with plain TCP players. Try again soon.")
		l.order(Note{Event: "ring ports ran out"})
	default:
		l.begin(r, g, news.Ports)
	}
}

// begin deals the ring. The gates are those of its hosted players, in order.
func (l *Lobby) begin(r *room, g *game, gates []uint16) {
	r.game, r.starter, r.idler = g, nil, nil
	l.census.Games++
	g.endBy = l.now + longestGame
	ring := slices.Clone(r.players)
	for i, m := range ring {
		m.entry, m.away, m.due = g.entries[i], true, l.now+byeTimeout
	}
	for m := range r.watchers.all() {
		l.catchUp(m)
	}

	// Each player must hear of the room and its final list before the start.
	view, seed := r.describe(), proto.Seed(1+l.random.IntN(proto.MaxSeed))
	for i, m := range ring {
		roster := l.rosterFor(m, ring, gates)
		if m.hosted {
			l.order(route(g.id, m, ring, roster))
		}
		if m.extended() {
			l.fx.Send(m.link, view)
		}
		l.fx.Send(m.link, roster, proto.StartSoon, seed, proto.Neighbours{
			Starboard: roster[(i+1)%len(ring)].Address,
			Larboard:  roster[(i+len(ring)-1)%len(ring)].Address,
		})
	}
	r.changed, r.reseated = false, false

	// A 2011 client plays on out of the lobby's sight.
	for _, m := range ring {
		if !m.extended() {
			m.entry.player, m.entry = nil, nil
			l.signOff(m)
		}
	}
	l.endIfOver(r)
}

// release gives back a game's gates and routes, if it holds any.
func (l *Lobby) release(g *game) {
	if g != nil && g.routed {
		g.routed = false
		l.order(Release{g.id})
	}
}
