package player_test

import (
	"slices"
	"time"

	"github.com/lolgrid/lolgrid/actors/player"
	"github.com/lolgrid/lolgrid/engine/replay"
	"github.com/lolgrid/lolgrid/proto/ring"
)

// How long the ring may take to close over one place. A loser's gets three round trips.
const (
	crashedPlace = time.Second
	frozenPlace  = 15 * time.Second
)

// A game is the truth about one ring, which none of its players has.
type game struct {
	scenario *scenario
	number   int
	places   []*place // in ring order
	winner   *place
	wholeBy  time.Duration // when the survivors must form one ring again
	stalled  time.Duration // until when a player who stays in is frozen, and repairs nothing
	wasReset bool
}

type place struct {
	game        *game
	participant *participant
	round       *player.Round // nil until the player has heard of the game
	out         bool
	cost        time.Duration // of closing over it
}

func (e *scenario) deal(participants []*participant) {
	g := &game{scenario: e, number: len(e.games) + 1}
	e.games = append(e.games, g)
	e.logf("game %d is dealt to %d players", g.number, len(participants))
	for counter, seen := range map[counter]bool{games: true, bigGames: len(participants) > 16, oldGames: e.old, rematches: g.number > 1} {
		if seen {
			e.seen[counter]++
		}
	}
	for _, participant := range participants {
		participant.dealt = &place{game: g, participant: participant}
		g.places = append(g.places, participant.dealt)
	}
	g.allow(3 * e.roundTrip())
	for _, p := range g.places {
		p.noteFault()
	}

	first := g.pause()
	if e.skilled {
		first = skilledFor + e.roundTrip()
		e.after(first, g.checkPenalties)
	}
	e.after(first, func() { g.disrupt(0) })
	if len(participants) == 1 {
		e.after(time.Second, func() { participants[0].send(player.Resign{}) })
	}
}

func (g *game) survivors() []*place {
	return slices.DeleteFunc(slices.Clone(g.places), func(p *place) bool { return p.out })
}

// allow gives the ring more time, for a fault that puts nobody out.
func (g *game) allow(more time.Duration) { g.expectWhole(max(g.wholeBy, g.scenario.now) + more) }

func (g *game) expectWhole(by time.Duration) {
	if by <= g.wholeBy {
		return
	}
	g.wholeBy = by
	g.scenario.after(by-g.scenario.now, func() {
		if g.wholeBy == by {
			g.checkWhole()
		}
	})
}

// noteFault takes account of a player who is dead or frozen.
func (p *place) noteFault() {
	switch g := p.participant; {
	case g.dead:
		p.vacate(crashedPlace)
	case g.asleep && g.wakesAt-g.sleepsAt >= longFreeze:
		p.vacate(frozenPlace)
	case g.asleep:
		p.cost = max(p.cost, longFreeze+crashedPlace)
		p.game.stalled = max(p.game.stalled, g.wakesAt)
		p.game.allow(g.wakesAt - g.net.now + crashedPlace)
	}
}

// vacate puts a player out. A whole ring closes over a loser by the hint alone.
// Otherwise larboard may have to try each place of the gap, old ones too.
func (p *place) vacate(cost time.Duration) {
	g, e := p.game, p.game.scenario
	if !p.out && p.round == nil {
		e.seen[noShows]++
	}
	hinted := !p.out && cost == 3*e.roundTrip() && e.now >= g.wholeBy && len(g.survivors()) > 2
	p.out, p.cost = true, max(p.cost, cost)
	if !hinted {
		cost = p.gapCost()
	}
	g.expectWhole(max(e.now, g.stalled) + cost)
}

func (p *place) gapCost() (cost time.Duration) {
	places := p.game.places
	count, from := len(places), slices.Index(places, p)
	for steps := 0; steps < count && places[(from+count-1)%count].out; steps++ {
		from = (from + count - 1) % count
	}
	for i := 0; i < count && places[(from+i)%count].out; i++ {
		cost += places[(from+i)%count].cost
	}
	return cost
}

