package lobby

import "time"

// Limits bounds what players can ask of a lobby. An address is an IPv4 address or
// an IPv6 /64. Loopback is held only to the limits for the whole host.
type Limits struct {
	Players        int // on the host, with watchers and bots
	AddressPlayers int // from one address, with watchers

	Rooms        int // that one player opened and that are still open
	AddressRooms int // that one address opened and that are still open
	TotalRooms   int // that players opened and that are still open

	Bots        int // in one room
	AddressBots int // that one address added and that still run
	TotalBots   int // that the host runs

	AddressRingPorts int // held by the games that one address started

	Watchers  int           // in one room
	ChatRate  float64       // chat lines, commands and moves a second, for one player
	ChatBurst int           // how many of those may come at once
	Intro     time.Duration // for a connection to introduce itself
}

// DefaultLimits fit a classroom of 60 behind one address, each playing seven bots.
var DefaultLimits = Limits{
	Players:          20_000,
	AddressPlayers:   128,
	Rooms:            8,
	AddressRooms:     128,
	TotalRooms:       10_000,
	Bots:             15,
	AddressBots:      420,
	TotalBots:        8_000,
	AddressRingPorts: 64,
	Watchers:         2_000,
	ChatRate:         2,
	ChatBurst:        20,
	Intro:            30 * time.Second,
}
