package lobby

import (
	"fmt"
	"iter"
	"slices"
	"time"

	"github.com/lolgrid/lolgrid/actors/lobby/record"
	"github.com/lolgrid/lolgrid/proto"
)

const (
	byeTimeout  = 10 * time.Second
	backTimeout = 30 * time.Second // once a player is out, or the game is decided
	longestGame = time.Hour        // gravity ends an honest game long before

	// After a game, its losers still forward late callers, and its 2011 players
	// are on their way back to the room.
	afterglow = 10 * time.Second
)

// game is what the lobby knows of a ring, from its players' reports.
type game struct {
	id      GameID
	entries []*entry      // in ring order
	hosted  bool          // wholly in the host's process
	routed  bool          // holds routes, and perhaps gates
	hurried bool          // its survivors were asked to give up
	yieldAt time.Duration // when it makes way for a person who waits; 0 while none does

	losers int
	won    bool
	over   bool
	endBy  time.Duration // for its survivors; once it is over, for its afterglow
}

// entry is one player's part in a game. Its Seat is how it shows once they have gone.
type entry struct {
	proto.Seat
	key     string
	account record.AccountID
	player  *member // while still in, as far as the lobby can see
	board   proto.Board
	fresh   bool // the watchers have yet to see the board
}

func newGame(id GameID, players []*member) *game {
	g := &game{id: id, hosted: true}
	for _, m := range players {
		e := &entry{Seat: proto.Seat{Name: m.name, Kind: m.kind, Status: proto.Gone, Wins: m.wins}, key: m.key, player: m}
		if m.person() {
			e.account = m.Account
		}
		g.entries = append(g.entries, e)
		g.hosted = g.hosted && m.hosted && !m.Tunnel
		g.routed = g.routed || m.hosted
	}
	return g
}

// entryOf is nil if the name with that key took no part, or there is no game.
func (g *game) entryOf(key string) *entry {
	if g != nil {
		for _, e := range g.entries {
			if e.key == key {
				return e
			}
		}
	}
	return nil
}

func (g *game) survivors() iter.Seq[*member] {
	return func(yield func(*member) bool) {
		for _, e := range g.entries {
			if e.player != nil && !yield(e.player) {
				return
			}
		}
	}
}

func (g *game) people() int {
	return count(g.entries, func(e *entry) bool { return e.Kind != proto.Bot })
}

func (g *game) hasVeteran() bool {
	return slices.ContainsFunc(g.entries, func(e *entry) bool { return e.Kind == proto.Classic2011 })
}

// acknowledge takes a player's Bye: from now on it has until the game ends.
func (m *member) acknowledge() {
	if m.entry != nil {
		m.due = m.room.game.endBy
	}
}

func (l *Lobby) report(m *member, report proto.Report) {
	if m.entry != nil {
		l.finish(m, report)
		l.catchUp(m)
	}
}

// finish takes a player out of its room's game.
func (l *Lobby) finish(m *member, report proto.Report) {
	g, e := m.room.game, m.entry
	m.entry, e.player, e.Sent = nil, nil, report.Sent
	m.due = l.now + backTimeout
	switch players := len(g.entries); {
	case players == 1:
		e.Place = 1
	case report.Won && !g.won:
		g.won, e.Place = true, 1
		m.wins++
		e.Wins = m.wins
	default:
		// If the last two lose together they share second place.
		e.Place = max(players-g.losers, 2)
		g.losers++
		if by := g.entryOf(report.By.Key()); report.By != "" && by != nil && by != e {
			by.KOs++
		}
	}
	if g.won || g.losers == len(g.entries)-1 {
		g.endSoon(l.now)
	}
	l.change(m.room)
}

// endSoon leaves the survivors only the time to report and come back.
func (g *game) endSoon(now time.Duration) {
	g.endBy = min(g.endBy, now+backTimeout)
	for survivor := range g.survivors() {
		survivor.due = min(survivor.due, g.endBy)
	}
}

func (l *Lobby) comeBack(m *member, port uint16) {
	if !m.away {
		return
	}
	l.report(m, proto.Report{})
	m.away, m.due = false, proto.Never
	m.listenOn(port)
	if m.seated() {
		m.room.reseated = true // only its list shows the new door
		l.unsettled.add(m.room)
	}
}

// endIfOver closes a game that no player of the lobby is in any more.
func (l *Lobby) endIfOver(r *room) {
	switch g := r.game; {
	case g == nil:
	case g.over && l.now >= g.endBy:
		l.release(g)
	case !g.over && !slices.ContainsFunc(g.entries, func(e *entry) bool { return e.player != nil }):
		g.over, g.endBy = true, l.now+afterglow
		l.census.Games--
		l.census.Finished++
		l.change(r)
		l.order(Note{Event: "game ended", Detail: fmt.Sprintf("%d players", len(g.entries))})
		if g.hosted && len(g.entries) > 1 && !g.hasVeteran() {
			l.order(Save{r.name, g.placings()})
		}
	}
}

func (g *game) placings() []record.Placing {
	placings := make([]record.Placing, len(g.entries))
	for i, e := range g.entries {
		placings[i] = record.Placing{Account: e.account, Name: e.Name, Place: e.Place, KOs: e.KOs, Sent: e.Sent}
	}
	return placings
}

func (l *Lobby) saved(news Saved) {
	if news.Failed {
		l.census.FailedSaves++
	}
	switch r := l.rooms.find(news.Room); {
	case r == nil:
	case news.Failed:
		l.announce(r, "The host could not save that game. You can play on.")
	default:
		for m := range r.members() {
			if at := slices.IndexFunc(news.Changes, func(c record.RatingChange) bool { return c.Account == m.Account }); at >= 0 {
				c := news.Changes[at]
				l.tell(m, "The game is saved. You are now rated %d (%+d).", c.After, c.After-c.Before)
			} else {
				l.tell(m, "The game is saved.")
			}
		}
	}
}
