package host

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/netip"
	"strconv"

	"github.com/lolgrid/lolgrid/actors/cluster"
	"github.com/lolgrid/lolgrid/actors/lobby/record"
	"github.com/lolgrid/lolgrid/actors/lobby/server"
	"github.com/lolgrid/lolgrid/actors/network"
)

func (c Config) checkCluster() error {
	name, _, err := net.SplitHostPort(c.Cluster)
	address, _ := netip.ParseAddr(name) // invalid for a host name
	switch {
	case c.Cluster == "":
	case c.Database == "":
		return errors.New("--cluster needs --database: the hosts find each other in PostgreSQL")
	case err != nil || name == "" || address.IsUnspecified():
		return fmt.Errorf("--cluster takes the HOST:PORT at which the other hosts reach this one, such as 10.0.0.5:4240, and not %q", c.Cluster)
	}
	return nil
}

// joinCluster registers the host with the others, if it is one of several.
func (h *Host) joinCluster() (server.Cluster, error) {
	if h.listeners.cluster == nil {
		return server.Cluster{}, nil
	}
	name, _, _ := net.SplitHostPort(h.config.Cluster)
	bound := network.AddrPort(h.listeners.cluster.Addr())
	address := net.JoinHostPort(name, strconv.Itoa(int(bound.Port())))
	node, err := cluster.Register(context.Background(), cluster.Config{
		Coordinator: h.store.Coordinator(), Secret: h.store.ClusterSecret(), Log: h.log,
		Address: address, Listener: h.listeners.cluster, Network: network.TCP{},
	})
	if err != nil {
		return server.Cluster{}, err
	}
	h.log.Info("joined the cluster", "host", node.ID(), "address", address)
	return server.Cluster{Node: node, Address: bound.Addr(), DropDetached: h.dropDetached}, nil
}

// dropDetached frees the seat of an account that has come back through another host.
func (h *Host) dropDetached(account record.AccountID) {
	if v := h.visits.takeOver(account); v != nil {
		v.drop()
	}
}
