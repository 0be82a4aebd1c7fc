package lobby

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/lolgrid/lolgrid/actors/lobby/room"
	"github.com/lolgrid/lolgrid/proto"
)

// How many codes of no open room one address may try, a second and at once.
const guessRate, guessBurst = 0.2, 100

var roomName = regexp.MustCompile(`^[a-z0-9][a-z0-9_-]{0,15}$`)

// matchmaker finds or opens the room that a player asks for, and moves them there.
type matchmaker struct {
	*env
	members *registry
	rooms   *directory
	quick   *quickMatcher
	duels   *duels
	guesses *throttle
}

func newMatchmaker(env *env, members *registry, rooms *directory) *matchmaker {
	return &matchmaker{
		env: env, members: members, rooms: rooms,
		quick: &quickMatcher{env: env, rooms: rooms}, duels: newDuels(env, members, rooms), guesses: newThrottle(guessRate, guessBurst),
	}
}

// join moves a member, or leaves them where they were and says why.
func (mm *matchmaker) join(m *member, request proto.Join) error {
	from := m.room
	switch {
	case m.HostBot:
		return room.Denial("The host's bots stay in the room that they were added to.")
	case request.Intent == proto.Browse, request.Intent == proto.Idle:
		mm.rooms.leave(m)
	case m.playing():
		return room.Denial("Finish your game first.")
	default:
		if err := mm.enter(m, request); err != nil {
			return err
		}
	}
	if m.room != from || m.watching() {
		mm.quick.setPractising(m, request.Intent == proto.Practice && m.Level >= 2)
	}
	mm.duels.moved(m)
	return nil
}

func (mm *matchmaker) enter(m *member, request proto.Join) error {
	if name := roomNamed(request); request.Intent == proto.Play && strings.HasPrefix(name, onlinePrefix) && mm.rooms.byName[name] == nil {
		request.Intent = proto.QuickMatch // Whoever was there has moved on.
	}
	r, err := mm.find(m, request)
	if err != nil {
		return err
	}
	watch := request.Intent == proto.Watch
	if r.kind == proto.RankedRoom && !watch && (!slices.Contains(r.duelists[:], m.Account) || !m.IsPerson() || m.Level < 2) {
		return room.Denial("That room is a ranked duel between two others. You can still watch it.")
	}
	if old := mm.members.heldSeat(m, r); old != nil && !watch && mm.clustered() {
		mm.rooms.reseat(m, old)
		mm.members.remove(old)
		return nil
	}
	if err := r.Check(mm.now, m.Player, watch); err != nil {
		return err
	}
	// Two hosts may give out one name at the same moment, but a room knows its players by theirs.
	if slices.ContainsFunc(mm.members.byKey[m.Key], func(other *member) bool { return other != m && other.room == r && other.Name == m.Name }) {
		return room.Denial("Somebody in that room has the same name as you. Connect again under another.")
	}
	arrives := request.Intent == proto.QuickMatch && r != m.room
	mm.rooms.enter(m, r, watch)
	if arrives {
		mm.quick.arrived(m)
	}
	return nil
}

func (mm *matchmaker) find(m *member, request proto.Join) (*openRoom, error) {
	name := roomNamed(request)
	r := mm.rooms.byName[name]
	switch {
	case request.Intent == proto.CreatePrivate, request.Intent == proto.Practice:
		return mm.open(m, mm.unusedCode())
	case request.Intent == proto.QuickMatch:
		return mm.quick.find(m), nil
	case isCode(name):
		return mm.findPrivate(m, name, request.Intent)
	case name == proto.MainRoom && r == nil:
		return mm.rooms.open(room.Config{Name: name}, nil), nil
	case overflows(m, r, request):
		return mm.overflow(m), nil
	case r != nil:
		return r, nil
	case m.duel != nil && m.duel.room == name && request.Intent == proto.Play:
		return mm.duels.open(m.duel), nil
	case isNumbered(name):
		return nil, room.Denial("That game is off: its room has closed.")
	case !roomName.MatchString(name):
		return nil, room.Denial("A room's name is 1 to 16 letters (a to z), digits, - or _, and starts with a letter or digit.")
	case request.Intent == proto.Watch:
		return nil, room.Denyf("There is no such room as %s to watch.", name)
	}
	return mm.open(m, name)
}

