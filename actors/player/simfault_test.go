package player_test

import (
	"maps"
	"slices"
	"time"

	"github.com/lolgrid/lolgrid/actors/player"
)

// longFreeze is the freeze that surely puts a player out.
const longFreeze = 4 * time.Second

// disrupt makes one player lose or fail and plans the next, until one player is left or none.
// Half of the time it picks the neighbour of the last victim.
func (g *game) disrupt(last int) {
	e, in := g.scenario, g.survivors()
	if len(in) == 0 || len(in) == 1 && !e.oneIn(4) {
		return
	}
	at := e.IntN(len(in))
	if e.oneIn(2) {
		at = (last + len(in) - e.IntN(2)) % len(in)
	}
	victim := in[at].participant
	if e.faulty && e.oneIn(8) {
		victim = e.participants[e.IntN(len(e.participants))] // who may be back in the lobby
	}
	switch {
	case victim.dead || victim.asleep:
	case e.faulty && e.oneIn(2):
		victim.injectFault()
	case victim.place != nil:
		e.logf("%s gives up", victim.name)
		victim.step(player.Resign{})
	}
	e.after(g.pause(), func() { g.disrupt(at) })
}

// pause is no time, the time of a repair, a little longer, or until the ring must be whole.
func (g *game) pause() time.Duration {
	e := g.scenario
	return []time.Duration{0, e.upTo(3 * e.roundTrip()), e.upTo(time.Second), g.wholeBy + 1 - e.now}[e.IntN(4)]
}

func (g *participant) injectFault() {
	switch e := g.scenario; e.IntN(6) {
	case 0:
		g.die()
	case 1:
		g.freeze(e.upTo(longFreeze))
	case 2:
		g.freeze(longFreeze + e.upTo(16*time.Second))
	case 3:
		g.resetLobby()
	default:
		g.resetStarboard()
	}
}

func (g *participant) die() {
	g.scenario.logf("%s crashes", g.name)
	g.scenario.seen[crashes]++
	g.crash()
	g.eachPlace((*place).noteFault)
}

func (g *participant) freeze(length time.Duration) {
	e := g.scenario
	e.logf("%s freezes for %v", g.name, length)
	e.seen[freezes]++
	g.asleep, g.sleepsAt, g.wakesAt = true, e.now, e.now+length
	g.eachPlace((*place).noteFault)
	e.after(length, func() {
		e.logf("%s wakes", g.name)
		g.wake()
	})
}

func (g *participant) resetLobby() {
	s := g.dialled(func(to *host) bool { return to == g.scenario.server })
	if s == nil {
		return
	}
	g.scenario.logf("%s's link to the lobby is reset", g.name)
	g.scenario.seen[lobbyResets]++
	if g.dealt != nil {
		g.dealt.vacate(frozenPlace)
	}
	g.eachPlace(func(p *place) { p.game.allow(2 * time.Second) })
	s.reset()
}

// resetStarboard cuts a greeted link, once a game: to cut a dial, or the same
// link twice, is to split the network, and then each side has a winner.
func (g *participant) resetStarboard() {
	s := g.dialled(func(to *host) bool { return to != g.scenario.server })
	if s == nil || g.place == nil || g.place.game.wasReset || !g.round.Ring().Starboard().Linked {
		return
	}
	g.scenario.logf("%s's link to starboard is reset", g.name)
	g.scenario.seen[resets]++
	g.place.game.wasReset = true
	g.place.game.allow(crashedPlace)
	s.reset()
}

func (g *participant) dialled(wanted func(*host) bool) *socket {
	for _, link := range slices.Sorted(maps.Keys(g.links)) {
		if s := g.links[link]; link > 0 && s.connected && !s.cut && wanted(s.peer.host) {
			return s
		}
	}
	return nil
}

func (g *participant) eachPlace(do func(*place)) {
	for _, game := range g.scenario.games {
		for _, p := range game.places {
			if p.participant == g {
				do(p)
			}
		}
	}
}
