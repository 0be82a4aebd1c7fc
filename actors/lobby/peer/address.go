package peer

import (
	"net/netip"

	"github.com/lolgrid/lolgrid/actors/lobby/record"
)

// Block returns a host's part of 240.0.0.0/4, where hosted players have their addresses.
func Block(host record.HostID) netip.Prefix {
	return netip.PrefixFrom(netip.AddrFrom4([4]byte{0xf0 | byte(host>>4), byte(host << 4)}), 12)
}

// HomeOf returns the host whose Block has a hosted player's address.
func HomeOf(address netip.Addr) record.HostID {
	bytes := address.As16()
	return record.HostID(bytes[12]<<4 | bytes[13]>>4)
}
