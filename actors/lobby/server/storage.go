package server

import (
	"context"
	"errors"
	"sync"
	"sync/atomic"
	"time"

	"github.com/lolgrid/lolgrid/actors/lobby"
	"github.com/lolgrid/lolgrid/actors/lobby/record"
)

const (
	// Other requests are refused once half of the backlog is full, so that they cannot
	// take the place of games while the database is away.
	maxStoreBacklog  = 8192
	maxBacklogInputs = 4 << 20 // in the replays that wait, at 32 bytes each
	storeTimeout     = 30 * time.Second

	// A game is saved again while the database is unavailable, until it is maxSaveDelay old.
	retryInterval = time.Second
	maxSaveDelay  = 15 * time.Minute
	// stopTimeout is how long a host that has closed its lobby goes on saving. With the default
	// grace time and windUpTimeout, it is within the time that the systemd unit gives a host.
	stopTimeout = 15 * time.Second

	// These leave some of the store's connections to joins and solo games.
	maxParallelSaves, maxParallelLoads = 4, 2
)

var (
	errStoreBusy  = errors.New("the database is too far behind")
	errStorePanic = errors.New("the database ran into a fault, which is in the host's log")
)

// storage does the lobby's database work. Requests about one account are done in order,
// and so are those of admins. Others run side by side.
type storage struct {
	store   record.Store
	log     *logger
	backlog chan lobby.Effect
	order   accountOrder

	saving, loading chan struct{} // each holds a value for each such request in progress

	requests atomic.Int64 // that are not done yet
	inputs   atomic.Int64 // in their replays
	stalled  atomic.Bool  // the last attempt to save a game found the database unavailable
	lost     atomic.Int64 // games that could not be saved after the lobby had closed
}

func newStorage(store record.Store, log *logger) *storage {
	return &storage{
		store: store, log: log, backlog: make(chan lobby.Effect, maxStoreBacklog),
		order:  accountOrder{last: map[record.AccountID]chan struct{}{}},
		saving: make(chan struct{}, maxParallelSaves), loading: make(chan struct{}, maxParallelLoads),
	}
}

// add reports false if the backlog is full.
func (s *storage) add(effect lobby.Effect) bool {
	inputs, limit := inputsOf(effect), int64(maxStoreBacklog/2)
	if save, ok := effect.(lobby.SaveGame); ok {
		save.Game.Played = time.Now()
		if replay := save.Game.Replay; replay != nil {
			replay.Played = save.Game.Played.Add(-replay.Duration())
		}
		effect, limit = save, maxStoreBacklog
	}
	if s.requests.Load() >= limit || s.inputs.Load()+inputs > maxBacklogInputs {
		return false
	}
	s.requests.Add(1)
	s.inputs.Add(inputs)
	s.backlog <- effect
	return true
}

func inputsOf(effect lobby.Effect) (inputs int64) {
	if save, ok := effect.(lobby.SaveGame); ok && save.Game.Replay != nil {
		for _, track := range save.Game.Replay.Tracks() {
			inputs += int64(len(track.Inputs))
		}
	}
	return inputs
}

// accountsOf returns the accounts that a request must keep its order for. Admins' requests share account 0.
func accountsOf(effect lobby.Effect) (accounts []record.AccountID) {
	switch e := effect.(type) {
	case lobby.SaveGame:
		for _, p := range e.Game.Placings {
			if p.Account != 0 {
				accounts = append(accounts, p.Account)
			}
		}
		return accounts
	case lobby.LoadRating:
		return []record.AccountID{e.Account}
	}
	return []record.AccountID{0}
}

