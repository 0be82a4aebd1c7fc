package server

import (
	"context"
	"errors"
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
)

var (
	errStoreBusy  = errors.New("the database is too far behind")
	errStorePanic = errors.New("the database ran into a fault, which is in the host's log")
)

// storage does the lobby's database work on a goroutine of its own, in order.
type storage struct {
	store   record.Store
	log     *logger
	backlog chan lobby.Effect
	inputs  atomic.Int64 // in the backlog's replays
	stalled atomic.Bool  // a game is waiting for the database
}

// add reports false if the backlog is full.
func (s *storage) add(effect lobby.Effect) bool {
	inputs := inputsOf(effect)
	if s.inputs.Load()+inputs > maxBacklogInputs {
		return false
	}
	save, isSave := effect.(lobby.SaveGame)
	if !isSave && len(s.backlog) >= maxStoreBacklog/2 {
		return false
	}
	if isSave {
		save.Game.Played = time.Now()
		if replay := save.Game.Replay; replay != nil {
			replay.Played = save.Game.Played.Add(-replay.Duration())
		}
		effect = save
	}
	select {
	case s.backlog <- effect:
		s.inputs.Add(inputs)
		return true
	default:
		return false
	}
}

func inputsOf(effect lobby.Effect) (inputs int64) {
	if save, ok := effect.(lobby.SaveGame); ok && save.Game.Replay != nil {
		for _, track := range save.Game.Replay.Tracks() {
			inputs += int64(len(track.Inputs))
		}
	}
	return inputs
}

// run works until the backlog is closed and empty, even after ctx has ended, so that
// a game that finished during a shutdown is saved. From then on, all that is left has
// one storeTimeout, so that a database that hangs cannot keep the host from stopping.
func (s *storage) run(ctx context.Context, results chan<- lobby.Result) {
	work, giveUp := context.WithCancel(context.WithoutCancel(ctx))
	defer giveUp()
	context.AfterFunc(ctx, func() { time.AfterFunc(storeTimeout, giveUp) })
	for effect := range s.backlog {
		result := s.try(ctx, work, effect, results)
		s.inputs.Add(-inputsOf(effect))
		send(ctx, results, result)
	}
}

// try does one request under work. While ctx lasts, it repeats a save that finds the database unavailable.
func (s *storage) try(ctx, work context.Context, effect lobby.Effect, results chan<- lobby.Result) lobby.Result {
	defer s.stalled.Store(false)
	for {
		result := failed(effect, errStorePanic)
		s.log.guard("store", func() { result = s.do(work, effect) })
		saved, _ := result.(lobby.GameSaved)
		if !errors.Is(saved.Err, record.ErrUnavailable) || time.Since(saved.Request.Game.Played) > maxSaveDelay || ctx.Err() != nil {
			if saved.Err != nil && s.stalled.Load() {
				s.log.failure("game given up", "error", saved.Err)
			}
			return result
		}
		if !s.stalled.Swap(true) {
			send[lobby.Result](ctx, results, lobby.SaveDelayed{Request: saved.Request})
		}
		select {
		case <-time.After(retryInterval):
		case <-ctx.Done():
		}
	}
}

func (s *storage) do(ctx context.Context, effect lobby.Effect) lobby.Result {
	ctx, cancel := context.WithTimeout(ctx, storeTimeout)
	defer cancel()
	switch e := effect.(type) {
	case lobby.SaveGame:
		changes, err := s.store.SaveGame(ctx, e.Game)
		if err != nil && !s.stalled.Load() {
			s.log.failure("game not saved", "error", err)
		}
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
