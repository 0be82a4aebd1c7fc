package lobby

import (
	"net/netip"

	"github.com/lolgrid/lolgrid/actors/lobby/peer"
	"github.com/lolgrid/lolgrid/actors/lobby/record"
	"github.com/lolgrid/lolgrid/actors/lobby/room"
	"github.com/lolgrid/lolgrid/engine/bot"
	"github.com/lolgrid/lolgrid/proto"
)

// Effect is something that the lobby wants done. Effects are carried out in order.
type Effect interface{ effect() }

// Effects on the players' connections.
type (
	// Send says a message on a link.
	Send proto.Send
	// Close ends a link once what was sent has gone out.
	Close proto.Close
	// Probe tries a TCP player's port, and is answered by Probed.
	Probe struct {
		Player  room.PlayerID
		Address netip.AddrPort
	}
)

// Effects on the relay and the rings' links, which package room describes.
type (
	// OpenPorts is answered by PortsOpened.
	OpenPorts room.OpenPorts
	// Route needs no answer.
	Route room.Route
	// RouteToHost needs no answer.
	RouteToHost room.RouteToHost
	// Call needs no answer.
	Call room.Call
	// Penalty needs no answer.
	Penalty room.Penalty
	// CutLinks needs no answer.
	CutLinks room.CutLinks
	// CheckLinks is answered by LinksChecked.
	CheckLinks room.CheckLinks
	// Release needs no answer.
	Release room.Release
)

// Effects on the host's bots, store and log.
type (
	// RunBot starts a bot, to be admitted with that Visitor.Bot. If it ends by
	// itself, that is answered by BotEnded.
	RunBot struct {
		Bot   room.PlayerID
		Name  proto.Name
		Level bot.Level
	}
	// StopBot ends a bot.
	StopBot struct{ Bot room.PlayerID }

	// SaveGame stores a result, with the time of day added. It is answered by GameSaved.
	SaveGame struct {
		Game    record.Game
		Players []room.PlayerID // whose accounts are in it
	}
	// LoadRating reads an account's rating, and is answered by RatingLoaded.
	LoadRating struct{ Account record.AccountID }
	// FindAccount looks up a name that an admin wants banned. It is answered by AccountFound.
	FindAccount struct {
		Admin room.PlayerID
		Name  proto.Name
	}
	// SaveBan stores a ban, and is answered by BanSaved.
	SaveBan struct {
		Admin room.PlayerID
		Ban   record.Ban
	}
	// LiftBan removes the bans under a name, and is answered by BanLifted.
	LiftBan struct {
		Admin room.PlayerID
		Name  proto.Name
	}
	// StrikeRow takes a row off a leaderboard, and is answered by RowStruck.
	StrikeRow struct {
		Admin room.PlayerID
		Board record.Board
		Name  proto.Name
	}

	// Log is a line for the log. It holds no chat and no private room's code.
	Log struct {
		Event  string
		Player proto.Name
		Detail string
	}
)

// Effects that only one of several hosts has.
type (
	// ToHost says a message to a linked host.
	ToHost struct {
		Host    record.HostID
		Message peer.Message
	}
	// FindRoom asks which host has a room, and is answered by RoomFound. With AskHosts,
	// another host may have it with no claim.
	FindRoom struct {
		Claim    record.RoomClaim
		AskHosts bool
	}
	// ReleaseRoom gives up a room. If it saves one, it is answered by RoomReleased.
	ReleaseRoom struct {
		Claim record.RoomClaim
		Saved []byte
	}
	// DropDetached ends the ssh sessions of an account that have lost their terminals,
	// because it has come to another host. It is answered by DetachedDropped.
	DropDetached struct {
		For     record.HostID
		Account record.AccountID
	}
)

func (ToHost) effect()       {}
func (FindRoom) effect()     {}
func (ReleaseRoom) effect()  {}
func (DropDetached) effect() {}
func (Send) effect()         {}
func (Close) effect()        {}
func (Probe) effect()        {}
func (OpenPorts) effect()    {}
func (Route) effect()        {}
func (RouteToHost) effect()  {}
func (Call) effect()         {}
func (Penalty) effect()      {}
func (CutLinks) effect()     {}
func (CheckLinks) effect()   {}
func (Release) effect()      {}
func (RunBot) effect()       {}
func (StopBot) effect()      {}
func (SaveGame) effect()     {}
func (LoadRating) effect()   {}
func (FindAccount) effect()  {}
func (SaveBan) effect()      {}
func (LiftBan) effect()      {}
func (StrikeRow) effect()    {}
func (Log) effect()          {}

// Result is the host's answer to an Effect.
type Result interface{ result() }

type (
	// Probed says whether a player's port could be reached.
	Probed struct {
		Player room.PlayerID
		Open   bool
	}
	// PortsOpened has a port for each target, or none if there were too few.
	PortsOpened struct {
		Game  record.GameID
		Ports []uint16
	}
	// LinksChecked says whether any of the links is open.
	LinksChecked struct {
		Game   record.GameID
		Linked bool
	}
	// BotEnded says that a bot runs no more.
	BotEnded struct{ Bot room.PlayerID }
	// GameSaved says whether a game is on disk, and whose rating it moved.
	GameSaved struct {
		Request SaveGame
		Changes []record.RatingChange
		Err     error
	}
	// RatingLoaded has an account's rating, or says why not.
	RatingLoaded struct {
		Request LoadRating
		Rating  record.Rating
		Err     error
	}
	// AccountFound has the account behind a name, or says why there is none.
	AccountFound struct {
		Request FindAccount
		Account record.AccountID
		Err     error
	}
	// BanSaved says whether a ban is on disk.
	BanSaved struct {
		Request SaveBan
		Err     error
	}
	// BanLifted says whether a ban is off the disk.
	BanLifted struct {
		Request LiftBan
		Err     error
	}
	// SaveDelayed says that a game waits for the database. GameSaved follows.
	SaveDelayed struct{ Request SaveGame }
	// RoomFound says which host has a room, or why that is not known.
	RoomFound struct {
		Request FindRoom
		Owner   record.RoomOwner
		Err     error
	}
	// RoomReleased says whether a room was saved.
	RoomReleased struct {
		Request ReleaseRoom
		Err     error
	}
	// DetachedDropped says that the account has no such session left.
	DetachedDropped struct{ Request DropDetached }
	// RowStruck says whether a row is off its leaderboard.
	RowStruck struct {
		Request StrikeRow
		Err     error
	}
)

func (SaveDelayed) result()     {}
func (RoomFound) result()       {}
func (RoomReleased) result()    {}
func (DetachedDropped) result() {}
func (Probed) result()          {}
func (PortsOpened) result()     {}
func (LinksChecked) result()    {}
func (BotEnded) result()        {}
func (GameSaved) result()       {}
func (RatingLoaded) result()    {}
func (AccountFound) result()    {}
func (BanSaved) result()        {}
func (BanLifted) result()       {}
func (RowStruck) result()       {}
