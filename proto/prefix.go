package proto

import "net/netip"

// SubscriberPrefix returns the addresses that one subscriber has: an IPv4 address or
// an IPv6 /64. Loopback has none, since it is the host's owner or a proxy.
func SubscriberPrefix(address netip.Addr) netip.Prefix {
	address = address.Unmap()
	if !address.IsValid() || address.IsLoopback() {
		return netip.Prefix{}
	}
	return netip.PrefixFrom(address, min(address.BitLen(), 64)).Masked()
}
