package lobby

import (
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/lolgrid/lolgrid/actors/lobby/record"
	"github.com/lolgrid/lolgrid/proto"
)

var codePattern = regexp.MustCompile(`\b[2-9a-z]{3}\.[2-9a-z]{2}\.[2-9a-z]{3}\b`)

func (w *world) must(holds bool, rule string) {
	if !holds {
		w.Fatalf("broken: %s", rule)
	}
}

func (c *client) checkMessage(message proto.Message) {
	w := c.w
	switch m := message.(type) {
	case proto.Chat:
		w.must(m.Fits() && proto.Clean(m.Text) == m.Text, "chat is clean and fits a line")
		w.must(m.From == proto.HostName || !strings.HasPrefix(m.Text, "/"), "a command is never relayed")
	case proto.Welcome, proto.Roster, proto.Seed, proto.Neighbours:
	case proto.Phrase:
		w.must(c.more || m != proto.GiveUp, "a 2011 client gets no extension")
	case proto.Rooms:
		w.must(c.more && !slices.ContainsFunc(m, func(l proto.Listing) bool { return isCode(l.Name) }), "private rooms are never listed")
	case proto.Room:
		names := map[string]bool{}
		for _, seat := range m.Seats {
			names[seat.Name.Key()] = true
		}
		w.must(c.more && len(names) == len(m.Seats), "a name has one seat")
	default:
		w.must(c.more, "a 2011 client gets no extension")
	}
	if !w.sloppy && message != proto.Pong {
		back := read(message.Append(nil), proto.FromLobby)
		w.must(len(back) == 1, "what is sent reads back as one message")
		_, unknown := back[0].(proto.Unknown)
		w.must(!unknown, "what is sent makes sense to a client")
	}
}

func (w *world) checkOrder(order Order) {
	switch o := order.(type) {
	case OpenGates:
		w.lent[o.Game] = true
	case Route:
		w.lent[o.Game] = true
	case Release:
		w.must(w.lent[o.Game], "only what was lent is released")
		delete(w.lent, o.Game)
	case RunBot:
		w.running[o.Bot] = true
	case StopBot:
		w.must(w.running[o.Bot], "only a running bot is stopped")
		delete(w.running, o.Bot)
	case Save:
		w.must(count(o.Placings, func(p record.Placing) bool { return p.Place == 1 }) <= 1, "at most one winner")
		w.must(!slices.ContainsFunc(o.Placings, func(p record.Placing) bool { return p.Place == 0 }), "everyone has a place")
	case Note:
		w.must(!codePattern.MatchString(o.Detail), "the log holds no code")
	}
}

func (w *world) checkState() {
	w.must(w.unsettled.len() == 0, "every room is settled")
	for key, m := range w.names {
		w.must(m.key == key && w.members.has(m) && m.stage != parting, "a name belongs to a member")
	}
	for m := range w.members.all() {
		if r := m.room; r != nil {
			w.must(w.rooms.find(r.name) == r && slices.Contains(r.players, m) != r.watchers.has(m), "a member is in its room once")
		}
		w.must(m.entry == nil || m.entry.player == m && m.room.playing() && m.away, "a member is in its room's game")
		w.must(!m.away || m.due != proto.Never, "nobody is waited for for ever")
	}
	games := 0
	for r := range w.rooms.open.all() {
		w.checkRoom(r)
		if r.playing() {
			games++
		}
	}
	w.must(w.census.Games == games, "the census counts the running games")
}

func (w *world) checkRoom(r *room) {
	w.must(len(r.players)+r.watchers.len() > 0 && r.free() >= 0, "a room is neither empty nor overfull")
	w.must(r.starter == nil || r.starter.room == r, "a start is wanted by someone in the room")
	w.must(w.rooms.inviting.has(r) == (!r.private() && r.personWaits() && r.seats(proto.Person)), "the directory is up to date")
	for i, m := range r.players {
		w.must(m.room == r && w.names[m.key] == m, "a player knows its room")
		w.must(m.person() == (i < r.people()), "people sit before bots")
		w.must(m.extended() || r.rules == proto.Classic, "a 2011 client has classic rules")
	}
}

// empty has everyone leave, and checks that nothing is left behind.
func (w *world) empty() {
	for _, c := range w.clients {
		if !c.closed {
			c.hangUp()
		}
	}
	w.pass(DefaultLimits.Intro + time.Second) // for bots that never came
	d := &w.rooms
	for _, left := range []int{
		w.members.len(), len(w.links), len(w.names), len(w.hired), len(w.opening), w.showing.len(),
		len(d.byName), d.open.len(), d.public.len(), d.inviting.len(), d.spare.len(), len(w.lent), len(w.running),
	} {
		w.must(left == 0, "everything is released when all have left")
	}
	w.must(w.Deadline() == proto.Never, "an empty lobby has no deadline")
}
