package room

import (
	"math/rand/v2"
	"net/netip"
	"slices"
	"testing"
	"time"

	"github.com/lolgrid/lolgrid/actors/lobby/record"
	"github.com/lolgrid/lolgrid/engine"
	"github.com/lolgrid/lolgrid/engine/replay"
	"github.com/lolgrid/lolgrid/proto"
)

// The scenarios are in package lobby, where clients can play them out. This checks
// what only the room can see.
func TestAnyHistoryKeepsTheInvariants(t *testing.T) {
	games, kinds := 0, [...]proto.RoomKind{proto.CustomRoom, proto.CustomRoom, proto.OnlineRoom, proto.RankedRoom}
	for seed := range uint64(200) {
		h := &history{Rand: rand.New(rand.NewPCG(seed, 0)), room: New(Config{Kind: kinds[seed%4], MaxWatchers: 2, KeepsRatings: true})}
		for range 300 {
			h.act()
			h.step()
			if rule := h.brokenRule(); rule != "" {
				t.Fatalf("seed %d breaks: %s", seed, rule)
			}
		}
		for range 2 {
			h.now += LongestGame
			h.step()
		}
		if h.started-h.ended > 1 || h.room.state.game.running() && h.room.state.game.startedAt < h.now-LongestGame {
			t.Fatalf("seed %d: a game never ends", seed)
		}
		games += h.ended
	}
	if games < 300 {
		t.Errorf("the histories hold only %d games, too few to prove much", games)
	}
}

type history struct {
	*rand.Rand
	room           *Room
	now            time.Duration
	lastID         PlayerID
	started, ended int
}

func (h *history) newPlayer() Player {
	h.lastID++
	p := Player{ID: h.lastID, Name: proto.Name("p").Numbered(int(h.lastID)), Kind: proto.Person, Level: min(h.IntN(8), 2), Connected: true}
	p.Account = record.AccountID(h.IntN(5))
	p.Endpoint = Endpoint{Address: netip.AddrPortFrom(netip.AddrFrom4([4]byte{10, 0, 0, byte(p.ID)}), 1), Hosted: h.IntN(8) > 0, Tunnel: h.IntN(2) == 0}
	switch {
	case p.Level == 0:
		p.Kind = proto.Classic2011
	case h.IntN(3) == 0:
		p.Kind, p.HostBot = proto.Bot, true
	}
	return p
}

func (h *history) act() {
	seats := h.room.Seats()
	dice := h.IntN(100)
	if dice < 8 || len(seats) == 0 {
		p := h.newPlayer()
		watch := !p.HostBot && h.IntN(5) == 0
		if h.room.Check(h.now, p, watch) == nil {
			h.room.Join(h.now, p, watch)
		}
		return
	}
	p := seats[h.IntN(len(seats))]
	switch id := p.ID; {
	case dice < 11:
		h.room.Leave(h.now, id)
	case !p.Connected:
		p.Connected = true
		h.room.Update(p)
	case dice < 12 && !p.HostBot:
		h.room.Hold(h.now, id)
	case dice < 13:
		_ = h.room.SetMode(engine.Modern2)
	case dice < 18:
		h.now += time.Duration(h.IntN(20)) * time.Second
	case dice < 30:
		requests := []proto.Message{
			proto.SetPresence{Presence: proto.Ready}, proto.SetPresence{Presence: proto.Away}, proto.SetHandicap{Percent: h.IntN(100)},
			proto.SetMatch{FirstTo: h.IntN(3), Teams: h.IntN(4)}, proto.SetTeam{Team: h.IntN(4)},
		}
		_ = h.room.Request(h.now, p, requests[h.IntN(len(requests))])
	default:
		messages := []proto.Message{
			proto.Start, proto.Ack, proto.Report{Won: h.IntN(2) == 0}, proto.Return{Port: 2}, proto.Pause{Paused: h.IntN(2) == 0},
			proto.Track{Chunk: replay.NewChunk(h.now%time.Minute, nil)},
		}
		h.room.Handle(h.now, id, messages[h.IntN(len(messages))])
	}
}

func (h *history) step() {
	for _, effect := range h.room.Step(h.now, 1) {
		switch e := effect.(type) {
		case Started:
			h.started++
		case Ended:
			h.ended++
		case OpenPorts:
			h.room.PortsOpened(h.now, e.Game, make([]uint16, len(e.Targets)), nil)
			h.step()
		}
	}
}

func (h *history) brokenRule() string {
	s, starter := &h.room.state, &h.room.starter
	for _, m := range s.members.seats {
		switch {
		case m.playing() && (!s.game.running() || !m.owesReturn || !slices.Contains(s.game.entries, m.entry)):
			return "a player is in the room's own game"
		case m.owesReturn && !m.playing() && m.due == proto.Never:
			return "nobody is waited for for ever"
		case (m.standing.Team > 0) != (s.settings.Teams > 0) || s.settings.Teams > 0 && !m.canBeRefereed():
			return "a room with teams is refereed, and everybody has a team"
		case m.Level < levelNeeded(s.settings.Mode):
			return "every player knows the rules"
		case slices.ContainsFunc(s.members.seats, func(other *member) bool { return other != m && other.sharesAccount(m.Player) }):
			return "an account has one seat"
		}
	}
	switch g := s.game; {
	case starter.orderedBy != nil && s.members.byID[starter.orderedBy.ID] == nil:
		return "a start is wanted by somebody in the room"
	case g.running() != (h.started > h.ended):
		return "a game starts once and ends once"
	case g.running() && count(g.entries, func(e *entry) bool { return e.playing }) != count(s.members.seats, (*member).playing):
		return "whoever plays has a seat"
	case h.room.Deadline() <= h.now:
		return "a step does what is due"
	case g != nil && g.stopped && g.won:
		return "a stopped game has no winner"
	}
	return ""
}
