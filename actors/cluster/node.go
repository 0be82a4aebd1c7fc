// Package cluster makes a host one of several that share a database. It keeps the host's
// lease, keeps a link to each other host, and finds out which of them has a room.
package cluster

import (
	"context"
	"crypto/tls"
	"fmt"
	"log/slog"
	"net"
	"net/netip"
	"sync"
	"time"

	"github.com/lolgrid/lolgrid/actors/lobby/peer"
	"github.com/lolgrid/lolgrid/actors/lobby/record"
	"github.com/lolgrid/lolgrid/actors/network"
)

// leaseMargin is how much sooner than the database a host takes its lease to have run out.
const leaseMargin = time.Second

// Config describes a host's place among the others.
type Config struct {
	Coordinator record.Coordinator
	Secret      []byte          // that only the hosts know
	Address     string          // where the others reach Listener
	Listener    net.Listener    // the node closes it
	Network     network.Network // on which it dials the others
	Log         *slog.Logger
}

// Handler is the lobby's side of a node. Its methods are called from many goroutines,
// but those for one other host are called in order.
type Handler interface {
	// Renewed says that the host may use its rooms of that epoch until then.
	Renewed(lease record.Lease, until time.Time)
	Linked(link *Link)
	Heard(from record.HostID, message peer.Message)
	Unlinked(host record.HostID)

	HasRoom(name string) bool
	// DialPlayer connects another host to a port in this one's memory.
	DialPlayer(ctx context.Context, address netip.AddrPort) (net.Conn, error)
}

// Node is a running member of a cluster. Its methods are safe for concurrent use.
type Node struct {
	coordinator record.Coordinator
	log         *slog.Logger
	mesh        *mesh
	stop        context.CancelFunc
	renewing    sync.WaitGroup

	id    record.HostID
	lease record.Lease // belongs to the goroutine that renews it
}

// Register gives the host its number. Start must follow.
func Register(ctx context.Context, config Config) (*Node, error) {
	var secure *tls.Config
	lease, err := config.Coordinator.Register(ctx, config.Address)
	if err == nil {
		secure, err = newTLS(config.Secret)
	}
	if err != nil {
		return nil, fmt.Errorf("cannot join the other hosts: %w", err)
	}
	return &Node{
		coordinator: config.Coordinator, log: config.Log, id: lease.Host, lease: lease,
		mesh: newMesh(config, lease.Host, secure),
	}, nil
}

// ID returns the host's number.
func (n *Node) ID() record.HostID { return n.id }

// Start serves the other hosts. It returns once it has tried to reach each of them.
func (n *Node) Start(handler Handler) {
	var ctx context.Context
	ctx, n.stop = context.WithCancel(context.Background())
	n.mesh.start(handler)
	err := n.renew(ctx, handler)
	n.mesh.dials.Wait()
	n.renewing.Go(func() {
		ticker := time.NewTicker(record.RenewInterval)
		defer ticker.Stop()
		for failing := false; ctx.Err() == nil; {
			if err != nil && !failing {
				n.log.Error("the lease cannot be renewed", "error", err)
			} else if err == nil && failing {
				n.log.Info("the lease is renewed again")
			}
			failing = err != nil
			select {
			case <-ticker.C:
				err = n.renew(ctx, handler)
			case <-ctx.Done():
			}
		}
	})
}

func (n *Node) renew(ctx context.Context, handler Handler) error {
	ctx, cancel := context.WithTimeout(ctx, record.RenewGap)
	defer cancel()
	asked := time.Now() // The database's clock starts the lease later than this.
	lease, err := n.coordinator.Renew(ctx, n.lease)
	if err != nil {
		return err
	}
	if lease != n.lease {
		n.log.Warn("the lease had ended, so other hosts may have taken rooms over", "epoch", lease.Epoch)
	}
	n.lease = lease
	handler.Renewed(lease, asked.Add(record.LeaseTime-leaseMargin))
	hosts, err := n.coordinator.Hosts(ctx)
	if err == nil {
		n.mesh.connect(hosts)
	}
	return err
}

// Close sends what is waiting, ends the links, and gives up the lease.
func (n *Node) Close() {
	n.stop()
	n.renewing.Wait()
	n.mesh.close()
	ctx, cancel := context.WithTimeout(context.Background(), record.RenewGap)
	defer cancel()
	if err := n.coordinator.Resign(ctx, n.lease); err != nil {
		n.log.Error("the lease is left to run out", "error", err)
	}
}
