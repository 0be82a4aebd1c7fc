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