// finish takes the end of a player's round.
func (p *place) finish() {
	g, e := p.game, p.game.scenario
	outcome := p.round.Outcome()
	e.logf("%s ends game %d: %s", p.participant.name, g.number, outcomes[outcome])
	p.checkReplay()
	switch outcome {
	case ring.Won, ring.NoContest:
		if g.winner != nil {
			e.failf("%s and %s are both last in game %d", g.winner.participant.name, p.participant.name, g.number)
		}
		e.seen[wins]++
		g.winner, p.out = p, true
		for _, other := range g.places {
			if other.participant.place == other && !other.participant.dead && !other.participant.asleep {
				other.checkNobodyHasWon()
			}
		}
	case ring.Frozen:
		p.vacate(crashedPlace)
	default:
		e.seen[losses]++
		p.vacate(3 * e.roundTrip())
		if outcome == ring.Blocked && p.gapCost() < frozenPlace {
			e.failf("%s leaves game %d as blocked, with no silent player to hold up larboard", p.participant.name, g.number)
		}
	}
}

var outcomes = [...]string{ring.Won: "won", ring.Lost: "lost", ring.NoContest: "no contest", ring.Blocked: "blocked", ring.Frozen: "frozen"}

func (p *place) checkNobodyHasWon() {
	if g := p.game; g.winner != nil {
		g.scenario.failf("%s is last in game %d while %s plays on", g.winner.participant.name, g.number, p.participant.name)
	}
}

func (g *game) checkWhole() {
	in := g.survivors()
	if len(g.places) == 1 || len(in) == 0 {
		return
	}
	if len(in) == 1 {
		g.scenario.failf("%s is alone in game %d, and still waits", in[0].participant.name, g.number)
	}
	for i, p := range in {
		if next := in[(i+1)%len(in)]; !p.linked((*ring.Ring).Starboard, next) || !next.linked((*ring.Ring).Larboard, p) {
			g.scenario.failf("game %d has not closed in time between %s and %s", g.number, p.participant.name, next.participant.name)
		}
	}
	g.scenario.seen[wholeRings]++
}

func (p *place) linked(side func(*ring.Ring) *ring.Neighbour, to *place) bool {
	return p.round != nil && side(p.round.Ring()).Linked && side(p.round.Ring()).Name == to.participant.name
}

// checkPenalties runs when all keys have stopped, and all lines have had time to arrive.
func (g *game) checkPenalties() {
	if len(g.survivors()) < len(g.places) {
		return
	}
	for i, p := range g.places {
		next := g.places[(i+1)%len(g.places)].round.Game()
		sent, arrived := p.round.Game().Stats().Sent, next.Stats().Cancelled+next.Stats().Landed+next.Incoming()
		if sent != arrived {
			g.scenario.failf("%s sent %d lines in game %d, and starboard accounts for %d", p.participant.name, sent, g.number, arrived)
		}
		g.scenario.seen[penaltyLines] += sent
	}
}

func (p *place) checkReplay() {
	if !replays(p.round) {
		p.game.scenario.failf("%s's replay of game %d ends on another board", p.participant.name, p.game.number)
	}
}

func replays(round *player.Round) bool {
	playback := replay.NewPlayback(round.Replay().Track)
	playback.Seek(round.Replay().Length)
	return *playback.Game() == *round.Game()
}

// watchGravity is called before a step, and what it returns after.
func (g *participant) watchGravity() (check func()) {
	if g.place == nil || !g.round.Running() || g.round.Ring() == nil || g.round.Ring().Starboard().Linked || g.round.Ring().Larboard().Linked {
		return func() {}
	}
	game := g.round.Game()
	before := game.Now()
	return func() {
		if g.scenario.seen[waits]++; game.Now() != before {
			g.scenario.failf("%s's piece falls with no link to the ring", g.name)
		}
	}
}
