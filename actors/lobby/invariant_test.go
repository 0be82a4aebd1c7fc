package lobby

import (
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/lolgrid/lolgrid/actors/lobby/record"
	"github.com/lolgrid/lolgrid/actors/lobby/room"
	"github.com/lolgrid/lolgrid/engine"
	"github.com/lolgrid/lolgrid/proto"
)

var codePattern = regexp.MustCompile(`\b[2-9a-z]{3}\.[2-9a-z]{2,4}\.[2-9a-z]{3}\b`)

func (w *world) must(holds bool, rule string) {
	if !holds {
		w.Fatalf("broken: %s", rule)
	}
}

func (c *client) knows(rules proto.Rules) bool {
	return c.level >= 2 || rules == proto.Classic || rules == proto.Modern
}

func (c *client) checkMessage(message proto.Message) {
	w, level := c.w, 1
	switch m := message.(type) {
	case proto.Chat:
		level = 0
		w.must(m.Fits() && proto.Clean(m.Text) == m.Text, "chat is clean and fits a line")
		w.must(m.From == proto.HostName || !strings.HasPrefix(m.Text, "/"), "a command is never relayed")
	case proto.Welcome, proto.Roster, proto.Seed, proto.Neighbours:
		level = 0
	case proto.Phrase:
		level = map[proto.Phrase]int{proto.GiveUp: 1, proto.Stop: 2, proto.AreYouThere: 2}[m]
	case proto.Pause, proto.Online, proto.Queue, proto.Invitation:
		level = 2
	case proto.Rooms:
		for _, listing := range m {
			w.must(!isCode(listing.Name), "private rooms are never listed")
			w.must(c.knows(listing.Rules), "a client is sent only rules that it knows")
		}
	case proto.Room:
		names := map[proto.Name]bool{}
		for _, seat := range m.Seats {
			names[seat.Name] = true
			w.must(!m.Stopped || seat.Place == 0, "a stopped game has no places")
		}
		w.must(len(names) == len(m.Seats), "a name has one seat")
		w.must(c.knows(m.Rules), "a client is sent only rules that it knows")
		if m.Unrated != "" || m.Stopped {
			level = 2
		}
	}
	w.must(c.level >= level, "a client gets nothing above its level")
	if !w.unchecked && message != proto.Pong {
		back := read(message.Append(nil), proto.FromLobby)
		w.must(len(back) == 1, "what is sent reads back as one message")
		_, unknown := back[0].(proto.Unknown)
		w.must(!unknown, "what is sent makes sense to a client")
	}
}

func (w *world) checkEffect(effect Effect) {
	switch e := effect.(type) {
	case OpenPorts:
		w.rings[e.Game] = true
	case Route:
		w.rings[e.Game] = true
	case RouteToHost:
		w.rings[e.Game] = true
	case CutLinks:
		w.must(w.rings[e.Game], "links are cut only in a ring that exists")
	case Release:
		w.must(w.rings[e.Game], "only what is held is released")
		delete(w.rings, e.Game)
	case RunBot:
		w.running[e.Bot] = true
	case StopBot:
		w.must(w.running[e.Bot], "only a running bot is stopped")
		delete(w.running, e.Bot)
	case SaveGame:
		winners, accounts := 0, map[record.AccountID]bool{}
		for _, p := range e.Game.Placings {
			w.must(p.Place > 0, "everyone has a place")
			w.must(p.Account == 0 || !accounts[p.Account], "an account has one seat")
			accounts[p.Account] = true
			if p.Place == 1 {
				winners++
			}
		}
		w.must(winners <= 1 || e.Game.Replay.Team != 0, "at most one winner")
	case Log:
		w.must(!codePattern.MatchString(e.Detail), "the log holds no code")
	}
}

func (w *world) checkState() {
	w.must(w.rooms.changed.Len() == 0, "every room has had its step")
	for key, holders := range w.members.byKey {
		for _, m := range holders {
			w.must(m.Key == key && w.members.all.Has(m) && (m.phase == present || m.phase == held), "a name belongs to a member")
		}
	}
	inRoom := map[*openRoom]int{}
	for m := range w.members.all.All() {
		if r := m.room; r != nil {
			inRoom[r]++
			seated := slices.ContainsFunc(r.Seats(), func(p room.Player) bool { return p.ID == m.ID })
			w.must(w.rooms.byName[r.name] == r && seated != r.Watching(m.ID), "a member is in their room once")
		}
	}
	games := 0
	for r := range w.rooms.all.All() {
		w.checkRoom(r, inRoom[r])
		if r.summary.Playing {
			games++
		}
	}
	w.must(w.runner.running == games, "the census counts the running games")
	w.must(w.members.bots.sum == len(w.running), "every bot is charged to somebody")
	for _, q := range w.quotas() {
		for owner, held := range q.held {
			w.must(held > 0 && (!owner.IsValid() || held <= q.perAddress), "an address stays within its "+q.what)
		}
	}
}

func (w *world) quotas() []*quota {
	return []*quota{w.members.players, w.members.bots, w.rooms.opened, w.runner.ringPorts, w.handshake.probes}
}

func (w *world) checkRoom(r *openRoom, members int) {
	s, seats := r.Summary(), r.Seats()
	w.must(members > 0 && members == s.Players+s.Watchers, "a room is not empty, and holds only its members")
	w.must(s.Players <= proto.MaxSeats, "a room is not overfull")
	w.must(w.rooms.inviting.Has(r) == r.invites(), "the directory is up to date")
	for i, p := range seats {
		w.must(i == 0 || seats[i-1].IsPerson() || !p.IsPerson(), "people sit before bots")
		w.must(p.Level > 0 || s.Mode == engine.Classic, "a 2011 client has classic rules")
	}
}

// empty has everyone leave, and checks that nothing is left behind.
func (w *world) empty() {
	for _, c := range w.clients {
		if !c.closed {
			c.hangUp()
		}
	}
	w.pass(room.HoldTime + 2*time.Second) // for dropped players, and bots that never came
	w.answer(false)
	d, members := w.rooms, w.members
	left := []int{
		members.all.Len(), len(members.byID), len(members.byLink), len(members.byKey), len(members.botKeys), len(members.byAccount),
		len(d.byName), d.all.Len(), d.public.Len(), d.inviting.Len(), d.spare.Len(), d.deadlines.Len(),
		len(w.runner.rings), len(w.handshake.probing), len(w.rings), len(w.running),
	}
	for _, q := range w.quotas() {
		left = append(left, q.sum, len(q.held))
	}
	for _, count := range left {
		w.must(count == 0, "everything is released when all have left")
	}
	w.must(w.Deadline() == proto.Never, "an empty lobby has no deadline")
}
