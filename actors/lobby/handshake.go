package lobby

import (
	"net/netip"
	"strings"
	"time"

	"github.com/lolgrid/lolgrid/actors/lobby/record"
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
	members   *registry
	rooms     *directory
	searcher  *searcher
	moderator *moderator
	online    *onlineCounter
	comebacks *comebacks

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
		if m.Level == 0 {
			m.Kind, m.Level = proto.Person, 1
		}
		h.comebacks.delay(m)
		h.offer()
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

// offer answers each AskMore as soon as it is known whether its sender is coming back.
func (h *handshake) offer() {
	for _, m := range h.comebacks.settled() {
		var name proto.Name
		for _, p := range h.peers.byAccount[m.Account] {
			if p.Held {
				name = p.Name
			}
		}
		for _, old := range h.comebacks.heldFor(m.Account) {
			name = old.Name
		}
		if name != "" {
			h.send(m, proto.Nickname(name))
		}
		h.send(m, proto.Offer(proto.CurrentLevel))
	}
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
		h.rooms.update(m)
		return true
	}
	h.comebacks.delayed.Remove(m)
	if old := h.comebacks.reclaim(m, name); old != nil {
		h.welcomeBack(old, m)
		return true
	}
	// A nickname stays its owner's even if it could not be claimed today.
	owned := m.Account != 0 && h.members.ownerOf(name) == m.Account
	switch err := h.admissible(m, 1); {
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

// admissible says why a member cannot come in and take so many more places, if so.
func (h *handshake) admissible(m *member, places int) error {
	switch {
	case h.draining:
		return errClosing
	case m.Admin:
		return nil
	case h.moderator.banned(m):
		return errBanned
	}
	return h.members.checkCapacity(m.subscriber, places)
}

func (h *handshake) enter(m *member) {
	probe := m.Level > 0 && !m.Endpoint.Hosted && h.probes.check(m.subscriber, 1) == nil
	if probe {
		m.ProbeUntil = h.now + ProbeTimeout + sweepInterval
	}
	required := m.firstJoin.Intent != proto.Idle
	if back, found := h.comebacks.reclaimElsewhere(m); found {
		m.firstJoin = back
	}
	err := h.searcher.start(m, m.firstJoin, required)
	if err != nil && required {
		h.members.refuse(m, err.Error())
		return
	}
	h.welcome(m)
	if err != nil {
		h.tell(m, "%v", err)
	}
	if m.Account != 0 && m.IsPerson() && h.config.Records != nil {
		h.emit(LoadRating{m.Account})
	}
	if m.idle() {
		h.online.sendCount(m)
	}
	h.log(m.subscriber, Log{"player joined", m.Name, string(m.Kind)})
	if m.firstJoin.Intent == proto.Play && m.room != nil && overflowNumber(m.room.name) != 0 && !strings.EqualFold(m.firstJoin.Room, m.room.name) {
		h.tell(m, "The room %s is full, so you are in %s.", proto.MainRoom, m.room.name)
	}
	if probe {
		h.probes.add(m.subscriber, 1)
		h.probing[m.ID] = m.subscriber
		h.emit(Probe{m.ID, m.Endpoint.Address})
	}
}

func (h *handshake) welcomeBack(old, m *member) {
	err := h.admissible(m, 0)
	if err == nil && m.subscriber != old.subscriber {
		err = h.members.players.checkAddress(m.subscriber, 1)
	}
	if err != nil {
		h.members.refuse(m, err.Error())
		return
	}
	h.comebacks.resume(old, m)
	h.welcome(old)
	if old.Rating == (record.Rating{}) && h.clustered() { // The seat came from another host.
		h.emit(LoadRating{old.Account})
	}
	if old.room == nil && h.searcher.start(old, old.firstJoin, false) != nil {
		h.online.sendCount(old) // The room that they watched has closed.
	}
	h.log(old.subscriber, Log{Event: "player came back", Player: old.Name})
}

func (h *handshake) welcome(m *member) {
	m.phase = present
	h.publish(m)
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
	h.rooms.update(m)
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
