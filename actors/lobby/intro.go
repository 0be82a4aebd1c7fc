package lobby

import (
	"net/netip"
	"strings"
	"time"

	"github.com/lolgrid/lolgrid/actors/lobby/record"
	"github.com/lolgrid/lolgrid/proto"
)

// ProbeTimeout is how long the host tries a player's port.
const ProbeTimeout = 2 * time.Second

func (l *Lobby) introduce(m *member, intro proto.Intro) {
	if m.hired() {
		l.welcome(m, intro.Port)
		l.reseat(m.room)
		return
	}
	if why := l.admissible(m); why != "" {
		l.refuse(m, string(why))
		return
	}
	if l.taken(intro.Name, m.Account) {
		l.fx.Send(m.link, proto.NameTaken)
		return
	}
	l.christen(m, intro.Name)
	if why := l.visit(m, m.wish); why != "" {
		l.refuse(m, string(why))
		return
	}
	l.welcome(m, intro.Port)
	if m.room != nil && overflowNumber(m.room.name) != 0 && !strings.EqualFold(m.wish.Room, m.room.name) && m.wish.Intent == proto.Play {
		l.tell(m, "The room %s is full, so you are in %s.", proto.MainRoom, m.room.name)
	}
	if m.extended() && !m.hosted {
		m.probedUntil = l.now + ProbeTimeout + sweepEvery
		l.order(Probe{m.link, m.door})
	}
}

func (l *Lobby) admissible(m *member) refusal {
	records := l.config.Records
	switch {
	case l.draining:
		return closing
	case m.Admin:
		return ""
	case records != nil && records.Banned(m.Account, m.Address):
		return banned
	}
	return l.roomFor(1)
}

// roomFor refuses more players than the lobby may hold.
func (l *Lobby) roomFor(newcomers int) refusal {
	if most := l.config.Limits.Players; len(l.names)+newcomers > most {
		return refusef("This host is full: it takes %d players. Try again later.", most)
	}
	return ""
}

// taken reports whether the name is in use, reserved, or another account's.
func (l *Lobby) taken(name proto.Name, account record.AccountID) bool {
	if key := name.Key(); l.names[key] != nil || key == proto.HostName.Key() {
		return true
	}
	if l.config.Records == nil {
		return false
	}
	owner := l.config.Records.Owner(name)
	return owner != 0 && owner != account
}

func (l *Lobby) welcome(m *member, port uint16) {
	m.stage, m.due = present, proto.Never
	m.listenOn(port)
	l.fx.Send(m.link, proto.Welcome{Name: m.name})
	l.order(Note{"player joined", m.name, string(m.kind)})
}

func (l *Lobby) probed(news Probed) {
	m := l.links[news.Link]
	if m == nil {
		return
	}
	m.probedUntil = 0
	if m.room != nil {
		l.unsettled.add(m.room)
	}
	if news.Open {
		return
	}
	advice := "Open it in your firewall and router, and pin it with --port."
	if port := l.config.SSHPort; port != 0 {
		advice = "Play through ssh instead: lolgrid join ssh://" + netip.AddrPortFrom(l.hostFor(m), port).String()
	}
	l.tell(m, "Your port %d seems blocked, so other players cannot reach you. %s", m.door.Port(), advice)
}
