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

// MaxFreeze is the longest stall that the referee's allowances are sure to cover.
const MaxFreeze = 3 * time.Second

func (s supervisor) stop(reason string) { referee(s).stop(reason) }

func (s supervisor) ack(m *member) {
	if !m.playing() {
		return
	}
	m.due = proto.Never
	if g, e := s.game, m.entry; g.refereed && len(g.entries) > 1 {
		s.emit(Call{e.Endpoint.Address, g.nextOpponent(e, -1).Name})
	}
}

func (s supervisor) comeBack(m *member, port uint16) {
	if !m.owesReturn {
		return
	}
	referee(s).takeReport(m, proto.Report{})
	m.owesReturn = false
	m.Endpoint.Address = netip.AddrPortFrom(m.Endpoint.Address.Addr(), port)
	s.unsent.roster = s.unsent.roster || !m.watching
}

// hostFroze sees that no player on another machine loses a game for the host's fault.
func (s supervisor) hostFroze(length time.Duration) {
	g := s.game
	if length > MaxFreeze {
		forfeits(s).excuseAll()
	}
	if !g.running() || g.inProcess {
		return
	}
	if g.refereed && length > MaxFreeze {
		s.stop("The host stood still for too long.")
	}
	g.frozen += length
}

func (s supervisor) hostFellBehind() {
	if s.game.running() {
		s.game.tracks.ExcuseDelays(referee(s).clock())
	}
}

func (s supervisor) step() {
	if s.game.running() {
		referee(s).tick()
	}
	if g := s.game; g.running() && g.won && s.now >= g.endBy && g.any(referee(s).playsOn) {
		referee(s).disputeWin()
	}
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
		s.unsent.view = s.unsent.view || !g.past && s.config.KeepsRatings
		g.past = true
	}
}

func (s supervisor) evictLatePlayers() {
	late := func(m *member) bool { return m.owesReturn && s.now >= m.due || m.playing() && s.now >= s.game.endBy }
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
	if awaited || s.members.people() > 0 || s.members.anyConnected((*member).IsPerson) {
		return
	}
	for bot := s.members.spareBot(); bot != nil; bot = s.members.spareBot() {
		s.evict(bot, "")
	}
}

func (s supervisor) endIfOver() {
	g := s.game
	if g.any(func(e *entry) bool { return e.playing }) {
		return
	}
	broadcaster(s).flush()
	g.over, g.endBy = true, s.now+Linger
	s.unsent.view = true
	s.emit(g.ended(s.config.Private))
	s.tellUnrated()
	scoreboard(s).record()
	if g.automatic {
		s.markIdlePlayers()
	}
	g.tracks = nil
}

// markIdlePlayers makes those away who topped out without a key, so that games do not
// go on starting for people who are not there.
func (s supervisor) markIdlePlayers() {
	for _, m := range s.members.seats {
		if m.entry != nil && m.choosesPresence() && !m.away() && s.game.tracks.Idled(m.entry.seat) {
			s.setPresence(m, proto.Away)
			m.idle = true
			s.tell(m, "You pressed no key in that game, so you are away. Say that you are ready to play again.")
		}
	}
}

func (s supervisor) stopIfDue() {
	switch g := s.game; {
	case g.endBy != proto.Never:
	case s.now >= g.startedAt+LongestGame:
		s.stop("It had lasted an hour.")
	case !g.decided() && s.unattended():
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
	if !g.onlyHostBotsPlay() || !s.draining && s.members.anyConnected((*member).onlooker) {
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
	waiter := slices.IndexFunc(s.members.seats, func(m *member) bool { return m.IsPerson() && m.entry == nil && !m.away() })
	switch {
	case waiter < 0:
		g.yieldAt = 0
	case g.yieldAt == 0:
		g.yieldAt = s.now + YieldTimeout
		s.announceAbout(s.members.seats[waiter], "%s is here, so this game ends within a minute.", "This game ends within a minute, so that you can play.")
	case s.now >= g.yieldAt:
		s.stop(string(s.members.seats[waiter].Name) + " is waiting to play.")
	}
}
