package lobby

import "time"

// Limits bounds what players can ask of a lobby.
type Limits struct {
	Players   int           // in all, with watchers and bots
	Rooms     int           // that one player opened and that are still open
	Bots      int           // that a master may keep in their room
	Watchers  int           // in one room
	ChatRate  float64       // chat lines, commands and moves a second, for one player
	ChatBurst int           // how many of those may come at once
	Intro     time.Duration // for a connection to introduce itself
}

// DefaultLimits are above any real use.
var DefaultLimits = Limits{
	Players:   20_000,
	Rooms:     8,
	Bots:      15,
	Watchers:  2_000,
	ChatRate:  2,
	ChatBurst: 20,
	Intro:     30 * time.Second,
}
