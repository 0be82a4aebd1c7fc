package match

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/lolgrid/lolgrid/engine"
	"github.com/lolgrid/lolgrid/engine/replay"
)

// Config describes a game. It is fixed at the start.
type Config struct {
	ID     string        // for the replay
	Played time.Time     // for the replay
	Start  time.Duration // the host's time of the first piece, after any countdown
	Seats  []Seat        // in the order of the ring; one seat makes a solo game

	// FollowOnly is for a game that the 2011 ring decides. The referee plays the tracks
	// for live boards and the replay, but passes no penalty on and fails nobody.
	FollowOnly bool
}

// Seat describes one player.
type Seat struct {
	Name      string
	Setup     engine.Setup
	Team      int // 0 for none
	Bot       bool
	Trusted   bool // plays in the host's process, so lag and rate are never held against it
	Untracked bool // sends no track; only with FollowOnly
}

// Deal returns a setup for each seat. All get the same pieces, and holes of their own.
func Deal(mode engine.Mode, seats int, random *rand.Rand) []engine.Setup {
	setups, pieceSeed := make([]engine.Setup, seats), int(random.Uint64())
	for i := range setups {
		setups[i] = engine.Setup{Mode: mode, PieceSeed: pieceSeed, HoleSeed: random.Uint64()}
	}
	return setups
}

func (c Config) check() error {
	if len(c.Seats) == 0 || len(c.Seats) > replay.MaxSeats {
		return fmt.Errorf("a game needs 1 to %d players, not %d", replay.MaxSeats, len(c.Seats))
	}
	for _, seat := range c.Seats {
		if err := seat.Setup.Check(); err != nil {
			return err
		}
		switch {
		case seat.Team < 0 || seat.Team > replay.MaxSeats:
			return fmt.Errorf("there is no team %d", seat.Team)
		case len(c.Seats) > 1 && seat.Setup.Mode.Solo():
			return fmt.Errorf("%v is not played in a ring", seat.Setup.Mode)
		case seat.Untracked && !c.FollowOnly:
			return errors.New("a refereed game needs a track from every player")
		}
	}
	if len(c.Seats) > 1 && len(teamsOf(c.Seats)) == 1 {
		return errors.New("all the players are in one team")
	}
	return nil
}

// team lists the seats that win or lose together.
type team []int

// teamsOf gives a player who has no team one of their own.
func teamsOf(seats []Seat) []team {
	var teams []team
	for i, seat := range seats {
		known := slices.IndexFunc(teams, func(t team) bool { return seat.playsWith(seats[t[0]]) })
		if known < 0 {
			teams = append(teams, team{i})
		} else {
			teams[known] = append(teams[known], i)
		}
	}
	return teams
}

func (s Seat) playsWith(other Seat) bool { return s.Team != 0 && s.Team == other.Team }
