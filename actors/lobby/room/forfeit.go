package room

import (
	"slices"
	"time"

	"github.com/lolgrid/lolgrid/proto"
)

// forfeits ends a ranked duel that a player has left, or has kept waiting for HoldTime in
// all. That counts as one more game lost, unless a host may be to blame.
type forfeits struct{ *state }

func (f forfeits) betweenGames() bool {
	return f.config.Kind == proto.RankedRoom && f.settings.UnderWay && !f.game.running()
}

func (f forfeits) step(passed time.Duration) {
	if !f.betweenGames() {
		return
	}
	f.noteLeaver()
	seats, present := f.members.seats, f.members.available()
	// One who is away keeps their time to come back, also if the other leaves meanwhile.
	forfeited := len(seats)+len(f.settings.Standings) < 2 && len(present) == len(seats)
	for _, m := range seats {
		if !m.away() {
			continue
		}
		m.absentFor += passed
		if m.absentFor >= HoldTime && f.game != nil {
			f.game.leaver = m.entry
		}
		forfeited = forfeited || m.absentFor >= HoldTime
	}
	if forfeited {
		f.forfeit(present)
	}
}

// noteLeaver blames whoever went first, so that wearing out the other's patience gains nothing.
func (f forfeits) noteLeaver() {
	g := f.game
	if g == nil {
		return
	}
	// The host's own network may be down if both have lost their connections.
	seats, awaited := f.members.seats, func(m *member) bool { return m.awaited(f.now) }
	if count(seats, (*member).held) > 1 || slices.ContainsFunc(seats, awaited) || f.draining || f.suspended != "" {
		f.excuseAll()
	}
	absent := slices.DeleteFunc(slices.Clone(g.entries), func(e *entry) bool {
		m := f.members.seatOf(e)
		return m != nil && !m.away()
	})
	switch len(absent) {
	case 0:
		g.leaver = nil
	case 1:
		g.leaver = absent[0]
	}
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
	if len(present) == 1 {
		scoreboard(f).end(present[0].Name)
		f.announce("%s wins the match, because the other player has left it.", present[0].Name)
	} else {
		scoreboard(f).reset()
		f.announce("Both players have left the match, so nobody wins it.")
	}
	if g := f.game; g != nil && g.leaver != nil && g.unrated == "" && !g.any(func(e *entry) bool { return e.excused }) {
		f.emit(g.forfeited())
		f.announce("Leaving is rated as one more game lost by %s.", g.leaver.Name)
	}
}
