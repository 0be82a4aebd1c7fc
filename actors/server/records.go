package server

import (
	"net/netip"
	"slices"
	"time"

	"github.com/lolgrid/lolgrid/actors/store"
	"github.com/lolgrid/lolgrid/proto"
	"github.com/lolgrid/lolgrid/proto/lobby"
)

// records is the store as the lobby may see it: the part that is in memory.
type records struct{ store *store.Store }

func (r records) Owner(name proto.Name) lobby.Account { return lobby.Account(r.store.Owner(name)) }

func (r records) Banned(account lobby.Account, address netip.Addr) bool {
	return r.store.Banned(store.AccountID(account), address)
}

func (s *Server) save(order lobby.Save) lobby.Saved {
	placings := make([]store.Placing, len(order.Placings))
	for i, p := range order.Placings {
		placings[i] = store.Placing{Account: store.AccountID(p.Account), Name: p.Name, Place: p.Place, KOs: p.KOs, Sent: p.Sent}
	}
	changes, err := s.config.Store.SaveGame(time.Now(), placings)
	if err != nil {
		s.config.Log.Error("game not saved", "error", err)
		return lobby.Saved{Room: order.Room, Failed: true}
	}
	saved := lobby.Saved{Room: order.Room}
	for _, c := range changes {
		if at := slices.IndexFunc(placings, func(p store.Placing) bool { return p.Account == c.Account }); at >= 0 {
			saved.Changes = append(saved.Changes, lobby.Change{Name: placings[at].Name, Before: c.Before, After: c.After})
		}
	}
	return saved
}

func (s *Server) ban(order lobby.Ban) lobby.Filed {
	ban := store.Ban{Name: order.Name, Account: store.AccountID(order.Account), Network: order.Network}
	return lobby.Filed{Admin: order.Admin, Name: order.Name, Err: s.config.Store.Ban(ban)}
}

func (s *Server) unban(order lobby.Unban) lobby.Filed {
	return lobby.Filed{Admin: order.Admin, Name: order.Name, Lifted: true, Err: s.config.Store.Unban(order.Name)}
}
