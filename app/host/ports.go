package host

import (
	"fmt"
	"net"
	"net/netip"

	"github.com/lolgrid/lolgrid/actors/network"
	"github.com/lolgrid/lolgrid/proto"
)

// listenFunc opens a TCP port, or in tests a port in memory.
type listenFunc func(address string) (net.Listener, error)

// listeners are a host's ports. One that is off is nil.
type listeners struct{ lobby, ssh, metrics, cluster net.Listener }

// openListeners opens all the ports of a Config, or none.
func openListeners(config Config, listen listenFunc) (listeners, error) {
	var all listeners
	for _, port := range []struct {
		purpose, address string
		listener         *net.Listener
	}{
		{"the lobby", config.Lobby, &all.lobby},
		{"ssh", config.SSH, &all.ssh},
		{"metrics", config.Metrics, &all.metrics},
		{"the other hosts", config.Cluster, &all.cluster},
	} {
		if port.address == "" {
			continue
		}
		listener, err := listen(port.address)
		if err != nil {
			all.close()
			return listeners{}, fmt.Errorf("cannot listen on %s for %s: %w", port.address, port.purpose, proto.PlainError(err))
		}
		*port.listener = listener
	}
	return all, nil
}

func (all listeners) close() {
	for _, l := range []net.Listener{all.lobby, all.ssh, all.metrics, all.cluster} {
		if l != nil {
			_ = l.Close()
		}
	}
}

// Addresses are where a host listens. One that is off is not valid.
type Addresses struct{ Lobby, SSH, Metrics netip.AddrPort }

// Addresses returns where the host listens, with the ports that it was given.
func (h *Host) Addresses() Addresses {
	of := func(l net.Listener) netip.AddrPort {
		if l == nil {
			return netip.AddrPort{}
		}
		return network.AddrPort(l.Addr())
	}
	return Addresses{of(h.listeners.lobby), of(h.listeners.ssh), of(h.listeners.metrics)}
}
