package room

import (
	"net/netip"
	"slices"
	"time"

	"github.com/lolgrid/lolgrid/proto"
)

// When a game is stopped.
const (
	// YieldTimeout is how long a game of one person or none goes on while another person waits.
	YieldTimeout = 60 * time.Second
	// UnlinkedTimeout is how long bots play on with no link to a 2011 player. A dial may take 8 s.
	UnlinkedTimeout = 10 * time.Second
	// LongestGame is far beyond what gravity allows an honest game.
	LongestGame = time.Hour
)

// supervisor follows the running game, and sees that it ends.
type supervisor struct{ *state }

func (s supervisor) ack(m *member) {
	if m.playing() {
		m.due = proto.Never
	}
}

func (s supervisor) report(m *member, report proto.Report) {
	if m.playing() {
		s.finish(m, report)
		s.untold.arrivals.Add(m)
	}
}

func (s supervisor) comeBack(m *member, port uint16) {
	if !m.away {
		return
	}
	s.report(m, proto.Report{})
	m.away = false
	m.Endpoint.Address = netip.AddrPortFrom(m.Endpoint.Address.Addr(), port)
	s.untold.roster = true
}

// takeBoard takes a player's own board, or one that they pass on for a 2011 client.
func (s supervisor) takeBoard(m *member, board proto.PlayerBoard) {
	if !m.playing() {
		return
	}
	e := m.entry
	if board.Name != m.Name {
		e = s.game.entryNamed(board.Name)
		if e == nil || e.Level > 0 {
			return
		}
	}
	e.board = board.Board
	if s.members.anyConnected((*member).seesBoards) {
		e.fresh = true
		s.scheduleBatch()
	}
}

// pause lets the one person of a game stop the host's bots. Their own game has
// already stopped, so a refusal sets it going again.
func (s supervisor) pause(m *member, paused bool) {
	switch g := s.game; {
	case !m.playing():
	case g.inProcess && m.IsPerson() && count(g.entries, func(e *entry) bool { return !e.HostBot }) == 1:
		s.pauseBots(paused)
	case paused:
		s.send(m, proto.Pause{})
	}
}

func (s supervisor) step() {
	s.evictLatePlayers()
	s.dismissBots()
	if s.game.running() {
		s.endIfOver()
	}
	switch g := s.game; {
	case g == nil:
	case g.running():
		s.stopIfDue()
	case s.now >= g.endBy:
		s.release(g)
		s.untold.view = s.untold.view || !g.past && s.config.KeepsRatings
		g.past = true
	}
}

func (s supervisor) evictLatePlayers() {
	late := func(m *member) bool { return m.away && s.now >= m.due || m.playing() && s.now >= s.game.endBy }
	for {
		at := slices.IndexFunc(s.members.seats, late)
		if at < 0 {
			return
		}
		s.evict(s.members.seats[at], "Your game held up the room for too long.")
	}
}

// dismissBots ends the host's bots in a room with no person, unless a 2011 player
// may be at the game or on the way back from it.
func (s supervisor) dismissBots() {
	g := s.game
	awaited := g != nil && g.has2011Player() && !g.stopped && s.now < g.endBy
	if awaited || s.members.anyConnected((*member).IsPerson) {
		return
	}
	for bot := s.members.spareBot(); bot != nil; bot = s.members.spareBot() {
		s.evict(bot, "")
	}
}

func (s supervisor) endIfOver() {
	g := s.game
	if slices.ContainsFunc(g.entries, func(e *entry) bool { return e.playing }) {
		return
	}
	g.over, g.endBy = true, s.now+Linger
	s.untold.view = true
	s.emit(g.ended(s.config.Private))
	s.tellUnrated()
}

func (s supervisor) stopIfDue() {
	switch g := s.game; {
	case g.stopped || g.decided():
	case s.now >= g.startedAt+LongestGame:
		s.stop("It had lasted an hour.")
	case s.unattended():
		s.stop("Only bots were left.")
	case g.people() > 1:
	case s.draining && g.paused:
		s.stop("This host is shutting down.")
	default:
		s.makeWay()
	}
}

// unattended reports whether only the host's bots still play, with nobody watching.
// A 2011 player has left the lobby, so only the bots' links show that they are still in.
func (s supervisor) unattended() bool {
	g := s.game
	if !g.onlyHostBotsPlay() || !s.draining && s.members.anyConnected((*member).seesBoards) {
		g.attendedAt = s.now
		return false
	}
	if !g.has2011Player() || s.now >= g.attendedAt+UnlinkedTimeout {
		return true
	}
	if s.now >= g.checkedAt+time.Second {
		g.checkedAt = s.now
		check := CheckLinks{Game: g.id}
		for _, e := range g.entries {
			if e.Level == 0 {
				check.Targets = append(check.Targets, e.Endpoint.Address)
			}
		}
		s.emit(check)
	}
	return false
}

// makeWay stops a game of one person or none once another has waited long enough,
// because nothing else would end a game that is played alone.
func (s supervisor) makeWay() {
	g := s.game
	waiter := slices.IndexFunc(s.members.seats, func(m *member) bool { return m.IsPerson() && m.entry == nil })
	switch {
	case waiter < 0:
		g.yieldAt = 0
	case g.yieldAt == 0:
		g.yieldAt = s.now + YieldTimeout
		s.announce("%s is here, so this game ends within a minute.", s.members.seats[waiter].Name)
	case s.now >= g.yieldAt:
		s.stop(string(s.members.seats[waiter].Name) + " is waiting to play.")
	}
}
