package room

import (
	"net/netip"

	"github.com/lolgrid/lolgrid/actors/lobby/record"
	"github.com/lolgrid/lolgrid/proto"
)

// Effect is something that a room wants done. Effects are carried out in order.
type Effect interface{ effect() }

type (
	// Send says a message to a player.
	Send struct {
		To      PlayerID
		Message proto.Message
	}
	// Evict says that the room has put a player out, who is to be disconnected.
	Evict struct {
		Player PlayerID
		Reason string // empty for a host's bot that is no longer needed
	}
	// Started says that a game has begun. The 2011 clients among its players have
	// left the room, and play on without the lobby.
	Started struct {
		Starter PlayerID
		Players []PlayerID // who were dealt in
	}
	// Ended says that a game is over.
	Ended struct {
		Size     int         // how many played
		Result   record.Game // has no placings if there is nothing to store
		Accounts []PlayerID  // the players whose accounts are in the result
	}

	// OpenPorts asks for a real port in front of each address in memory, which only
	// the callers may use. Room.PortsOpened takes the answer.
	OpenPorts struct {
		Game    record.GameID
		Starter PlayerID
		Targets []netip.AddrPort
		Callers []netip.Addr
	}
	// Route lets a hosted player reach the others in a ring.
	Route struct {
		Game    record.GameID
		Player  netip.AddrPort
		Targets map[netip.AddrPort]netip.AddrPort // the real address, by the announced one
	}
	// RouteToHost makes a player's link to starboard lead to the host, in a refereed game.
	RouteToHost struct {
		Game      record.GameID
		Player    netip.AddrPort
		Announced netip.AddrPort // as the player's starboard
		Starboard proto.Name     // with which the host greets
	}
	// Call has the host call a player of a refereed game, in the name of their larboard.
	Call struct {
		Player netip.AddrPort
		From   proto.Name
	}
	// Penalty sends lines that a track has earned to a player of a refereed game.
	Penalty struct {
		Player netip.AddrPort
		From   proto.Name
		Lines  int
	}
	// CutLinks takes a hosted player out of a ring.
	CutLinks struct {
		Game   record.GameID
		Player netip.AddrPort
	}
	// CheckLinks asks whether a hosted player has a link to any of the targets.
	// Room.LinksChecked takes the answer.
	CheckLinks struct {
		Game    record.GameID
		Targets []netip.AddrPort
	}
	// Release ends a game's ports and routes.
	Release struct{ Game record.GameID }
)

func (Send) effect()        {}
func (Evict) effect()       {}
func (Started) effect()     {}
func (Ended) effect()       {}
func (OpenPorts) effect()   {}
func (Route) effect()       {}
func (RouteToHost) effect() {}
func (Call) effect()        {}
func (Penalty) effect()     {}
func (CutLinks) effect()    {}
func (CheckLinks) effect()  {}
func (Release) effect()     {}
