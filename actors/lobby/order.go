package lobby

import (
	"net/netip"

	"github.com/lolgrid/lolgrid/actors/lobby/record"
	"github.com/lolgrid/lolgrid/proto"
)

// GameID names one game. None is used twice.
type GameID int64

// BotID names one of the lobby's own bots. Zero is none.
type BotID int64

// Order is work for the host that is more than words on a link.
type Order interface{ order() }

type (
	// Probe tries a player's port, and is answered by Probed.
	Probe struct {
		Link proto.LinkID
		Door netip.AddrPort
	}
	// OpenGates gives each door in memory a real port that only the callers may
	// use, and is answered by GatesOpened.
	OpenGates struct {
		Game    GameID
		Doors   []netip.AddrPort
		Callers []netip.Addr
	}
	// Route lets the hosted player at Berth reach its ring and nothing else.
	Route struct {
		Game  GameID
		Berth netip.Addr
		Doors map[netip.AddrPort]netip.AddrPort // the real one, by the one announced
	}
	// Release ends a game's gates and routes.
	Release struct{ Game GameID }
	// RunBot starts a bot, to be admitted with that Visitor.Bot. Its end, for
	// whatever reason, is answered by BotEnded.
	RunBot struct {
		Bot   BotID
		Name  proto.Name
		Level int
	}
	// StopBot ends a bot.
	StopBot struct{ Bot BotID }
	// Save stores a game that ran wholly on the host, and is answered by Saved
	// if the host stores anything.
	Save struct {
		Room     string // may be a private code
		Placings []record.Placing
	}
	// Ban stores a ban, and is answered by Filed.
	Ban struct {
		Admin   proto.LinkID
		Name    proto.Name
		Account record.AccountID
		Network netip.Prefix // may be invalid
	}
	// Unban lifts the bans on a name, and is answered by Filed.
	Unban struct {
		Admin proto.LinkID
		Name  proto.Name
	}
	// Note is for the log. It holds no chat and no private code.
	Note struct {
		Event  string
		Player proto.Name
		Detail string
	}
)

func (Probe) order()     {}
func (OpenGates) order() {}
func (Route) order()     {}
func (Release) order()   {}
func (RunBot) order()    {}
func (StopBot) order()   {}
func (Save) order()      {}
func (Ban) order()       {}
func (Unban) order()     {}
func (Note) order()      {}

// News is the host's answer to an Order.
type News interface{ news() }

type (
	// Probed says whether a player's port could be reached.
	Probed struct {
		Link proto.LinkID
		Open bool
	}
	// GatesOpened has a port for each door, or none if there were too few.
	GatesOpened struct {
		Game  GameID
		Ports []uint16
	}
	// BotEnded says that a bot runs no more.
	BotEnded struct{ Bot BotID }
	// Saved says whether a game is on disk, and whose rating it moved.
	Saved struct {
		Room    string
		Changes []record.RatingChange
		Failed  bool
	}
	// Filed says whether a Ban or an Unban is on disk.
	Filed struct {
		Admin  proto.LinkID
		Name   proto.Name
		Lifted bool
		Err    error
	}
)

func (Probed) news()      {}
func (GatesOpened) news() {}
func (BotEnded) news()    {}
func (Saved) news()       {}
func (Filed) news()       {}
