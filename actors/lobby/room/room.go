// Package room is one room as a state machine: who sits in it, who watches, and
// the game that they play. It knows players by id and holds no pointer to the lobby.
//
// A method only records what happened. Step then applies the room's rules in one
// fixed order, and returns the effects.
package room

import (
	"iter"
	"math/rand/v2"
	"net/netip"
	"slices"
	"time"

	"github.com/lolgrid/lolgrid/actors/lobby/record"
	"github.com/lolgrid/lolgrid/engine"
	"github.com/lolgrid/lolgrid/proto"
)

// StallTime is how long a game of several people may run before QuickMatch stops
// sending others to wait for it.
const StallTime = 3 * time.Minute

// Config describes a room.
type Config struct {
	Name         string
	Kind         proto.RoomKind
	Private      bool
	Common       bool // nobody opened it, so its master cannot kick
	KeepsRatings bool
	MaxWatchers  int
	PublicHost   netip.Addr // the host's address on the internet, if it is behind NAT
	Seed         [32]byte   // of the games' ids and seeds
	Settings     Settings   // the zero value is classic rules, with no match
}

// Room is the machine. Its methods take the time, from any monotonic origin.
type Room struct {
	state     state
	admission admission
	starter   starter
	steppedAt time.Duration // proto.Never before the first Step
}

// New returns an empty room.
func New(config Config) *Room {
	r := &Room{steppedAt: proto.Never, state: state{
		config: config, settings: config.Settings, members: members{byID: map[PlayerID]*member{}},
		slowdown: 1, startAt: proto.Never, unsent: unsent{viewAt: proto.Never, boardsAt: proto.Never},
	}}
	s := &r.state
	s.settings.Mode, s.settings.Standings = knownMode(s.settings.Mode), slices.Clone(s.settings.Standings)
	if config.Kind == proto.RankedRoom {
		s.settings.FirstTo = rankedFirstTo
	}
	organizer{s}.restoreMode()
	r.admission = admission{state: s}
	r.starter = starter{state: s, dealer: dealer{s, rand.New(rand.NewChaCha8(config.Seed))}}
	return r
}

// Step applies the rules, and returns the effects of all calls since the last Step.
// Call it after any change, at the Deadline, and at least once a second. A slowdown
// above 1 makes live boards go out so many times less often.
func (r *Room) Step(now time.Duration, slowdown float64) []Effect {
	s := r.at(now)
	s.slowdown = slowdown
	supervisor{s}.step()
	forfeits{s}.step(max(now-r.steppedAt, 0))
	last := s.game
	r.starter.step()
	if s.game != last {
		supervisor{s}.step() // A game of 2011 clients is over, for the room, as it begins.
	}
	publisher{s}.publish()
	if len(s.members.byID) == 0 {
		s.release(s.game)
	}
	effects := s.effects
	s.effects, r.steppedAt = nil, now
	return effects
}

func (r *Room) at(now time.Duration) *state {
	r.state.now = now
	return &r.state
}

// Deadline returns when the room needs a Step for something that cannot wait a second, or proto.Never.
func (r *Room) Deadline() time.Duration {
	s := &r.state
	deadline := min(s.unsent.viewAt, s.unsent.boardsAt, countdown{s}.deadline())
	if s.game != nil {
		deadline = min(deadline, s.game.feed.fastAt, s.game.feed.slowAt)
	}
	return deadline
}

// Check says why the player cannot sit down or watch, if so.
func (r *Room) Check(now time.Duration, p Player, watch bool) error {
	r.state.now = now
	return r.admission.check(p, watch)
}

// HasSeatFor reports whether a seat is free, or can be freed, for a player of that kind.
func (r *Room) HasSeatFor(kind proto.Kind) bool { return r.state.members.hasSeatFor(kind) }

// Join takes in a player whom Check allows. A member may join again to change sides.
func (r *Room) Join(now time.Duration, p Player, watch bool) {
	r.state.now = now
	r.admission.join(p, watch)
}

// Update takes new facts about a member: they have connected, perhaps to a seat that
// was held, or their port was tested, or their rating has changed.
func (r *Room) Update(p Player) { r.admission.update(r.state.members.byID[p.ID], p) }

