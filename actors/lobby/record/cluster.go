package record

import (
	"context"
	"errors"
	"time"
)

const (
	// LeaseTime is how long a host keeps its rooms without renewing its lease.
	LeaseTime = 10 * time.Second
	// RenewInterval is how often a host renews its lease.
	RenewInterval = 2 * time.Second
	// RenewGap is the time between two renewals that counts as an outage.
	RenewGap = 2 * RenewInterval
	// SavedRoomTime is how long a room that a host gave up waits for the next.
	SavedRoomTime = 10 * time.Minute
)

// ErrLeaseEnded answers a claim under a lease whose epoch has passed.
var ErrLeaseEnded = errors.New("this host's lease has ended")

// HostID numbers one of the hosts that share a database, from 1. Zero is none.
type HostID uint8

// Host is one that holds a lease.
type Host struct {
	ID      HostID
	Address string // where the other hosts reach it
}

// Lease is a host's right to its rooms. The epoch changes when they are taken from it.
type Lease struct {
	Host  HostID
	Epoch int64
}

// RoomClaim is a host's request for a room. Its number is higher than that of the
// host's earlier claims, so that the late release of an old one frees nothing.
type RoomClaim struct {
	Lease
	Room   string
	Number int64
	Create bool // take the room even if no host has saved it
}

// RoomOwner says which host has a room.
type RoomOwner struct {
	Host  HostID // 0 for none
	Saved []byte // for a new owner, what the last one left
}

// Coordinator is the database as several hosts need it. All of its times are its own.
type Coordinator interface {
	// Register gives a new host its first lease.
	Register(ctx context.Context, address string) (Lease, error)
	// Renew extends a lease for LeaseTime. It also ends the leases of others that have
	// run out, but only if this host has renewed for LeaseTime with no RenewGap.
	Renew(ctx context.Context, lease Lease) (Lease, error)
	// Resign ends a lease at once.
	Resign(ctx context.Context, lease Lease) error
	// Hosts lists those whose leases have not been ended.
	Hosts(ctx context.Context) ([]Host, error)

	// ClaimRoom takes a room that no other host has, and returns its owner.
	ClaimRoom(ctx context.Context, claim RoomClaim) (RoomOwner, error)
	// ReleaseRoom gives up a room, and keeps what is saved for its next owner. A room
	// that was never claimed can be saved too.
	ReleaseRoom(ctx context.Context, claim RoomClaim, saved []byte) error
}
