package record

import (
	"time"

	"github.com/lolgrid/lolgrid/engine/rating"
	"github.com/lolgrid/lolgrid/proto"
)

// Rating is an account's strength, as it is shown.
type Rating struct {
	Points      int  `json:"points"`
	Provisional bool `json:"provisional"` // it is not on the leaderboard yet
}

// NewRating returns the rating of a player with no rated games.
func NewRating() Rating { return Rating{Points: rating.New().Points(), Provisional: true} }

// PlayerPage is what one viewer may see of an account.
type PlayerPage struct {
	Name    proto.Name    `json:"name"`
	Career  Career        `json:"career"`
	Ratings []RatingPoint `json:"ratings"`           // oldest first
	Bests   []Leader      `json:"bests"`             // in the order of their modes
	Against *HeadToHead   `json:"against,omitempty"` // nil for a guest, and on the viewer's own page
}

// RatingPoint is a rating just after a game.
type RatingPoint struct {
	Played time.Time `json:"played"`
	Points int       `json:"points"`
}

// HeadToHead is the viewer's record in the games that they played with another player.
type HeadToHead struct {
	Games  int `json:"games"`
	Wins   int `json:"wins"` // games in which the viewer took the better place
	Losses int `json:"losses"`
}
