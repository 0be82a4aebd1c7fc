package room

import (
	"fmt"
	"slices"
	"time"

	"github.com/lolgrid/lolgrid/actors/lobby/internal/ordered"
	"github.com/lolgrid/lolgrid/engine"
	"github.com/lolgrid/lolgrid/proto"
)

// state is what the parts of a room share, with the few changes that several of them make.
type state struct {
	config   Config
	now      time.Duration
	members  members
	mode     engine.Mode
	game     *game // the running game, or the last one; nil before the first
	draining bool

	effects []Effect
	untold  untold
}

// untold is what the members have yet to hear. It is gathered over a step, so that
// they hear of each change once.
type untold struct {
	view, roster bool
	arrivals     ordered.Set[*member] // need the whole picture
	notices      []string

	// Batched, so that n watchers or boards cost O(n) messages.
	watcherCount bool
	batchAt      time.Duration
}

func (s *state) emit(effect Effect) { s.effects = append(s.effects, effect) }

func (s *state) send(m *member, messages ...proto.Message) {
	for _, message := range messages {
		s.emit(Send{m.ID, message})
	}
}

func (s *state) tell(m *member, text string) { s.send(m, proto.Chat{From: proto.HostName, Text: text}) }

// announce tells every member, after they have heard of this step's changes.
func (s *state) announce(format string, args ...any) {
	s.untold.notices = append(s.untold.notices, fmt.Sprintf(format, args...))
}

func (s *state) seatsChanged() { s.untold.view, s.untold.roster = true, true }

func (s *state) watchersChanged() {
	s.untold.watcherCount = true
	s.scheduleBatch()
}

func (s *state) scheduleBatch() {
	s.untold.batchAt = min(s.untold.batchAt, s.now+proto.BoardInterval)
}

// finish takes a member out of the running game.
func (s *state) finish(m *member, report proto.Report) {
	s.game.finish(s.now, m.entry, report)
	m.wins, m.due = m.entry.wins, s.now+ReturnTimeout
	s.untold.view = true
	if m.IsPerson() {
		s.pauseBots(false)
	}
}

func (s *state) pauseBots(paused bool) {
	if s.game.paused == paused {
		return
	}
	s.game.paused = paused
	for _, m := range s.members.seats {
		if m.HostBot && m.playing() {
			s.send(m, proto.Pause{Paused: paused})
		}
	}
}

// stop ends the running game with no loser.
func (s *state) stop(reason string) {
	g := s.game
	if g.stopped || g.won {
		return
	}
	g.stopped, g.endBy = true, min(g.endBy, s.now+ReturnTimeout)
	g.unrated = "A game that was stopped is unrated."
	s.untold.view = true
	for _, m := range s.members.seats {
		if !m.playing() {
			continue
		}
		if m.IsPerson() {
			s.tell(m, "The game was stopped, and nobody lost it. "+reason)
		}
		if m.Level >= 2 {
			s.send(m, proto.Stop)
		} else {
			s.send(m, proto.GiveUp)
		}
	}
}

// remove takes a member out of the room, and out of its game.
func (s *state) remove(m *member) {
	s.members.remove(m)
	s.untold.arrivals.Remove(m)
	if m.watching {
		s.watchersChanged()
		return
	}
	s.seatsChanged()
	if !m.playing() {
		return
	}
	if m.HostBot && s.game.people() <= 1 {
		s.stop("A bot was taken out of it.") // Otherwise removing bots would win the game.
	}
	s.finish(m, proto.Report{})
	if m.Endpoint.Hosted {
		s.emit(CutLinks{s.game.id, m.entry.Endpoint.Address})
	}
}

func (s *state) evict(m *member, reason string) {
	s.emit(Evict{m.ID, reason})
	s.remove(m)
}

// release gives back a game's ports and routes, if it holds any.
func (s *state) release(g *game) {
	if g != nil && g.routed {
		g.routed = false
		s.emit(Release{g.id})
	}
}

// addresses covers the seated players who have connected.
func (s *state) addresses() addressBook {
	connected := slices.DeleteFunc(slices.Clone(s.members.seats), func(m *member) bool { return !m.Connected })
	return addressBook{s.config.PublicHost, connected}
}

// tellUnrated tells the people in the game why it does not count, if it does not.
// A 2011 client, or a lobby with no ratings, gives nobody cause to expect a rating.
func (s *state) tellUnrated() {
	if s.game.unrated == "" || !s.config.KeepsRatings {
		return
	}
	for _, m := range s.members.seats {
		if m.entry != nil && m.Kind == proto.Person {
			s.tell(m, s.game.unrated)
		}
	}
}
