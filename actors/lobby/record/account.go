package record

import (
	"time"

	"github.com/lolgrid/lolgrid/proto"
)

// Career is an account's record in the host's games.
type Career struct {
	Points      int        `json:"points"`
	Provisional bool       `json:"provisional"` // the rating is not on the leaderboard yet
	Games       int        `json:"games"`
	Wins        int        `json:"wins"`
	Recent      []PastGame `json:"recent"` // newest first
}

// PastGame is one game of a Career.
type PastGame struct {
	Played  time.Time `json:"played"`
	Mode    string    `json:"mode"` // its name; empty if the host did not keep it yet
	Place   int       `json:"place"`
	Players int       `json:"players"`
	Rated   bool      `json:"rated"`
	Change  int       `json:"change"` // in rating points

	// These are empty once the replay is no longer kept.
	Opponents string `json:"opponents"`
	ReplayID  string `json:"replay"`
}

// KeyID identifies one of an account's ssh keys.
type KeyID int64

// Key is an ssh key that opens an account.
type Key struct {
	ID          KeyID     `json:"id,string"`
	Fingerprint string    `json:"fingerprint"`    // empty if the key has not connected since the host began to keep fingerprints
	Added       time.Time `json:"added,omitzero"` // zero if it is not known
	Current     bool      `json:"current"`        // this session uses it
}

// LinkCodeLife is how long a link code can be used.
const LinkCodeLife = 10 * time.Minute

// LinkPreview describes the account that made a link code.
type LinkPreview struct {
	Name    proto.Name `json:"name"` // empty if it has no nickname
	Keys    int        `json:"keys"`
	Games   int        `json:"games"`
	OwnName proto.Name `json:"own_name"` // the nickname of the account that would join it, if any
	Warning string     `json:"warning"`  // sentences that say what linking will do, and with whom
}
