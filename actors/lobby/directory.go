package lobby

import (
	"math/rand/v2"
	"regexp"
	"strconv"
	"strings"

	"github.com/lolgrid/lolgrid/proto"
)

// A code has two periods and a name has none, so no single slip of the finger
// turns a private room's code into the name of a new public room.
const (
	codeShape   = "???.??.???"
	codeLetters = "23456789abcdefghjkmnpqrstuvwxyz" // none is like another; eight make 39.6 bits
)

const (
	overflowPrefix = proto.MainRoom + "-"
	firstOverflow  = 2
)

var roomName = regexp.MustCompile(`^[a-z0-9][a-z0-9_-]{0,15}$`)

func isCode(name string) bool { return strings.Contains(name, ".") }

// directory knows every open room, and finds one without searching them all.
type directory struct {
	byName   map[string]*room
	open     set[*room]
	public   set[*room]
	inviting set[*room] // public, with a person waiting and a seat for another
	spare    set[*room] // overflows of the main room with a free seat
	overflow int        // every overflow below this number is open
}

func newDirectory() directory {
	return directory{byName: map[string]*room{}, overflow: firstOverflow}
}

func (d *directory) find(name string) *room { return d.byName[name] }

func (d *directory) create(name string) *room {
	r := &room{name: name, rules: proto.Classic}
	d.byName[name] = r
	d.open.add(r)
	d.public.keep(r, !r.private())
	return r
}

// refile keeps a room findable after a change.
func (d *directory) refile(r *room) {
	d.inviting.keep(r, !r.private() && r.personWaits() && r.seats(proto.Person))
	d.spare.keep(r, overflowNumber(r.name) != 0 && r.free() > 0)
}

func (d *directory) remove(r *room) {
	delete(d.byName, r.name)
	for _, index := range []*set[*room]{&d.open, &d.public, &d.inviting, &d.spare} {
		index.remove(r)
	}
	if number := overflowNumber(r.name); number != 0 {
		d.overflow = min(d.overflow, number)
	}
}

// main names the main room or, if that has no seat for the kind, an overflow.
func (d *directory) main(kind proto.Kind) string {
	if r := d.find(proto.MainRoom); r == nil || r.seats(kind) {
		return proto.MainRoom
	}
	if r := d.spare.first(); r != nil {
		return r.name
	}
	for ; ; d.overflow++ {
		if name := overflowPrefix + strconv.Itoa(d.overflow); d.find(name) == nil {
			return name
		}
	}
}

// company is the room, other than own, where someone has waited longest; or nil.
func (d *directory) company(own *room) *room {
	for r := range d.inviting.all() {
		if r != own {
			return r
		}
	}
	return nil
}

func (d *directory) newCode(random *rand.Rand) string {
	for {
		code := strings.Map(func(r rune) rune {
			if r == '?' {
				return rune(codeLetters[random.IntN(len(codeLetters))])
			}
			return r
		}, codeShape)
		if d.find(code) == nil {
			return code
		}
	}
}

// list describes the oldest public rooms.
func (d *directory) list(most int) proto.Rooms {
	rooms := make(proto.Rooms, 0, min(most, d.public.len()))
	for r := range d.public.all() {
		if len(rooms) == most {
			break
		}
		rooms = append(rooms, proto.Listing{
			Name: r.name, Rules: r.rules, Playing: r.playing(), Players: len(r.players), Watchers: r.watchers.len(),
		})
	}
	return rooms
}

// overflowNumber is 2 for main-2 and so on, and 0 for any other room.
func overflowNumber(name string) int {
	if digits, ok := strings.CutPrefix(name, overflowPrefix); ok {
		if number, err := strconv.Atoi(digits); err == nil && number >= firstOverflow {
			return number
		}
	}
	return 0
}
