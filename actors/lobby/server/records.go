package server

import (
	"context"
	"time"

	"github.com/lolgrid/lolgrid/actors/lobby"
	"github.com/lolgrid/lolgrid/actors/lobby/record"
)

func (s *Server) save(order lobby.Save) lobby.Saved {
	changes, err := s.config.Store.SaveGame(context.Background(), record.Game{Played: time.Now(), Rated: true, Placings: order.Placings})
	if err != nil {
		s.config.Log.Error("game not saved", "error", err)
	}
	return lobby.Saved{Room: order.Room, Changes: changes, Failed: err != nil}
}

func (s *Server) ban(order lobby.Ban) lobby.Filed {
	ban := record.Ban{Name: order.Name, Account: order.Account, Network: order.Network}
	return lobby.Filed{Admin: order.Admin, Name: order.Name, Err: s.config.Store.Ban(context.Background(), ban)}
}

func (s *Server) unban(order lobby.Unban) lobby.Filed {
	return lobby.Filed{Admin: order.Admin, Name: order.Name, Lifted: true, Err: s.config.Store.Unban(context.Background(), order.Name)}
}
