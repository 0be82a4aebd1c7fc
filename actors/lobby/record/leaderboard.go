package record

import (
	"github.com/lolgrid/lolgrid/engine"
	"github.com/lolgrid/lolgrid/engine/replay"
	"github.com/lolgrid/lolgrid/proto"
)

// Board names a leaderboard: that of the ratings, or else that of a mode.
type Board struct {
	Ratings bool
	Mode    engine.Mode
}

func (b Board) String() string {
	if b.Ratings {
		return "rating"
	}
	return b.Mode.String()
}

// Leader is an account's row on the leaderboard of a mode.
type Leader struct {
	Name     proto.Name     `json:"name"` // starts with ~ unless it is a claimed nickname
	Page     proto.Name     `json:"page"` // the name that finds this player's page, even among namesakes
	Summary  replay.Summary `json:"summary"`
	ReplayID string         `json:"replay"` // empty if the replay was not kept, or may not be seen yet
}

// RatedPlayer is an account's row on the leaderboard of ratings.
type RatedPlayer struct {
	Name   proto.Name `json:"name"` // starts with ~ unless it is a claimed nickname
	Page   proto.Name `json:"page"` // the name that finds this player's page, even among namesakes
	Points int        `json:"points"`
	Games  int        `json:"games"`
}
