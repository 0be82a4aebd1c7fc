package room

import (
	"net/netip"
	"slices"

	"github.com/lolgrid/lolgrid/proto"
)

// Endpoint is where a player is on the network.
type Endpoint struct {
	Address netip.AddrPort // where the player listens for their larboard
	Via     netip.Addr     // the lobby's address, as the player dialled it
	Hosted  bool           // Address is in the host's memory
	Tunnel  bool           // hosted, but the game runs on the player's own machine or on another host
}

// local reports whether the player came by TCP from the lobby's own machine.
func (e Endpoint) local() bool {
	from := e.Address.Addr()
	return !e.Hosted && (from.IsLoopback() || from == e.Via)
}

func (e Endpoint) remote() bool { return !e.Hosted && !e.local() }

// HostAddress returns the address at which a TCP player reaches the lobby's machine.
// The public one is used only if both it and the player are on a network.
func (e Endpoint) HostAddress(public netip.Addr) netip.Addr {
	from := e.Address.Addr()
	if public.IsGlobalUnicast() && e.remote() && from.IsGlobalUnicast() && !from.IsPrivate() {
		return public
	}
	return e.Via
}

// hiddenAddress fills the address column of a list for somebody who may not see it.
var hiddenAddress = netip.AddrPortFrom(netip.IPv4Unspecified(), proto.DefaultPort)

// addressBook works out which address of each player works for each other player.
type addressBook struct {
	public  netip.Addr
	players []*member
}

// host returns the address of the lobby's machine for one viewer. I LOST passes
// addresses between players, so a viewer who could use any address of that machine
// gets the one that another player must use.
func (b addressBook) host(viewer Endpoint) netip.Addr {
	if viewer.remote() {
		return viewer.HostAddress(b.public)
	}
	if remote, ok := b.first(Endpoint.remote); ok {
		if viewer.Hosted {
			return remote.HostAddress(b.public)
		}
		return remote.Via // A machine behind NAT may not reach its own public address.
	}
	if local, ok := b.first(Endpoint.local); ok {
		return local.Via
	}
	return viewer.Via
}

func (b addressBook) first(matches func(Endpoint) bool) (Endpoint, bool) {
	at := slices.IndexFunc(b.players, func(m *member) bool { return matches(m.Endpoint) })
	if at < 0 {
		return Endpoint{}, false
	}
	return b.players[at].Endpoint, true
}

// roster lists the players for a viewer. The ports, if any, are those that were
// opened for the hosted players, in order.
func (b addressBook) roster(viewer *member, ports []uint16) proto.Roster {
	host := b.host(viewer.Endpoint)
	_, anyRemote := b.first(Endpoint.remote)
	roster := make(proto.Roster, len(b.players))
	for i, m := range b.players {
		address := m.Endpoint.Address
		switch {
		case viewer.watching:
			address = hiddenAddress
		case m.Endpoint.Hosted && len(ports) > 0:
			address, ports = netip.AddrPortFrom(host, ports[0]), ports[1:]
		case m.Endpoint.local() && anyRemote:
			address = netip.AddrPortFrom(host, address.Port())
		}
		roster[i] = proto.Player{Name: m.Name, Address: address}
	}
	return roster
}

// split returns the hosted players' addresses, and those that TCP players call from.
func (b addressBook) split() (hosted []netip.AddrPort, callers []netip.Addr) {
	for _, m := range b.players {
		switch e := m.Endpoint; {
		case e.Hosted:
			hosted = append(hosted, e.Address)
		case e.local():
			// A call to one's own machine comes from the address that was dialled.
			callers = append(callers, e.Address.Addr(), b.host(e))
		default:
			callers = append(callers, e.Address.Addr())
		}
	}
	return hosted, callers
}

// targets maps the addresses in a roster to the real ones.
func (b addressBook) targets(roster proto.Roster) map[netip.AddrPort]netip.AddrPort {
	targets := make(map[netip.AddrPort]netip.AddrPort, len(roster))
	for i, m := range b.players {
		targets[roster[i].Address] = m.Endpoint.Address
	}
	return targets
}