// run works until the backlog is closed and done, even after ctx has ended, so that a game
// that finished during a shutdown is saved. From then on, all that is left has one
// stopTimeout, so that a database that is away cannot keep the host from stopping.
func (s *storage) run(ctx context.Context, results chan<- lobby.Result) {
	work, giveUp := context.WithCancel(context.WithoutCancel(ctx))
	defer giveUp()
	context.AfterFunc(ctx, func() { time.AfterFunc(stopTimeout, giveUp) })
	report := func(result lobby.Result) {
		send(ctx, results, result)
		if saved, _ := result.(lobby.GameSaved); saved.Err != nil && ctx.Err() != nil {
			s.lost.Add(1)
		}
	}
	var requests sync.WaitGroup
	for effect := range s.backlog {
		turn := s.order.join(accountsOf(effect))
		requests.Go(func() {
			turn.wait()
			defer s.order.leave(turn)
			result := s.serve(work, effect, report)
			s.requests.Add(-1)
			s.inputs.Add(-inputsOf(effect))
			report(result)
		})
	}
	requests.Wait()
	if lost := s.lost.Load(); lost > 0 {
		s.log.out.Error("games lost at shutdown", "games", lost)
	}
}

func (s *storage) serve(ctx context.Context, effect lobby.Effect, report func(lobby.Result)) lobby.Result {
	switch e := effect.(type) {
	case lobby.SaveGame:
		s.saving <- struct{}{} // held between attempts, so that only a few games probe a database that is away
		defer func() { <-s.saving }()
		return s.save(ctx, e, report)
	case lobby.LoadRating:
		s.loading <- struct{}{}
		defer func() { <-s.loading }()
	}
	return s.attempt(ctx, effect)
}

// save repeats a save that finds the database unavailable.
func (s *storage) save(ctx context.Context, request lobby.SaveGame, report func(lobby.Result)) lobby.GameSaved {
	for first := true; ; first = false {
		saved := s.attempt(ctx, request).(lobby.GameSaved)
		unavailable := errors.Is(saved.Err, record.ErrUnavailable)
		if !unavailable || time.Since(request.Game.Played) > maxSaveDelay {
			s.stalled.Store(false)
			if saved.Err != nil && ctx.Err() == nil {
				s.log.failure("game given up", "error", saved.Err)
			}
			return saved
		}
		if !s.stalled.Swap(true) {
			s.log.failure("game not saved", "error", saved.Err)
		}
		if first {
			report(lobby.SaveDelayed{Request: request})
		}
		select {
		case <-time.After(retryInterval):
		case <-ctx.Done():
		}
	}
}

func (s *storage) attempt(ctx context.Context, effect lobby.Effect) lobby.Result {
	if ctx.Err() != nil {
		return failed(effect, ctx.Err())
	}
	ctx, cancel := context.WithTimeout(ctx, storeTimeout)
	defer cancel()
	result := failed(effect, errStorePanic)
	s.log.guard("store", func() { result = s.do(ctx, effect) })
	return result
}

func (s *storage) do(ctx context.Context, effect lobby.Effect) lobby.Result {
	switch e := effect.(type) {
	case lobby.SaveGame:
		changes, err := s.store.SaveGame(ctx, e.Game)
		return lobby.GameSaved{Request: e, Changes: changes, Err: err}
	case lobby.LoadRating:
		rating, err := s.store.Rating(ctx, e.Account)
		return lobby.RatingLoaded{Request: e, Rating: rating, Err: err}
	case lobby.FindAccount:
		account, err := s.store.AccountOf(ctx, e.Name)
		return lobby.AccountFound{Request: e, Account: account, Err: err}
	case lobby.SaveBan:
		return lobby.BanSaved{Request: e, Err: s.store.Ban(ctx, e.Ban)}
	case lobby.LiftBan:
		return lobby.BanLifted{Request: e, Err: s.store.Unban(ctx, e.Name)}
	case lobby.StrikeRow:
		return lobby.RowStruck{Request: e, Err: s.store.Strike(ctx, e.Board, e.Name)}
	}
	return nil
}

// failed answers an effect that the store did not carry out.
func failed(effect lobby.Effect, err error) lobby.Result {
	switch e := effect.(type) {
	case lobby.SaveGame:
		return lobby.GameSaved{Request: e, Err: err}
	case lobby.LoadRating:
		return lobby.RatingLoaded{Request: e, Err: err}
	case lobby.FindAccount:
		return lobby.AccountFound{Request: e, Err: err}
	case lobby.SaveBan:
		return lobby.BanSaved{Request: e, Err: err}
	case lobby.LiftBan:
		return lobby.BanLifted{Request: e, Err: err}
	case lobby.StrikeRow:
		return lobby.RowStruck{Request: e, Err: err}
	}
	return nil
}
