// Package clustertest lets tests run several hosts with no PostgreSQL.
package clustertest

import (
	"context"
	"sync"
	"time"

	"github.com/lolgrid/lolgrid/actors/lobby/record"
)

// Coordinator is a record.Coordinator in memory. The zero value is empty. The store's
// tests hold it and PostgreSQL to the same rules.
type Coordinator struct {
	// Now is the database's clock; nil for time.Now.
	Now func() time.Time

	mu    sync.Mutex
	hosts []*host // by number, from 1
	rooms map[string]room
}

type host struct {
	record.Lease
	address              string
	live                 bool
	renewed, steadySince time.Time
}

type room struct {
	record.Lease
	claim int64
	saved []byte
}

func (c *Coordinator) now() time.Time {
	if c.Now != nil {
		return c.Now()
	}
	return time.Now()
}

// Register never uses a number twice.
func (c *Coordinator) Register(_ context.Context, address string) (record.Lease, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.rooms == nil {
		c.rooms = map[string]room{}
	}
	lease := record.Lease{Host: record.HostID(len(c.hosts) + 1), Epoch: 1}
	c.hosts = append(c.hosts, &host{lease, address, true, c.now(), c.now()})
	return lease, nil
}

// Renew implements record.Coordinator.
func (c *Coordinator) Renew(_ context.Context, lease record.Lease) (record.Lease, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	h, now := c.hosts[lease.Host-1], c.now()
	if now.Sub(h.renewed) > record.RenewGap {
		h.steadySince = now
	}
	h.live, h.renewed = true, now
	for _, other := range c.hosts {
		if other.live && now.Sub(other.renewed) > record.LeaseTime && now.Sub(h.steadySince) >= record.LeaseTime {
			other.end()
		}
	}
	return h.Lease, nil
}

func (h *host) end() { h.live, h.Epoch = false, h.Epoch+1 }

// Resign implements record.Coordinator.
func (c *Coordinator) Resign(_ context.Context, lease record.Lease) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.hosts[lease.Host-1].end()
	return nil
}

// Hosts implements record.Coordinator.
func (c *Coordinator) Hosts(context.Context) (hosts []record.Host, _ error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, h := range c.hosts {
		if h.live {
			hosts = append(hosts, record.Host{ID: h.Host, Address: h.address})
		}
	}
	return hosts, nil
}

// ClaimRoom implements record.Coordinator.
func (c *Coordinator) ClaimRoom(_ context.Context, claim record.RoomClaim) (record.RoomOwner, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	r := c.rooms[claim.Room]
	if r.Host != 0 && c.hosts[r.Host-1].Lease != r.Lease {
		r = room{}
	}
	switch {
	case r.Host != 0 && r.Host != claim.Host, !claim.Create && r.saved == nil:
		return record.RoomOwner{Host: r.Host}, nil
	case c.hosts[claim.Host-1].Lease != claim.Lease:
		return record.RoomOwner{}, record.ErrLeaseEnded
	}
	c.rooms[claim.Room] = room{Lease: claim.Lease, claim: max(r.claim, claim.Number)}
	return record.RoomOwner{Host: claim.Host, Saved: r.saved}, nil
}

// ReleaseRoom implements record.Coordinator.
func (c *Coordinator) ReleaseRoom(_ context.Context, claim record.RoomClaim, saved []byte) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	if r, exists := c.rooms[claim.Room]; !exists || r.Lease == claim.Lease && r.claim == claim.Number {
		delete(c.rooms, claim.Room)
		if saved != nil {
			c.rooms[claim.Room] = room{saved: saved}
		}
	}
	return nil
}