// roomNamed returns the room that a Join for Play or Watch is about.
func roomNamed(join proto.Join) string {
	return cmp.Or(strings.ToLower(strings.TrimSpace(join.Room)), proto.MainRoom)
}

// overflows reports whether a Join is for a seat in the main room, and that is full.
func overflows(m *member, r *openRoom, join proto.Join) bool {
	return r != nil && r.name == proto.MainRoom && join.Intent == proto.Play && m.room != r && !r.HasSeatFor(m.Kind)
}

func (mm *matchmaker) overflow(m *member) *openRoom {
	if r := mm.spareRoom(m); r != nil {
		return r
	}
	return mm.rooms.open(room.Config{Name: mm.rooms.unusedOverflow()}, nil)
}

// spareRoom returns an open overflow that takes the member, or nil.
func (mm *matchmaker) spareRoom(m *member) *openRoom {
	for r := range mm.rooms.spare.All() {
		if r.Check(mm.now, m.Player, false) == nil {
			return r
		}
	}
	return nil
}

// mayLookFor reports whether other hosts may be asked for a room. If not, join refuses it.
func (mm *matchmaker) mayLookFor(m *member, name string) bool {
	if isCode(name) {
		return !mm.guesses.exhausted(mm.now, m.subscriber) && mm.wellFormed(name)
	}
	return roomName.MatchString(name) || numberedBy(name) != 0
}

// findPrivate reopens a room that has closed, so that an invitation outlives a restart.
// Every miss counts as a guess, and an address that has none left learns nothing.
func (mm *matchmaker) findPrivate(m *member, code string, intent proto.Intent) (*openRoom, error) {
	r := mm.rooms.byName[code]
	switch {
	case r != nil && (r == m.room || !mm.guesses.exhausted(mm.now, m.subscriber)):
		return r, nil
	case !mm.guesses.allow(mm.now, m.subscriber):
		return nil, room.Denial("Your address has tried too many codes. Wait a minute.")
	case !mm.wellFormed(code):
		return nil, room.Denial("There is no such room. Check the code for a typo.")
	case intent == proto.Watch:
		return nil, room.Denial("There is no such room to watch. It opens again when somebody joins it to play.")
	}
	return mm.open(m, code)
}

// wellFormed reports whether a code has no typo. One with no check letter is taken to have
// a typo if it is nearly the code of an open room.
func (mm *matchmaker) wellFormed(code string) bool {
	if !hasShape(code, shortCodeShape) {
		return passesCheck(code)
	}
	for meant := range typosOf(code) {
		if mm.rooms.byName[meant] != nil {
			return false
		}
	}
	return true
}

func (mm *matchmaker) unusedCode() string {
	for {
		if code := newCode(mm.random); mm.rooms.byName[code] == nil {
			return code
		}
	}
}

func (mm *matchmaker) open(m *member, name string) (*openRoom, error) {
	more := 1
	if closesOnLeaving(m) {
		more = 0
	}
	if most := mm.config.Limits.Rooms; m.roomsOpened+more > most {
		return nil, room.Denyf("You have opened as many rooms as one player may (%d). Join one that is open.", most)
	}
	if err := mm.rooms.opened.check(m.subscriber, more); err != nil {
		return nil, err
	}
	return mm.rooms.open(room.Config{Name: name}, m), nil
}

// closesOnLeaving reports whether a member is in a room of their own that closes when they leave.
func closesOnLeaving(m *member) bool {
	if m.room == nil || m.room.opener != m || m.room.openedBy != m.subscriber {
		return false
	}
	for other := range m.room.Audience() {
		if other.ID != m.ID && !other.HostBot {
			return false
		}
	}
	return true
}

func (mm *matchmaker) sweep() {
	mm.quick.sweep()
	mm.duels.sweep()
	mm.guesses.prune(mm.now)
}
