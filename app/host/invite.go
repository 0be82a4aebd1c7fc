package host

import (
	"cmp"
	"context"
	"fmt"
	"net"
	"net/netip"
	"slices"
	"strconv"
	"strings"

	"github.com/lolgrid/lolgrid/proto"
)

const defaultSSHPort = 22

// Invite holds the commands that reach a host. One whose port is off is empty.
type Invite struct {
	SSH    string // "ssh -t -p 2222 example.org", to which a command may be added
	Join   string // "lolgrid join example.org"
	Tunnel string // "lolgrid ssh -p 2222 example.org"
}

func newInvite(publicHost string, at Addresses) Invite {
	var invite Invite
	name := func(listener netip.AddrPort) string {
		if publicHost != "" {
			return strings.Trim(publicHost, "[]")
		}
		return likelyAddress(listener.Addr()).String()
	}
	if at.Lobby.IsValid() {
		invite.Join = "lolgrid join " + hostPort(name(at.Lobby), at.Lobby.Port(), proto.DefaultPort)
	}
	if at.SSH.IsValid() {
		host, port := name(at.SSH), at.SSH.Port()
		invite.SSH = "ssh -t " + host
		if port != defaultSSHPort {
			invite.SSH = fmt.Sprintf("ssh -t -p %d %s", port, host)
		}
		invite.Tunnel = "lolgrid " + strings.Replace(invite.SSH, " -t", "", 1)
	}
	return invite
}

// hostPort leaves out the default port.
func hostPort(host string, port, defaultPort uint16) string {
	return strings.TrimSuffix(net.JoinHostPort(host, strconv.Itoa(int(port))), ":"+strconv.Itoa(int(defaultPort)))
}

// likelyAddress is the address at which others are most likely to find a listener.
func likelyAddress(bound netip.Addr) netip.Addr {
	if !bound.IsUnspecified() {
		return bound
	}
	var own []netip.Addr
	interfaces, _ := net.InterfaceAddrs() // with none, loopback is all there is
	for _, address := range interfaces {
		if prefix, err := netip.ParsePrefix(address.String()); err == nil && prefix.Addr().IsGlobalUnicast() {
			own = append(own, prefix.Addr())
		}
	}
	if len(own) == 0 {
		return netip.AddrFrom4([4]byte{127, 0, 0, 1})
	}
	return preferIPv4(own)
}

// preferIPv4 picks one address: IPv4 if it can, which every player has.
func preferIPv4(addresses []netip.Addr) netip.Addr {
	return slices.MinFunc(addresses, func(a, b netip.Addr) int {
		return cmp.Compare(a.Unmap().BitLen(), b.Unmap().BitLen())
	}).Unmap()
}

// publicAddress finds the address to announce to TCP players: the protocol has no host names.
// It is not valid if there is none: /etc/hosts often maps a machine's own name to loopback.
func publicAddress(publicHost string) (netip.Addr, error) {
	if publicHost == "" {
		return netip.Addr{}, nil
	}
	found, err := net.DefaultResolver.LookupNetIP(context.Background(), "ip", strings.Trim(publicHost, "[]"))
	if err != nil {
		return netip.Addr{}, fmt.Errorf("the public host must be an address, or a name that has one, with no port: %w", err)
	}
	found = slices.DeleteFunc(found, func(a netip.Addr) bool { return a.IsLoopback() || a.Unmap().IsUnspecified() })
	if len(found) == 0 {
		return netip.Addr{}, nil
	}
	return preferIPv4(found), nil
}
