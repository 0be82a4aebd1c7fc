package room

import (
	"fmt"
	"slices"
	"time"

	"github.com/lolgrid/lolgrid/actors/lobby/internal/ordered"
	"github.com/lolgrid/lolgrid/proto"
)

// state is what the parts of a room share, with the few changes that several of them make.
type state struct {
	config    Config
	now       time.Duration
	members   members
	settings  Settings
	game      *game // the running game, or the last one; nil before the first
	draining  bool
	suspended Denial  // why no game may start for now, if so
	slowdown  float64 // of live tracks and boards, from 1

	startAt     time.Duration // when the countdown ends; proto.Never if there is none
	secondsLeft int           // as the members are told

	effects []Effect
	unsent  unsent
}

// unsent is what the members have yet to hear. It is gathered over a step, so that
// they hear of each change once.
type unsent struct {
	view, roster bool
	arrivals     ordered.Set[*member] // need the whole picture
	notices      []notice

	viewAt, boardsAt time.Duration // when those that are batched are due
}

// notice is a line of chat for every member.
type notice struct {
	text    string
	about   *member // may be nil
	ownText string  // what that member is told instead, if anything
}

// How long a change that is not urgent may wait to be sent.
const (
	watcherCountDelay = 200 * time.Millisecond
	detailDelay       = time.Second
)

func (s *state) emit(effect Effect) { s.effects = append(s.effects, effect) }

func (s *state) send(m *member, messages ...proto.Message) {
	for _, message := range messages {
		s.emit(Send{m.ID, message})
	}
}

func (s *state) tell(m *member, text string) { s.send(m, proto.Chat{From: proto.HostName, Text: text}) }

// announce tells every member, after they have heard of this step's changes.
func (s *state) announce(format string, args ...any) {
	s.unsent.notices = append(s.unsent.notices, notice{text: fmt.Sprintf(format, args...)})
}

// announceAbout tells the others about a member, with a format for the member's name.
// The member is told ownText, unless it is empty.
func (s *state) announceAbout(m *member, format, ownText string) {
	s.unsent.notices = append(s.unsent.notices, notice{fmt.Sprintf(format, m.Name), m, ownText})
}

func (s *state) seatsChanged() { s.unsent.view, s.unsent.roster = true, true }

// updateViewWithin is for a change that is not urgent, so that many cost one message.
func (s *state) updateViewWithin(delay time.Duration) {
	s.unsent.viewAt = min(s.unsent.viewAt, s.now+delay)
}

// announceUnlessAlone says nothing in a room of one person with bots.
func (s *state) announceUnlessAlone(format string, args ...any) {
	if s.members.people()+s.members.watchers.Len() > 1 {
		s.announce(format, args...)
	}
}

func (s *state) setPresence(m *member, presence proto.Presence) {
	if !m.choosesPresence() || m.presence == presence {
		return
	}
	if m.presence == proto.Away || presence == proto.Away {
		s.seatsChanged()
	}
	m.presence, m.idle, s.unsent.view = presence, false, true
}

// remove takes a member out of the room, and out of its game.
func (s *state) remove(m *member) {
	s.members.remove(m)
	s.unsent.arrivals.Remove(m)
	if m.watching {
		s.updateViewWithin(watcherCountDelay)
		return
	}
	s.seatsChanged()
	organizer{s}.restoreMode()
	referee{s}.remove(m)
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
// From level 2 on the room itself says so. A 2011 client, or a lobby with no ratings,
// gives nobody cause to expect a rating.
func (s *state) tellUnrated() {
	if s.game.unrated == "" || !s.config.KeepsRatings {
		return
	}
	for _, m := range s.members.seats {
		if m.entry != nil && m.Kind == proto.Person && m.Level == 1 {
			s.tell(m, s.game.unrated)
		}
	}
}
