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
	// room's chat may wait for a frame. Each costs a host a write, and the next key brings one.
	MaxFrameDelay time.Duration

	// Thinking is the CPU time that hints and reviews share; nil has no limit.
	Thinking *thinking.Budget

	Machine *Machine
	Host    *HostServices
}

// HostServices is what a host offers to its visitors.
type HostServices = ui.HostServices

// Machine is the ways from a player's own computer to a lobby.
type Machine struct {
	Join     func(ctx context.Context, address string) (Lobby, error)
	Host     func() (Lobby, error)
	Embedded func() Lobby // in memory, for games against bots; it must not block
}

// Lobby is the way to a lobby.
type Lobby struct {
	Network network.Network
	Address string
	Direct  bool                       // neighbours call this machine, and not through the lobby's host
	Port    uint16                     // pins the player's own port
	Invite  func(room string) []string // commands that bring a friend; may be nil
	Close   func()                     // may be nil
}

// hostLobby is the way to the lobby of the host that the player is on.
func hostLobby(host *HostServices) Lobby {
	invite := func(room string) []string { return []string{host.SSH + " join " + room} }
	return Lobby{Network: host.Network, Address: network.Lobby, Invite: invite}
}
