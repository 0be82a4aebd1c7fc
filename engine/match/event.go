package match

import (
	"fmt"

	"github.com/lolgrid/lolgrid/engine/replay"
)

// Event is something that the host must pass on, in order.
type Event interface{ event() }

// The events. Seats are indexes of [Config.Seats].
type (
	// Accepted is a chunk that is now part of its track. Watchers can play it.
	Accepted struct {
		Seat  int
		Chunk replay.Chunk
	}
	// Penalty must be sent to the player in seat To, whose track must record it.
	Penalty struct{ From, To, Lines int }
	// Out says that a track has ended. A seat that has topped out gets a second
	// one if its track goes on before it has a place.
	Out struct {
		Seat    int
		Cause   Cause
		By      int     // the seat whose penalty last landed before a top-out, or replay.Nobody
		Failure Failure // why, if the cause is Failed
	}
	// Placed gives a seat its final place, from 1. A team shares its place.
	// Those who lose at the same millisecond share the worse place, so a game may have no winner.
	Placed struct {
		Seat, Place int
		Won         bool
	}
	// Ended is the last event. A stopped game has no places, whatever was said before.
	Ended struct{ Stopped bool }
)

func (Accepted) event() {}
func (Penalty) event()  {}
func (Out) event()      {}
func (Placed) event()   {}
func (Ended) event()    {}

// Cause is how a track ended.
type Cause uint8

// The causes.
const (
	ToppedOut Cause = iota + 1
	Finished        // it reached the goal of a solo mode
	Resigned
	Removed // the player left or was kicked
	Failed
)

// Failure is the rule that a track broke. The zero value is none.
type Failure uint8

// The failures.
const (
	Unreadable Failure = iota + 1
	PenaltyLeftOut
	PenaltyInvented
	PenaltyDelayed
	PlayedAfterEnd
	Silent
	TooSlow
	TooFast
	TooFrequent
	TooLarge
)

var failureTexts = map[Failure]string{
	Unreadable:      "Your game sent moves that the host could not read.",
	PenaltyLeftOut:  "Your game did not take a penalty that the host sent it.",
	PenaltyInvented: "Your game took a penalty that the host did not send.",
	PenaltyDelayed:  "Your game took its penalties too late.",
	PlayedAfterEnd:  "Your game went on after it had ended.",
	Silent:          fmt.Sprintf("The host heard nothing from your game for %.0f seconds.", MaxSilence.Seconds()),
	TooSlow:         "Your moves reached the host too late, or were late too often.",
	TooFast:         "Your game ran ahead of the host's clock.",
	TooFrequent:     "Your game sent moves faster than the host allows.",
	TooLarge:        "Your game has more moves than the host can keep.",
}

// String returns a sentence for the player.
func (f Failure) String() string { return failureTexts[f] }
