package lobby

import (
	"net/netip"
	"slices"

	"github.com/lolgrid/lolgrid/proto"
)

// local reports whether a member came by TCP from the lobby's own machine.
func (m *member) local() bool {
	from := m.door.Addr()
	return !m.hosted && (from.IsLoopback() || from == m.via)
}

func (m *member) remote() bool { return !m.hosted && !m.local() }

// hostFor is the address at which a TCP player reaches the lobby's machine.
func (l *Lobby) hostFor(m *member) netip.Addr {
	from := m.door.Addr()
	if public := l.config.PublicHost; public.IsValid() && m.remote() && from.IsGlobalUnicast() && !from.IsPrivate() {
		return public
	}
	return m.via
}

// hostIn is the address of the lobby's machine for one viewer of a ring. I LOST
// passes addresses between players, so a viewer who can use any address of that
// machine takes the one that another player must use.
func (l *Lobby) hostIn(ring []*member, viewer *member) netip.Addr {
	if viewer.remote() {
		return l.hostFor(viewer)
	}
	if at := slices.IndexFunc(ring, (*member).remote); at >= 0 {
		if viewer.hosted {
			return l.hostFor(ring[at])
		}
		return ring[at].via // a machine behind NAT may not reach its own public address
	}
	if at := slices.IndexFunc(ring, (*member).local); at >= 0 {
		return ring[at].via
	}
	return viewer.via
}

// roster lists a room's players between games, when nobody has a gate.
func (l *Lobby) roster(r *room, viewer *member) proto.Roster {
	arrived := slices.DeleteFunc(slices.Clone(r.players), func(m *member) bool { return m.stage != present })
	return l.rosterFor(viewer, arrived, nil)
}

// rosterFor lists a ring at the addresses that work for one viewer.
func (l *Lobby) rosterFor(viewer *member, ring []*member, gates []uint16) proto.Roster {
	host := l.hostIn(ring, viewer)
	seenFromAfar := viewer.remote() || slices.ContainsFunc(ring, (*member).remote)
	roster := make(proto.Roster, len(ring))
	for i, m := range ring {
		address := m.door
		switch {
		case m.hosted && len(gates) > 0:
			address, gates = netip.AddrPortFrom(host, gates[0]), gates[1:]
		case m.local() && seenFromAfar:
			address = netip.AddrPortFrom(host, m.door.Port())
		}
		roster[i] = proto.Player{Name: m.name, Address: address}
	}
	return roster
}

// gatesFor lists a ring's doors in memory, and where its TCP players call from.
func (l *Lobby) gatesFor(game GameID, ring []*member) OpenGates {
	gates := OpenGates{Game: game}
	for _, m := range ring {
		switch {
		case m.hosted:
			gates.Doors = append(gates.Doors, m.door)
		case m.local():
			// A call to one's own machine comes from the address that was dialled.
			gates.Callers = append(gates.Callers, m.door.Addr(), l.hostIn(ring, m))
		default:
			gates.Callers = append(gates.Callers, m.door.Addr())
		}
	}
	return gates
}

// route maps the addresses that a hosted player was given to its ring's real doors.
func route(game GameID, berth *member, ring []*member, roster proto.Roster) Route {
	doors := make(map[netip.AddrPort]netip.AddrPort, len(ring))
	for i, m := range ring {
		doors[roster[i].Address] = m.door
	}
	return Route{game, berth.door.Addr(), doors}
}
