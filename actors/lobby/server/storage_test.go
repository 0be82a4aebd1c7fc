package server

import (
	"context"
	"errors"
	"log/slog"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/lolgrid/lolgrid/actors/lobby"
	"github.com/lolgrid/lolgrid/actors/lobby/record"
)

const saveTime = time.Second

// slowStore takes saveTime for a game, and never answers about a rating.
type slowStore struct {
	record.Store
	refuse func(record.GameID) error

	mu    sync.Mutex
	saved []record.GameID
}

func (*slowStore) Rating(ctx context.Context, _ record.AccountID) (record.Rating, error) {
	<-ctx.Done()
	return record.Rating{}, ctx.Err()
}

func (*slowStore) Ban(context.Context, record.Ban) error { return nil }

func (s *slowStore) SaveGame(_ context.Context, game record.Game) ([]record.RatingChange, error) {
	if s.refuse != nil && s.refuse(game.ID) != nil {
		return nil, s.refuse(game.ID)
	}
	time.Sleep(saveTime)
	s.mu.Lock()
	defer s.mu.Unlock()
	s.saved = append(s.saved, game.ID)
	return nil, nil
}

func awayFor(outage time.Duration) func(record.GameID) error {
	began := time.Now()
	return func(record.GameID) error {
		if time.Since(began) < outage {
			return record.ErrUnavailable
		}
		return nil
	}
}

func gameOf(id record.GameID, accounts ...record.AccountID) lobby.Effect {
	game := record.Game{ID: id}
	for _, account := range accounts {
		game.Placings = append(game.Placings, record.Placing{Account: account})
	}
	return lobby.SaveGame{Game: game}
}

// storageRun is what a storage did with some requests.
type storageRun struct {
	took    time.Duration
	results []lobby.Result
	log     string
}

func runStorage(ctx context.Context, t *testing.T, store record.Store, requests ...lobby.Effect) (run storageRun) {
	t.Helper()
	var log strings.Builder
	s, began := newStorage(store, newLogger(slog.New(slog.NewTextHandler(&log, nil)))), time.Now()
	for _, request := range requests {
		s.add(request)
	}
	close(s.backlog)
	results := make(chan lobby.Result)
	go func() {
		s.run(ctx, results)
		close(results)
	}()
	for result := range results {
		run.results = append(run.results, result)
	}
	if s.requests.Load() != 0 || len(s.order.last) != 0 {
		t.Errorf("%d requests and %d accounts are left", s.requests.Load(), len(s.order.last))
	}
	run.took, run.log = time.Since(began), log.String()
	return run
}

func stopped(t *testing.T) context.Context {
	ctx, stop := context.WithCancel(t.Context())
	stop()
	return ctx
}

func TestArrivalsDuringAnOutageLeaveRoomForGames(t *testing.T) {
	s := newStorage(new(slowStore), newLogger(nil))
	for range maxStoreBacklog {
		s.add(lobby.LoadRating{Account: 1})
	}
	if !s.add(lobby.SaveGame{}) {
		t.Error("a game was refused")
	}
}

func TestOnlyGamesThatShareAnAccountWaitForEachOther(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		store := new(slowStore)
		run := runStorage(t.Context(), t, store,
			gameOf("first", 1, 2, 0), gameOf("second", 2, 3, 3), gameOf("third", 3, 4), gameOf("other", 5, 0), gameOf("other", 6, 0))
		store.saved = slices.DeleteFunc(store.saved, func(id record.GameID) bool { return id == "other" })
		if !slices.Equal(store.saved, []record.GameID{"first", "second", "third"}) || len(run.results) != 5 || run.took != 3*saveTime {
			t.Errorf("%v of %d were saved in %v", store.saved, len(run.results), run.took)
		}
	})
}

func TestABadGameHoldsUpOnlyItsOwnPlayers(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		refusals := map[record.GameID]error{"stuck": record.ErrUnavailable, "refused": errors.New("no")}
		store := &slowStore{refuse: func(id record.GameID) error { return refusals[id] }}
		runStorage(t.Context(), t, store, gameOf("stuck", 1), gameOf("after stuck", 1), gameOf("refused", 2), gameOf("after refused", 2))
		if !slices.Equal(store.saved, []record.GameID{"after refused", "after stuck"}) {
			t.Errorf("saved %q", store.saved)
		}
	})
}

func TestABanDoesNotWaitForGames(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		run := runStorage(t.Context(), t, new(slowStore), gameOf("one", 1), lobby.SaveBan{})
		if _, ok := run.results[0].(lobby.BanSaved); !ok {
			t.Errorf("the results are %+v", run.results)
		}
	})
}

func TestAHostThatStopsOutlastsAShortOutage(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		store := &slowStore{refuse: awayFor(stopTimeout / 2)}
		run := runStorage(stopped(t), t, store, gameOf("first", 1), gameOf("second", 1))
		if len(store.saved) != 2 || strings.Contains(run.log, "lost") {
			t.Errorf("saved %q, and logged %s", store.saved, run.log)
		}
	})
}

func TestAHostThatStopsInAnOutageSaysWhatItLost(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var requests []lobby.Effect
		for account := range record.AccountID(100) {
			requests = append(requests, gameOf("one", account), lobby.LoadRating{Account: account})
		}
		run := runStorage(stopped(t), t, &slowStore{refuse: awayFor(time.Hour)}, requests...)
		if run.took > stopTimeout || !strings.Contains(run.log, "games=100") {
			t.Errorf("it took %v, and logged %s", run.took, run.log)
		}
	})
}
