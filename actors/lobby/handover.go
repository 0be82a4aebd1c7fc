package lobby

import (
	"cmp"
	"encoding/json"
	"slices"
	"time"

	"github.com/lolgrid/lolgrid/actors/lobby/peer"
	"github.com/lolgrid/lolgrid/actors/lobby/record"
	"github.com/lolgrid/lolgrid/actors/lobby/room"
	"github.com/lolgrid/lolgrid/proto"
)

// resultsTime lets a game's results reach its players before they have to move.
const resultsTime = time.Second

// savedRoom is a room on its way to another host. Adjacent releases share it.
type savedRoom struct {
	Kind     proto.RoomKind
	Duelists [2]record.AccountID
	Settings room.Settings
	Seats    []savedSeat
	Kicks    []room.SavedKick
}

type savedSeat struct {
	Name     proto.Name
	Kind     proto.Kind
	Level    int
	Account  record.AccountID
	Hosted   bool
	BotLevel int // of a host's bot
}

// handover moves rooms and players off a host that is draining or has lost its lease,
// and takes in the rooms that other hosts give up.
type handover struct {
	*env
	members  *registry
	rooms    *directory
	runner   *runner
	searcher *searcher
	lease    *leaseholder
	bots     *botPool

	graceOver bool // running games are given up too
	done      bool // the host is draining, and has no room, no claim under way and no player in a room
}

func (h *handover) sweep() {
	for r := range h.rooms.all.All() {
		switch {
		case r.moving:
		case r.needsClaim && !h.draining && !h.lapsed:
			h.lease.find(r.name, true)
		case !h.draining || !h.readyToMove(&r.leaveAt, r.summary.Playing):
		case r.needsClaim:
			h.closeAndRelocate(r)
		default:
			h.save(r)
		}
	}
	h.done = h.draining && h.rooms.all.Len() == 0 && len(h.lease.asked) == 0
	if !h.draining {
		return
	}
	for m := range h.members.all.All() {
		// Plain ssh stays if it is in no room: it cannot dial again, and may be in a solo game.
		if (m.seatHost != 0 || m.idle() && m.Endpoint.Tunnel) && h.readyToMove(&m.leaveAt, m.inGame) {
			h.sendAway(m)
		}
		h.done = h.done && m.seatHost == 0
	}
}

// readyToMove reports whether a room or a member has been out of games for resultsTime.
func (h *handover) readyToMove(leaveAt *time.Duration, playing bool) bool {
	if playing || *leaveAt == 0 {
		*leaveAt = h.now + resultsTime
	}
	return h.graceOver || h.now > *leaveAt
}

func (h *handover) save(r *openRoom) {
	saved := savedRoom{Kind: r.kind, Duelists: r.duelists, Settings: r.Export(), Kicks: r.ExportKicks(h.now)}
	for _, p := range r.Seats() {
		if p.IsPerson() || p.HostBot {
			saved.Seats = append(saved.Seats, savedSeat{p.Name, p.Kind, p.Level, p.Account, p.Endpoint.Hosted, p.BotLevel})
		}
	}
	text, _ := json.Marshal(saved) // It has only plain values.
	claim := cmp.Or(h.rooms.claims[r.name], record.RoomClaim{Lease: h.lease.lease, Room: r.name})
	delete(h.rooms.claims, r.name)
	r.moving = true
	h.rooms.edit(r)
	h.emit(ReleaseRoom{claim, text})
}

// roomReleased follows save. The host with the fewest people is asked to take the room, so
// that those who come back find their seats.
func (h *handover) roomReleased(result RoomReleased) {
	name := result.Request.Claim.Room
	if hosts := slices.Collect(h.peers.open()); len(hosts) > 0 && result.Err == nil {
		emptiest := slices.MinFunc(hosts, func(a, b *peerHost) int { return a.Online.People - b.Online.People })
		h.toHost(emptiest.id, peer.Adopt{Room: name})
	}
	if r := h.rooms.byName[name]; r != nil && r.moving {
		h.closeAndRelocate(r)
	}
}

// closeAndRelocate closes a room that goes on elsewhere, and sends its members after it.
func (h *handover) closeAndRelocate(r *openRoom) {
	players := slices.DeleteFunc(r.Seats(), func(p room.Player) bool { return p.Connected })
	h.runner.discard(r)
	for _, p := range slices.AppendSeq(players, r.Audience()) {
		m := h.members.byID[p.ID]
		if m == nil || m.room != r {
			continue
		}
		seat := m.seat()
		if m.playing() {
			h.voidGame(m)
		}
		m.room = nil
		switch {
		case m.HostBot || m.phase != present:
			h.members.disconnect(m)
		case h.draining && !m.isProxy():
			h.sendAway(m)
		default:
			h.searcher.relocate(m, seat)
		}
	}
}

// sendAway disconnects a member of a draining host. It sends no Refusal, because that would
// keep lolgrid from dialling again.
func (h *handover) sendAway(m *member) {
	if !m.Endpoint.Tunnel {
		h.tell(m, "%v Connect again to get your seat back.", errClosing)
	}
	m.departure = peer.HomeLost
	h.members.disconnect(m)
}

// roomFound opens a room that this host has taken over, or gives up one that another has.
func (h *handover) roomFound(result RoomFound) {
	name := result.Request.Claim.Room
	var saved savedRoom
	switch r := h.rooms.byName[name]; {
	case r != nil && r.needsClaim && !r.summary.Playing:
		h.emit(Log{Event: "room taken over by another host", Detail: describeRoom(name)})
		h.closeAndRelocate(r)
	case r == nil && json.Unmarshal(result.Owner.Saved, &saved) == nil:
		h.emit(Log{Event: "room adopted", Detail: describeRoom(name)})
		h.adopt(name, saved)
	}
}

// adopt holds every person's seat, in the same order.
func (h *handover) adopt(name string, saved savedRoom) {
	r := h.rooms.open(room.Config{Name: name, Kind: saved.Kind, Settings: saved.Settings}, nil)
	r.duelists = saved.Duelists
	r.ImportKicks(h.now, saved.Kicks)
	var last *member // the latest person, in whose name the bots are added
	for _, seat := range saved.Seats {
		switch {
		case seat.BotLevel == 0:
			last = h.members.add()
			last.Kind, last.Level, last.Account, last.Endpoint.Hosted = seat.Kind, seat.Level, seat.Account, seat.Hosted
			last.phase, last.due = held, h.now+room.HoldTime
			h.members.setName(last, seat.Name)
			h.rooms.enter(last, r, false)
			r.Excuse(h.now, last.ID)
		case last != nil:
			_ = h.bots.add(last, proto.AddBots{Level: seat.BotLevel, Count: 1}) // A host that is full of bots leaves them out.
		}
	}
}