// Hold keeps the seat and score of a player whose connection has dropped, until Update or Leave.
func (r *Room) Hold(now time.Duration, id PlayerID) { r.admission.hold(r.at(now).members.byID[id]) }

// Reseat gives a seat that is held to a player who has come back under another id.
func (r *Room) Reseat(now time.Duration, held PlayerID, p Player) {
	r.admission.reseat(r.at(now).members.byID[held], p)
}

// Leave takes a member out. To leave a running game is to lose it.
func (r *Room) Leave(now time.Duration, id PlayerID) {
	r.state.now = now
	r.state.remove(r.state.members.byID[id])
}

// Kick evicts a member for a master or an admin, or says why not.
func (r *Room) Kick(now time.Duration, by Player, id PlayerID) error {
	r.state.now = now
	return r.admission.kick(by, r.state.members.byID[id])
}

// Handle takes a member's Start, Ack, Track, PlayerBoard, Pause, Report or Return. A Start
// from anybody but the master asks the master for one.
func (r *Room) Handle(now time.Duration, id PlayerID, message proto.Message) {
	s := r.at(now)
	m := s.members.byID[id]
	switch message := message.(type) {
	case proto.Track:
		referee{s}.takeTrack(m, message)
	case proto.PlayerBoard:
		broadcaster{s}.takeBoard(m, message)
	case proto.Pause:
		referee{s}.pause(m, message.Paused)
	case proto.Report:
		referee{s}.takeReport(m, message)
	case proto.Return:
		supervisor{s}.comeBack(m, message.Port)
	}
	switch message {
	case proto.Start:
		r.starter.request(m)
	case proto.Ack:
		supervisor{s}.ack(m)
	}
}

// maxRoundTrip, in milliseconds, keeps a claimed round trip within a column.
const maxRoundTrip = 9999

// Request grants a member's SetPresence, RoundTrip, SetMatch, SetTeam or SetHandicap, or
// says why not. The caller has checked that the member may ask for it.
func (r *Room) Request(now time.Duration, by Player, request proto.Message) error {
	s := r.at(now)
	switch m := s.members.byID[by.ID]; request := request.(type) {
	case proto.SetPresence:
		if !m.choosesPresence() {
			return Denial("Only a person with a seat and a current lolgrid can be ready or away.")
		}
		s.setPresence(m, request.Presence)
	case proto.RoundTrip:
		m.roundTrip = min(int(request), maxRoundTrip)
		if !m.watching {
			s.updateViewWithin(detailDelay)
		}
	case proto.SetMatch:
		return organizer{s}.setMatch(request)
	case proto.SetTeam:
		return organizer{s}.setTeam(by, request)
	case proto.SetHandicap:
		return organizer{s}.setHandicap(by, request)
	}
	return nil
}

// SetMode chooses the rules of the next game, or says who cannot play them.
func (r *Room) SetMode(wanted engine.Mode) error { return organizer{&r.state}.setMode(wanted) }

// GameRated shows what the last game, or a forfeit after it, did to its players' ratings.
func (r *Room) GameRated(game record.GameID, changes []record.RatingChange) {
	g := r.state.game
	for _, change := range changes {
		switch e := g.entryOf(Player{Account: change.Account}); {
		case e == nil:
		case game == g.id:
			e.ratingChange, r.state.unsent.view = change.After-change.Before, true
		case game == g.forfeitID():
			e.forfeitChange, r.state.unsent.view = change.After-change.Before, true
		}
	}
}

// HostFroze says that the host's process stood still, and that its clock leaves that time out.
func (r *Room) HostFroze(length time.Duration) { supervisor{&r.state}.hostFroze(length) }

// HostFellBehind says that tracks may be late for the host's own fault.
func (r *Room) HostFellBehind(now time.Duration) { supervisor{r.at(now)}.hostFellBehind() }

// Export returns the room's rules and scores, for Config.Settings.
func (r *Room) Export() Settings {
	settings := r.state.settings
	settings.Standings = slices.Clone(settings.Standings)
	for _, m := range r.state.members.seats {
		settings.Standings = append(settings.Standings, *m.standing)
	}
	return settings
}

