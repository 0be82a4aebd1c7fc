package room

import (
	"fmt"
	"slices"
	"time"

	"github.com/lolgrid/lolgrid/actors/lobby/record"
	"github.com/lolgrid/lolgrid/proto"
)

// MasterTimeout is how long a master may leave a request for a start unanswered.
const MasterTimeout = 60 * time.Second

// maxNewcomerWait bounds how long a start waits for tests of players' ports and for their
// return from other rooms, so that a stream of newcomers cannot put it off for ever.
const maxNewcomerWait = 3 * time.Second

// starter turns requests and countdowns into games.
type starter struct {
	*state
	dealer dealer

	orderedBy *member // the master whose start is still to come
	orderedAt time.Duration
	pending   *nextGame // while it waits for its ports

	askers   []*member // the others who asked for a start, earliest first
	timed    *member   // the master who must start a game by answerBy, or lose the role
	answerBy time.Duration
}

type nextGame struct {
	game    *game
	ring    []*member
	starter PlayerID
}

// request takes a Start. In a room that runs itself, that only says that the player is ready.
func (s *starter) request(m *member) {
	if m.idle {
		s.setPresence(m, proto.Here)
	}
	switch {
	case s.config.Kind != proto.CustomRoom:
		s.setPresence(m, proto.Ready)
	case m == s.orderedBy:
	case m == s.members.master():
		s.orderedBy, s.orderedAt = m, s.now
	case !m.watching && !slices.Contains(s.askers, m):
		s.askers = append(s.askers, m)
	}
}

// step forgets the requests of those who have left, and acts on the rest.
func (s *starter) step() {
	gone := func(m *member) bool { return s.members.byID[m.ID] != m || m.held() }
	s.askers = slices.DeleteFunc(s.askers, func(m *member) bool { return gone(m) || m == s.members.master() })
	if s.orderedBy != nil && gone(s.orderedBy) {
		s.orderedBy = nil
	}
	s.timeMaster()
	if s.unsent.roster {
		s.cancelPending()
	}
	countdown{s.state}.step()
	switch ordered := s.orderedBy != nil; {
	case s.pending != nil:
	case ordered && s.draining:
		s.refuse("This host is shutting down.")
	case ordered && s.suspended != "":
		s.refuse(string(s.suspended))
	case s.game.running():
		s.skipBots()
	case ordered:
		s.startOrdered()
	case s.now >= s.startAt:
		s.startAfterCountdown()
	}
}

// skipBots stops a game that has only the host's bots left, if the next one is wanted.
func (s *starter) skipBots() {
	switch g := s.game; {
	case !g.onlyHostBotsPlay() || g.decided():
	case s.orderedBy != nil:
		referee{s.state}.stop("The master asked for the next one.")
	case !s.settings.UnderWay && countdown{s.state}.allReady():
		referee{s.state}.stop("Everybody is ready for the next one.")
	}
}

func (s *starter) startOrdered() {
	switch players := s.members.available(); {
	case len(players) == 0:
		s.refuse("Everybody is away.")
	case len(players) > 1 && oneTeam(players):
		s.refuse("Everybody is in one team.")
	default:
		players = s.withoutLatecomers(players, s.orderedAt)
		if len(players) > 0 && !slices.ContainsFunc(players, s.busySince(s.orderedAt)) {
			s.prepare(players, s.orderedBy)
		}
	}
}

// startAfterCountdown waits for every player, except in Play online, which nobody can stall.
func (s *starter) startAfterCountdown() {
	players, busy := s.withoutLatecomers(s.members.available(), s.startAt), s.busySince(s.startAt)
	if s.config.Kind == proto.OnlineRoom {
		players = slices.DeleteFunc(players, busy)
	}
	if (countdown{s.state}).enough(players) && !slices.ContainsFunc(players, busy) {
		s.prepare(players, players[0])
	}
}

// timeMaster gives the role to whoever asked first, if the master does not answer.
// The time runs only between games, and a bot never takes the role from a person.
func (s *starter) timeMaster() {
	master := s.members.master()
	at := slices.IndexFunc(s.askers, func(m *member) bool { return m.IsPerson() || !master.IsPerson() })
	switch {
	case at < 0 || s.game.running() || s.draining || s.suspended != "":
		s.timed = nil
	case s.timed != master:
		s.timed, s.answerBy = master, s.now+MasterTimeout
		s.announce("%s asks for a game. %s has a minute to start one, or hands on the master's role.", s.askers[at].Name, master.Name)
	case s.now >= s.answerBy && s.orderedBy == nil:
		next := s.askers[at]
		s.members.promote(next)
		s.askers, s.timed = nil, nil
		s.seatsChanged()
		s.announce("%s did not start a game, so %s is the master now.", master.Name, next.Name)
	}
}

// withoutLatecomers leaves out those who came from a game in another room, and have taken too long to say Return.
func (s *starter) withoutLatecomers(players []*member, due time.Duration) []*member {
	return slices.DeleteFunc(players, func(m *member) bool { return m.owesReturn && m.Returning && s.now >= due+maxNewcomerWait })
}

// busySince returns a test for a player who cannot yet play a game that was due at that time.
func (s *starter) busySince(due time.Duration) func(*member) bool {
	return func(m *member) bool {
		return !m.Connected || m.owesReturn || s.now < min(m.ProbeUntil, due+maxNewcomerWait)
	}
}

// refuse also takes back every Ready, so that the room does not try again and again.
func (s *starter) refuse(reason string) {
	s.orderedBy, s.startAt = nil, proto.Never
	for _, m := range s.members.available() {
		s.setPresence(m, proto.Here)
	}
	s.announce("The game cannot start. %s", reason)
}

// prepare begins a game, or first asks for ports if its ring mixes memory and TCP.
func (s *starter) prepare(players []*member, by *member) {
	publisher{s.state}.publish() // How the last game ended comes before the next one.
	s.release(s.game)
	ring := s.dealer.seat(players)
	next := &nextGame{newGame(ring), ring, by.ID}
	next.game.id = record.GameID(fmt.Sprintf("%016x%016x", s.dealer.random.Uint64(), s.dealer.random.Uint64()))
	next.game.automatic = s.orderedBy == nil
	hosted, callers := addressBook{s.config.PublicHost, ring}.split()
	if len(hosted) == 0 || len(callers) == 0 {
		s.begin(next, nil)
		return
	}
	s.pending = next
	s.emit(OpenPorts{next.game.id, by.ID, hosted, callers})
}

func (s *starter) cancelPending() {
	if s.pending != nil {
		s.release(s.pending.game)
		s.pending = nil
	}
}

func (s *starter) portsOpened(id record.GameID, ports []uint16, err error) {
	switch next := s.pending; {
	case next == nil || next.game.id != id:
	case err != nil:
		s.cancelPending()
		s.refuse(err.Error())
	case s.draining || s.suspended != "" || s.unsent.roster:
		s.cancelPending()
	default:
		s.pending = nil
		s.begin(next, ports)
	}
}

func (s *starter) begin(next *nextGame, ports []uint16) {
	if err := s.dealer.begin(next.game, next.ring, next.starter, ports); err != nil {
		s.release(next.game)
		s.refuse(fmt.Sprintf("The referee says: %v.", err))
	}
	s.orderedBy, s.askers, s.timed = nil, nil, nil
}
