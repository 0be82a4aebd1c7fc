package room

import (
	"slices"
	"time"

	"github.com/lolgrid/lolgrid/proto"
)

// shortRest is how much longer than their rival a player may be absent without being blamed for it.
const shortRest = 15 * time.Second

// forfeits ends a ranked duel that a player has left, or has kept waiting for HoldTime in
// all. That counts as one more game lost, if it is clear who is to blame.
type forfeits struct{ *state }

func (f forfeits) betweenGames() bool {
	return f.config.Kind == proto.RankedRoom && f.settings.UnderWay && !f.game.running()
}

func (f forfeits) step(passed time.Duration) {
	if !f.betweenGames() {
		return
	}
	seats, present := f.members.seats, f.members.available()
	// The host's own network may be down if both have lost their connections.
	awaited := func(m *member) bool { return m.awaited(f.now) }
	if count(seats, (*member).held) > 1 || slices.ContainsFunc(seats, awaited) || f.draining || f.suspended != "" {
		f.excuseAll()
	}
	f.countAbsence(passed)
	// One who is away keeps their time to come back, also if the other leaves meanwhile.
	left := len(seats)+len(f.settings.Standings) < 2 && len(present) == len(seats)
	if left || slices.ContainsFunc(seats, outOfTime) {
		f.forfeit(present)
	}
}

func outOfTime(m *member) bool { return m.absentFor >= HoldTime }

func (f forfeits) countAbsence(passed time.Duration) {
	for _, m := range f.members.seats {
		if m.away() {
			m.absentFor += passed
		}
	}
	if f.game == nil {
		return
	}
	for _, e := range f.game.entries {
		if m := f.members.seatOf(e); m == nil || m.away() {
			e.absentAfter += passed
		}
	}
}

// loser returns who a forfeit is rated against, or nil if it is unrated.
func (f forfeits) loser() *entry {
	g := f.game
	if g == nil || g.unrated != "" || g.any(func(e *entry) bool { return e.excused }) {
		return nil
	}
	gone := func(e *entry) bool {
		m := f.members.seatOf(e)
		return m == nil || outOfTime(m)
	}
	for seat, e := range g.entries {
		rival := g.entries[1-seat]
		longer := e.absentAfter - rival.absentAfter
		switch {
		case !gone(e):
		case gone(rival) && longer > shortRest:
			return e
		case !gone(rival) && longer >= -shortRest: // Wearing out the other's patience gains nothing.
			return e
		}
	}
	return nil
}

// excuseAll keeps a forfeit before the next game from being rated.
func (f forfeits) excuseAll() {
	if f.betweenGames() && f.game != nil {
		for _, e := range f.game.entries {
			e.excused = true
		}
	}
}

func (f forfeits) forfeit(present []*member) {
	loser := f.loser() // before a reset clears the players' times
	if len(present) == 1 {
		scoreboard(f).end(present[0].Name)
		f.announce("%s wins the match, because the other player has left, or was away for too long.", present[0].Name)
	} else {
		scoreboard(f).reset()
		f.announce("Both players have left the match, so nobody wins it.")
	}
	if loser != nil {
		f.emit(f.game.forfeited(loser))
		f.announce("Leaving is rated as one more game lost by %s.", loser.Name)
	}
}
