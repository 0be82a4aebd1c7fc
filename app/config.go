package app

import (
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/lolgrid/lolgrid/actors/network"
	"github.com/lolgrid/lolgrid/app/profile"
	"github.com/lolgrid/lolgrid/app/store"
	"github.com/lolgrid/lolgrid/engine/replay"
	"github.com/lolgrid/lolgrid/proto"
)

// Config is everything that a Model may touch. It has a Machine or a HostServices.
type Config struct {
	Profile profile.Profile
	Name    proto.Name // used while the settings hold no name
	Open    Opening
	ASCII   bool // the terminal cannot show UTF-8, so the ascii theme is used whatever the settings say

	// MaxFrameDelay is how long a game's clock, the neighbours' boards and others' lines in a
	// room's chat may wait for a frame. Each costs a host a write, and the next key brings one.
	MaxFrameDelay time.Duration

	Machine *Machine
	Host    *HostServices
}

// Machine is the network of a player's own computer.
type Machine struct {
	Join func(ctx context.Context, address string, trust Trust) (Lobby, error)
	Host func() (Lobby, error)
}

// Trust asks the player about an ssh host's key that is new to them.
type Trust = func(host, fingerprint string) bool

// Lobby is the way to a lobby.
type Lobby struct {
	Network network.Network
	Address string
	Direct  bool                       // neighbours call this machine, and not through the lobby's host
	Port    uint16                     // pins the player's own port
	Invite  func(room string) []string // commands that bring a friend; may be nil
	Close   func()                     // may be nil
}

// HostServices is what a host lends to an ssh visitor.
type HostServices struct {
	Network network.Network
	SSH     string // the command that reaches the host
	Store   Leaders
	Account Account // nil for a guest
	MaxBots int
}

// Leaders is the public part of a host's store.
type Leaders interface {
	Leaders(ctx context.Context, ladder store.Ladder, limit int) ([]store.Rank, error)
	Replay(ctx context.Context, id string) (*replay.Replay, error)
}

// Account is what a visitor with an ssh key may do to their account.
type Account interface {
	Career(ctx context.Context) (store.Career, error)
	LinkCode(ctx context.Context) (string, error)
	Link(ctx context.Context, code string) error
	Delete(ctx context.Context) error
}

// Screen is a screen that the program can open on.
type Screen uint8

// The screens that a command line can ask for.
const (
	Menu Screen = iota
	Bots
	Sprint
	Marathon
	Join
	Watch
	Replay
)

// Opening is the first screen, and what it needs.
type Opening struct {
	Screen  Screen
	Address string     // to Join from a Machine
	Name    proto.Name // to Join under, instead of the usual one
	Room    string
	Replay  *replay.Replay
}

// ParseOpening reads the command that an ssh visitor gave.
func ParseOpening(args []string) (Opening, error) {
	if len(args) == 0 {
		return Opening{}, nil
	}
	screens := map[string]Screen{"bots": Bots, "sprint": Sprint, "marathon": Marathon, "join": Join, "watch": Watch}
	screen, known := screens[strings.ToLower(args[0])]
	switch {
	case known && len(args) == 1:
		return Opening{Screen: screen}, nil
	case (screen == Join || screen == Watch) && len(args) == 2:
		return Opening{Screen: screen, Room: proto.Clean(args[1])}, nil
	}
	return Opening{}, fmt.Errorf("unknown command %.40q: type bots, sprint, marathon, join ROOM or watch ROOM", strings.Join(args, " "))
}
