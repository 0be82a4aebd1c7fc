package lobby

import (
	"net/netip"
	"strings"
	"time"

	"github.com/lolgrid/lolgrid/actors/lobby/room"
	"github.com/lolgrid/lolgrid/proto"
)

// ProbeTimeout is how long the host tries a player's port.
const ProbeTimeout = 2 * time.Second

// How many probes may be under way. A player beyond that joins with an untested port.
const addressProbes, totalProbes = 16, 256

const errClosing room.Denial = "This host is shutting down."

// handshake takes a client from its first line to its first room.
type handshake struct {
	*env
	members    *registry
	rooms      *directory
	matchmaker *matchmaker
	moderator  *moderator
	online     *onlineCounter

	probes  *quota
	probing map[room.PlayerID]netip.Prefix // a probe may outlast its player
}

func (h *handshake) hear(m *member, message proto.Message) {
	if !h.understand(m, message) {
		h.send(m, proto.NotIntroduced)
	}
}

func (h *handshake) understand(m *member, message proto.Message) bool {
	if intro, ok := message.(proto.Intro); ok {
		return h.introduce(m, intro)
	}
	if message == proto.AskMore {
		h.offer(m)
		return true
	}
	if m.Level == 0 {
		return false
	}
	switch said := message.(type) {
	case proto.ClientLevel:
		m.Level = min(max(int(said), 1), int(proto.CurrentLevel))
	case proto.Join:
		m.firstJoin = said
	default:
		if message != proto.IAmBot {
			return false
		}
		m.Kind = proto.Bot
	}
	return true
}

func (h *handshake) offer(m *member) {
	if m.Level == 0 {
		m.Kind, m.Level = proto.Person, 1
	}
	if m.nickname != "" {
		h.send(m, proto.Nickname(m.nickname))
	}
	h.send(m, proto.CurrentLevel)
}

// introduce reports false for a name that is not acceptable at all.
func (h *handshake) introduce(m *member, intro proto.Intro) bool {
	name := intro.Name
	if name.Check() != nil {
		return false
	}
	m.listenOn(intro.Port)
	m.Connected = true
	if m.HostBot {
		h.welcome(m)
		h.rooms.edit(m.room).Update(m.Player)
		return true
	}
	// A nickname stays its owner's even if it could not be claimed today.
	owned := m.Account != 0 && h.members.ownerOf(name) == m.Account
	switch err := h.admissible(m); {
	case err != nil:
		h.members.refuse(m, err.Error())
	case h.members.taken(name, m.Account):
		h.send(m, proto.NameTaken)
	case m.IsPerson() && !owned && name.CheckPerson() != nil:
		return false
	case h.members.botKeys[name.Key()] > 0:
		h.send(m, proto.NameTaken)
	default:
		h.members.setName(m, name)
		h.enter(m)
	}
	return true
}

func (h *handshake) admissible(m *member) error {
	switch {
	case h.draining:
		return errClosing
	case m.Admin:
		return nil
	case h.moderator.banned(m):
		return errBanned
	}
	return h.members.checkCapacity(m.owner, 1)
}

func (h *handshake) enter(m *member) {
	probe := m.Level > 0 && !m.Endpoint.Hosted && h.probes.check(m.owner, 1) == nil
	if probe {
		m.ProbeUntil = h.now + ProbeTimeout + sweepInterval
	}
	if err := h.matchmaker.join(m, m.firstJoin); err != nil {
		h.members.refuse(m, err.Error())
		return
	}
	h.welcome(m)
	if m.idle() {
		h.online.greet(m)
	}
	h.log(m.owner, Log{"player joined", m.Name, string(m.Kind)})
	if m.firstJoin.Intent == proto.Play && overflowNumber(m.room.name) != 0 && !strings.EqualFold(m.firstJoin.Room, m.room.name) {
		h.tell(m, "The room %s is full, so you are in %s.", proto.MainRoom, m.room.name)
	}
	if probe {
		h.probes.add(m.owner, 1)
		h.probing[m.ID] = m.owner
		h.emit(Probe{m.ID, m.Endpoint.Address})
	}
}

func (h *handshake) welcome(m *member) {
	m.phase = present
	h.send(m, proto.Welcome{Name: m.Name})
}

func (h *handshake) probed(result Probed) {
	h.probes.add(h.probing[result.Player], -1)
	delete(h.probing, result.Player)
	m := h.members.byID[result.Player]
	if m == nil {
		return
	}
	m.ProbeUntil = 0
	if m.room != nil {
		h.rooms.edit(m.room).Update(m.Player)
	}
	if result.Open {
		return
	}
	advice := "Open it in your firewall and router, and pin it with --port."
	if port := h.config.SSHPort; port != 0 {
		host := m.Endpoint.HostAddress(h.config.PublicHost)
		advice = "Play through ssh instead: lolgrid join ssh://" + netip.AddrPortFrom(host, port).String()
	}
	h.tell(m, "Your port %d seems blocked, so other players cannot reach you. %s", m.Endpoint.Address.Port(), advice)
}
