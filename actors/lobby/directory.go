package lobby

import (
	"cmp"
	"encoding/binary"
	"net/netip"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/lolgrid/lolgrid/actors/lobby/internal/ordered"
	"github.com/lolgrid/lolgrid/actors/lobby/peer"
	"github.com/lolgrid/lolgrid/actors/lobby/record"
	"github.com/lolgrid/lolgrid/actors/lobby/room"
	"github.com/lolgrid/lolgrid/proto"
)

// When the main room is full, players go to main-2, main-3 and so on.
const (
	overflowPrefix = proto.MainRoom + "-"
	firstOverflow  = 2
)

// The rooms that run themselves are numbered. No player can open a room with a colon in its name.
const (
	onlinePrefix = "online:"
	duelPrefix   = "duel:"
)

// openRoom is a room, with what only the lobby knows of it.
type openRoom struct {
	*room.Room
	name      string
	kind      proto.RoomKind
	summary   room.Summary        // as of its last step
	opener    *member             // who may have left; nil for a common room
	openedBy  netip.Prefix        // is charged for it, even if the opener comes back from another address
	duelists  [2]record.AccountID // who may sit in a RankedRoom
	startedBy netip.Prefix        // the running or last game

	// Only one of several hosts uses the rest.
	published  peer.Room
	needsClaim bool          // the host's lease has ended since it opened, so another host may have it
	moving     bool          // it has been saved for another host
	leaveAt    time.Duration // when a drain saves it
}

// invites reports whether a person who came by Play online could soon play here.
func (r *openRoom) invites() bool {
	s := r.summary
	return !r.needsClaim && !r.moving && (r.kind == proto.OnlineRoom || isCommon(r.name)) && s.People > 0 && !s.Stalled && r.HasSeatFor(proto.Person)
}

// directory knows every open room, and finds one without searching them all.
type directory struct {
	*env
	byName map[string]*openRoom
	opened *quota
	claims map[string]record.RoomClaim // of the rooms that have a row in the shared database

	all      ordered.Set[*openRoom]
	public   ordered.Set[*openRoom]
	inviting ordered.Set[*openRoom] // where Play online may send a person
	spare    ordered.Set[*openRoom] // overflows that have a free seat and are not stalled
	changed  ordered.Set[*openRoom] // need a step

	deadlines schedule

	nextOverflow int // every overflow below this number is open
	lastNumber   int // that newName gave out
}

func newDirectory(env *env) *directory {
	limits := env.config.Limits
	return &directory{
		env: env, byName: map[string]*openRoom{}, claims: map[string]record.RoomClaim{}, nextOverflow: firstOverflow,
		opened: newQuota("open rooms", limits.AddressRooms, limits.TotalRooms),
	}
}

// open makes a room. Its first step closes it again if nobody has joined.
// The config needs only what is particular to the room.
func (d *directory) open(config room.Config, opener *member) *openRoom {
	name := config.Name
	config.Private, config.Common, config.KeepsRatings = isCode(name), isCommon(name), d.config.Records != nil
	config.MaxWatchers, config.PublicHost = d.config.Limits.Watchers, d.config.PublicHost
	for i := 0; i < len(config.Seed); i += 8 {
		binary.LittleEndian.PutUint64(config.Seed[i:], d.random.Uint64())
	}
	r := &openRoom{Room: room.New(config), name: name, kind: config.Kind, opener: opener}
	if opener != nil {
		opener.roomsOpened++
		r.openedBy = opener.subscriber
		d.opened.add(r.openedBy, 1)
	}
	if d.draining {
		r.Drain()
	}
	d.suspendIfUnowned(r)
	d.byName[name] = r
	d.all.Add(r)
	d.public.Include(r, !config.Private)
	d.changed.Add(r)
	return r
}

func (d *directory) close(r *openRoom) {
	delete(d.byName, r.name)
	for _, index := range []*ordered.Set[*openRoom]{&d.all, &d.public, &d.inviting, &d.spare, &d.changed} {
		index.Remove(r)
	}
	d.deadlines.set(r, proto.Never)
	d.publishRoom(r)
	d.releaseClaim(r.name)
	if r.opener != nil {
		r.opener.roomsOpened--
		d.opened.add(r.openedBy, -1)
	}
	if number := overflowNumber(r.name); number != 0 {
		d.nextOverflow = min(d.nextOverflow, number)
	}
}

