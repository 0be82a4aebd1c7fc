package cluster

import (
	"context"
	"testing"
	"testing/synctest"
	"time"

	"github.com/lolgrid/lolgrid/actors/cluster/clustertest"
	"github.com/lolgrid/lolgrid/actors/lobby/record"
)

// busyCoordinator is slow to begin a release, and to confirm a claim that it has committed.
type busyCoordinator struct{ record.Coordinator }

func (c busyCoordinator) ReleaseRoom(ctx context.Context, claim record.RoomClaim, saved []byte) error {
	time.Sleep(2 * requestTimeout)
	if err := ctx.Err(); err != nil {
		return err
	}
	return c.Coordinator.ReleaseRoom(ctx, claim, saved)
}

func (c busyCoordinator) ClaimRoom(ctx context.Context, claim record.RoomClaim) (record.RoomOwner, error) {
	owner, err := c.Coordinator.ClaimRoom(ctx, claim)
	time.Sleep(2 * requestTimeout)
	if ctx.Err() != nil {
		return record.RoomOwner{}, ctx.Err()
	}
	return owner, err
}

// hungCoordinator never lists the hosts.
type hungCoordinator struct{ record.Coordinator }

func (hungCoordinator) Hosts(ctx context.Context) ([]record.Host, error) {
	select {
	case <-ctx.Done():
	case <-time.After(record.LeaseTime):
	}
	return nil, record.ErrUnavailable
}

func TestALookupLeavesTimeToRenewTheLease(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		node, began := &Node{coordinator: hungCoordinator{}}, time.Now()
		if _, err := node.FindRoom(t.Context(), record.RoomClaim{Room: "den"}, true); err == nil {
			t.Error("the room was found with no list of hosts")
		}
		if held := time.Since(began); held > record.RenewGap {
			t.Errorf("the lookup held the lease's connection for %v", held)
		}
	})
}

func TestASavedRoomSurvivesABusyDatabase(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		node := &Node{coordinator: busyCoordinator{new(clustertest.Coordinator)}}
		claim := record.RoomClaim{Lease: must(node.coordinator.Register(t.Context(), "somewhere")), Room: "den"}
		if err := node.ReleaseRoom(t.Context(), claim, []byte("scores")); err != nil {
			t.Errorf("the release failed: %v", err)
		}
		if owner, err := node.FindRoom(t.Context(), claim, false); string(owner.Saved) != "scores" {
			t.Errorf("the next owner got %q and %v", owner.Saved, err)
		}
	})
}
