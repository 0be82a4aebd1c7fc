// Package record holds the data that a lobby and its host's database exchange.
package record

import (
	"context"
	"errors"
	"net/netip"
	"strconv"
	"strings"
	"time"

	"github.com/lolgrid/lolgrid/engine"
	"github.com/lolgrid/lolgrid/engine/replay"
	"github.com/lolgrid/lolgrid/proto"
)

// ErrUnavailable marks an error of a store that may pass, so that the same call is
// worth making again. Any other error is a refusal.
var ErrUnavailable = errors.New("the host's database is unavailable")

// AccountID identifies an account for good. Zero is none: a guest or a bot.
type AccountID int64

// pageMark starts a name that nobody can claim.
const pageMark = proto.UnclaimedMark + "#"

// Page is a name that finds the account's page, also if it has no nickname and
// no leaderboard shows it. It is empty for no account.
func (id AccountID) Page() proto.Name {
	if id == 0 {
		return ""
	}
	return proto.Name(pageMark + strconv.FormatInt(int64(id), 36))
}

// ParsePage is the reverse of [AccountID.Page]. It returns zero for any other name.
func ParsePage(name proto.Name) AccountID {
	digits, marked := strings.CutPrefix(string(name), pageMark)
	if id, err := strconv.ParseInt(digits, 36, 64); marked && err == nil {
		return AccountID(id)
	}
	return 0
}

// GameID identifies one game, on any host and across restarts.
type GameID string

// Game is the result of a game in a room.
type Game struct {
	ID       GameID
	Played   time.Time
	Mode     engine.Mode
	Rated    bool // the lobby found nothing that makes the game unrated
	Private  bool // only its players may see it
	Placings []Placing
	Replay   *replay.Replay // every board; nil if there is none
}

// Size is how many played. A game that was stopped has no Placing for those who were still in.
func (g Game) Size() int {
	if g.Replay == nil {
		return len(g.Placings)
	}
	return len(g.Replay.Others) + 1
}

// Placing is how one player did in a Game.
type Placing struct {
	Account          AccountID
	Address          netip.Addr // its allowance pays for the replay; it is not stored
	Name             proto.Name
	Seat             int // in the replay
	Place, KOs, Sent int
	Pieces           int           // that the player dropped
	Lasted           time.Duration // from the first piece until the player was out or had won
}

// RatingChange is what a Game did to one account's rating.
type RatingChange struct {
	Account       AccountID
	Before, After int
	Provisional   bool   // the rating is not on the leaderboard yet
	Note          string // a sentence that says why the game counted less than usual, if it did
}

// Ban keeps out an account, a network or both.
type Ban struct {
	Name    proto.Name // by which it is lifted
	Account AccountID
	Network netip.Prefix // invalid for none
}

// Directory answers from memory, so the lobby never waits for it.
type Directory interface {
	// Owner returns the account that has claimed a name, or 0.
	Owner(name proto.Name) AccountID
	Banned(account AccountID, address netip.Addr) bool
}

// Store is the database as a lobby needs it.
type Store interface {
	Directory
	// SaveGame counts a game once, however often it is saved.
	SaveGame(ctx context.Context, game Game) ([]RatingChange, error)
	Rating(ctx context.Context, account AccountID) (Rating, error)
	// Ban holds even if it returns an error that says it could not be saved.
	Ban(ctx context.Context, ban Ban) error
	Unban(ctx context.Context, name proto.Name) error
	// Strike removes the row that a leaderboard shows under a name.
	Strike(ctx context.Context, board Board, name proto.Name) error
	// AccountOf returns the account that has claimed a name, or that a leaderboard shows under it.
	AccountOf(ctx context.Context, name proto.Name) (AccountID, error)
}
