package server

import (
	"context"
	"errors"
	"time"

	"github.com/lolgrid/lolgrid/actors/lobby"
	"github.com/lolgrid/lolgrid/actors/lobby/record"
)

const (
	maxStoreBacklog = 4096
	storeTimeout    = 30 * time.Second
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
}

// run works until the backlog is closed and empty, even after ctx has ended, so that
// a game that finished during a shutdown is saved.
func (s *storage) run(ctx context.Context, results chan<- lobby.Result) {
	for effect := range s.backlog {
		result := failed(effect, errStorePanic)
		s.log.guard("store", func() { result = s.do(context.WithoutCancel(ctx), effect) })
		send(ctx, results, result)
	}
}

func (s *storage) do(ctx context.Context, effect lobby.Effect) lobby.Result {
	ctx, cancel := context.WithTimeout(ctx, storeTimeout)
	defer cancel()
	switch e := effect.(type) {
	case lobby.SaveGame:
		e.Game.Played = time.Now()
		changes, err := s.store.SaveGame(ctx, e.Game)
		if err != nil {
			s.log.failure("game not saved", "error", err)
		}
		return lobby.GameSaved{Request: e, Changes: changes, Err: err}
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
