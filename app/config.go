package app

import (
	"context"
	"time"

	"github.com/lolgrid/lolgrid/actors/network"
	"github.com/lolgrid/lolgrid/actors/thinking"
	"github.com/lolgrid/lolgrid/app/profile"
	"github.com/lolgrid/lolgrid/app/ui"
	"github.com/lolgrid/lolgrid/proto"
)

// Config is everything that a Model may touch. It has a Machine or a Host.
type Config struct {
	Profile profile.Profile
	Name    proto.Name // used while the settings hold no name
	Open    Opening
	ASCII   bool // the terminal cannot show UTF-8, so the ascii theme is used whatever the settings say

	// CanSuspend is whether Ctrl+Z stops this process, for a shell to resume.
	CanSuspend bool

	// MaxFrameDelay is how long a game's clock, the neighbours' boards and others' lines in a
	// room's chat may wait for a frame. A frame costs a host a write, and the next key draws one anyway.
	MaxFrameDelay time.Duration

	// Thinking is the CPU time that hints and reviews share; nil has no limit.
	Thinking *thinking.Budget

	Machine *Machine
	Host    *HostServices
}

// HostServices is what a host offers to its visitors.
type HostServices = ui.HostServices

// Machine has the routes from a player's own computer to a lobby.
type Machine struct {
	Join     func(ctx context.Context, address string) (LobbyRoute, error)
	Host     func() (LobbyRoute, error)
	Embedded func() LobbyRoute // in memory, for games against bots; it must not block
}

// LobbyRoute says how to reach a lobby.
type LobbyRoute struct {
	Network network.Network
	Address string
	Direct  bool                       // neighbours call this machine, and not through the lobby's host
	Port    uint16                     // on which the player listens; 0 for any
	Invite  func(room string) []string // commands that bring a friend; may be nil
	Close   func()                     // may be nil
}

// routeToHost leads to the lobby of the host that the player is on.
func routeToHost(host *HostServices) LobbyRoute {
	invite := func(room string) []string { return []string{host.SSH + " join " + room} }
	return LobbyRoute{Network: host.Network, Address: network.Lobby, Invite: invite}
}