// PortsOpened answers OpenPorts with a port for each target, or with a Denial.
func (r *Room) PortsOpened(now time.Duration, game record.GameID, ports []uint16, err error) {
	r.state.now = now
	r.starter.portsOpened(game, ports, err)
}

// LinksChecked answers CheckLinks.
func (r *Room) LinksChecked(now time.Duration, game record.GameID, linked bool) {
	if g := r.state.game; linked && g.running() && g.id == game {
		g.attendedAt = now
	}
}

// Drain starts no more games, and stops one that is paused or has only bots left.
func (r *Room) Drain() { r.state.draining = true }

// StopGame ends any running game with no loser.
func (r *Room) StopGame(now time.Duration, reason Denial) {
	if s := r.at(now); s.game.running() {
		referee{s}.stop(string(reason))
	}
}

// Suspend starts no game for that reason, until it is called with none.
func (r *Room) Suspend(reason Denial) { r.state.suspended = reason }

// Excuse says that a player's host has stopped. The running game, or a forfeit, stays out
// of their record, and a match waits a while for them to come back.
func (r *Room) Excuse(now time.Duration, id PlayerID) {
	m := r.state.members.byID[id]
	m.awaitedUntil = now + AwaitTime
	if m.playing() {
		m.entry.excused = true
	}
}

// Master returns zero if nobody has a seat.
func (r *Room) Master() PlayerID {
	if m := r.state.members.master(); m != nil {
		return m.ID
	}
	return 0
}

// SpareBot returns the host's bot that the room would miss least, or zero.
func (r *Room) SpareBot() PlayerID {
	if m := r.state.members.spareBot(); m != nil {
		return m.ID
	}
	return 0
}

// Watching reports whether the player is one of the watchers.
func (r *Room) Watching(id PlayerID) bool {
	m := r.state.members.byID[id]
	return m != nil && m.watching
}

// Playing reports whether the player is still in the running game.
func (r *Room) Playing(id PlayerID) bool {
	m := r.state.members.byID[id]
	return m != nil && m.playing()
}

// Seats returns the seated players, people first.
func (r *Room) Seats() []Player {
	players := make([]Player, len(r.state.members.seats))
	for i, m := range r.state.members.seats {
		players[i] = m.Player
	}
	return players
}

// Audience lists the players and watchers who are connected.
func (r *Room) Audience() iter.Seq[Player] {
	return func(yield func(Player) bool) {
		for m := range r.state.members.connected() {
			if !yield(m.Player) {
				return
			}
		}
	}
}

// Summary is what a lobby needs to know to list a room, or to send somebody there.
type Summary struct {
	Kind              proto.RoomKind
	Mode              engine.Mode
	FirstTo, Teams    int
	Players, Watchers int
	People            int // seated, and not away
	Waiting           int // of those, in no game with another person
	Playing           bool
	InDuel            bool // a ranked duel is about to begin, or is still undecided
	Stalled           bool // several people have been playing for StallTime
	Ready             bool // everybody who is seated is ready or away
}

// Summary describes the room as of the last Step.
func (r *Room) Summary() Summary {
	s := &r.state
	g, seats := s.game, s.members.seats
	summary := Summary{
		Kind: s.config.Kind, Mode: s.settings.Mode, FirstTo: s.settings.FirstTo, Teams: s.settings.Teams,
		Players: len(seats), Watchers: s.members.watchers.Len(), Playing: g.running(),
	}
	severalPeople := g.running() && g.people() > 1
	for _, m := range seats {
		if m.IsPerson() && !m.away() {
			summary.People++
			if !severalPeople || !m.playing() {
				summary.Waiting++
			}
		}
	}
	summary.InDuel = s.config.Kind == proto.RankedRoom && (s.settings.UnderWay || s.settings.Champion == "" && summary.People > 1)
	summary.Stalled = severalPeople && s.now >= g.startedAt+StallTime
	summary.Ready = !slices.ContainsFunc(seats, func(m *member) bool { return m.shownPresence() == proto.Here })
	return summary
}

// Listing is the room's row in a list, for a client of that level.
func (s Summary) Listing(name string, level int) proto.Listing {
	return proto.Listing{Name: name, Rules: rulesWord(knownMode(s.Mode), level), Playing: s.Playing, Players: s.Players, Watchers: s.Watchers}
}
