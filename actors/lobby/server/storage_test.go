package server

import (
	"context"
	"testing"
	"testing/synctest"
	"time"

	"github.com/lolgrid/lolgrid/actors/lobby"
	"github.com/lolgrid/lolgrid/actors/lobby/record"
)

// hungStore never answers.
type hungStore struct{ record.Store }

func (hungStore) Rating(ctx context.Context, _ record.AccountID) (record.Rating, error) {
	<-ctx.Done()
	return record.Rating{}, ctx.Err()
}

func newHungStorage() *storage {
	return &storage{store: hungStore{}, log: newLogger(nil), backlog: make(chan lobby.Effect, maxStoreBacklog)}
}

func TestArrivalsDuringAnOutageLeaveRoomForGames(t *testing.T) {
	s := newHungStorage()
	for range maxStoreBacklog {
		s.add(lobby.LoadRating{Account: 1})
	}
	if !s.add(lobby.SaveGame{}) {
		t.Error("a game was refused")
	}
}

func TestADatabaseThatHangsDelaysAShutdownOnlyOnce(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s, began := newHungStorage(), time.Now()
		for range 10 {
			s.add(lobby.LoadRating{Account: 1})
		}
		close(s.backlog)
		ctx, stop := context.WithCancel(t.Context())
		stop()
		s.run(ctx, nil)
		if took := time.Since(began); took > storeTimeout {
			t.Errorf("it took %v", took)
		}
	})
}