// reindex files a room by how it stands after a step, or closes it if it is empty.
func (d *directory) reindex(r *openRoom) {
	s := r.summary
	if s.Players+s.Watchers == 0 {
		d.close(r)
		return
	}
	d.inviting.Include(r, r.invites())
	d.spare.Include(r, overflowNumber(r.name) != 0 && s.Players < proto.MaxSeats && !s.Stalled && !r.needsClaim && !r.moving)
	d.publishRoom(r)
	d.deadlines.set(r, r.Deadline())
}

// edit returns a room that is about to be changed, and sees that it gets its step.
func (d *directory) edit(r *openRoom) *room.Room {
	d.changed.Add(r)
	return r.Room
}

// enter moves a member into a room that has agreed to take them.
func (d *directory) enter(m *member, r *openRoom, watch bool) {
	if m.room != r {
		d.leave(m)
	}
	m.room, m.Returning = r, m.inGame
	d.edit(r).Join(d.now, m.Player, watch)
	d.publish(m)
}

// reseat gives a member the seat that was held for another, who is then in no room.
func (d *directory) reseat(m, old *member) {
	d.leave(m)
	m.room, old.room, m.Returning = old.room, nil, m.inGame
	d.edit(m.room).Reseat(d.now, old.ID, m.Player)
	d.publish(m)
}

// update tells a member's room, if they have one, of new facts about them.
func (d *directory) update(m *member) {
	if m.room != nil {
		d.edit(m.room).Update(m.Player)
	}
}

func (d *directory) leave(m *member) {
	if r := m.room; r != nil {
		m.room = nil
		d.edit(r).Leave(d.now, m.ID)
	}
}

// newName returns a name that no room has had.
func (d *directory) newName(prefix string) string {
	d.lastNumber++
	if d.clustered() {
		prefix += strconv.Itoa(int(d.config.Host)) + "-"
	}
	return prefix + strconv.Itoa(d.lastNumber)
}

var numberedName = regexp.MustCompile(`^(?:` + onlinePrefix + `|` + duelPrefix + `)(\d{1,3})-\d{1,18}$`)

// numberedBy returns the host whose newName gave out a name, or 0.
func numberedBy(name string) record.HostID {
	if match := numberedName.FindStringSubmatch(name); match != nil {
		host, _ := strconv.ParseUint(match[1], 10, 8) // Too high a number is the last host's, which has no such room.
		return record.HostID(host)
	}
	return 0
}

func isNumbered(name string) bool {
	return strings.HasPrefix(name, onlinePrefix) || strings.HasPrefix(name, duelPrefix)
}

// unusedOverflow returns the name of the first overflow that is not open here, nor full on another host.
func (d *directory) unusedOverflow() string {
	for d.byName[overflowPrefix+strconv.Itoa(d.nextOverflow)] != nil {
		d.nextOverflow++
	}
	for number := d.nextOverflow; ; number++ {
		name := overflowPrefix + strconv.Itoa(number)
		h := d.peers.host(d.peers.hostOf(name))
		if d.byName[name] == nil && (h == nil || h.rooms[name].Summary.Players < proto.MaxSeats) {
			return name
		}
	}
}

// list describes the oldest public rooms to a client of that level, this host's first.
func (d *directory) list(most, level int) proto.Rooms {
	rooms := make(proto.Rooms, 0, min(most, d.public.Len()))
	for r := range d.public.All() {
		if len(rooms) == most {
			break
		}
		rooms = append(rooms, r.summary.Listing(r.name, level))
	}
	for _, h := range d.peers.hosts {
		for r := range h.public.All() {
			if len(rooms) == most {
				break
			}
			if d.byName[r.Name] == nil && cmp.Or(d.peers.hostOf(r.Name), h.id) == h.id {
				rooms = append(rooms, r.Summary.Listing(r.Name, level))
			}
		}
	}
	return rooms
}

// publicCount counts the public rooms of all hosts.
func (d *directory) publicCount() int {
	count := d.public.Len()
	for _, h := range d.peers.hosts {
		count += h.public.Len()
	}
	return count
}

// isCommon reports whether a room is the main one or an overflow of it.
func isCommon(name string) bool { return name == proto.MainRoom || overflowNumber(name) != 0 }

// overflowNumber returns 2 for main-2 and so on, and 0 for any other room.
func overflowNumber(name string) int {
	digits, isOverflow := strings.CutPrefix(name, overflowPrefix)
	if !isOverflow {
		return 0
	}
	number, err := strconv.Atoi(digits)
	if err != nil || number < firstOverflow {
		return 0
	}
	return number
}
