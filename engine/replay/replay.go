// Package replay records a game as one track for each board: its setup and timed
// inputs. It saves tracks in a file, sends them in chunks, and plays them again.
package replay

import (
	"cmp"
	"fmt"
	"slices"
	"time"
)

// Replay is a whole game, seen from the seat of one player, its owner.
type Replay struct {
	ID     string // the same for every player of the game; may be empty
	Played time.Time
	Paused bool    // the clock was stopped at some point
	Seat   int     // the owner's
	Others []Track // the other boards, in the order of their seats

	Track // the owner's
}

// Tracks returns every board's track, by seat.
func (r *Replay) Tracks() []Track {
	return slices.Concat(r.Others[:r.Seat], []Track{r.Track}, r.Others[r.Seat:])
}

// SetTracks replaces every track, and gives the replay to the player in one of their seats.
func (r *Replay) SetTracks(tracks []Track, owner int) {
	r.Track, r.Seat, r.Others = tracks[owner], owner, slices.Concat(tracks[:owner], tracks[owner+1:])
}

// For returns the same game with another owner. The two share their inputs.
func (r *Replay) For(seat int) *Replay {
	other := *r
	other.SetTracks(r.Tracks(), seat)
	return &other
}

// Rename changes the name of the player in a seat. A replay holds it nowhere else.
func (r *Replay) Rename(seat int, name string) {
	tracks := r.Tracks()
	tracks[seat].Name = name
	r.SetTracks(tracks, r.Seat)
}

// Duration returns the length of the longest track.
func (r *Replay) Duration() time.Duration {
	longest := r.Length
	for _, t := range r.Others {
		longest = max(longest, t.Length)
	}
	return longest
}

// Attack is a penalty that went from one seat to another.
type Attack struct {
	At       time.Duration // when it was received
	From, To int
	Lines    int
}

// Attacks returns every penalty whose sender is known, oldest first.
func (r *Replay) Attacks() []Attack {
	var attacks []Attack
	for seat, t := range r.Tracks() {
		for _, in := range t.Inputs {
			if in.Penalty > 0 && r.isRival(seat, in.From) {
				attacks = append(attacks, Attack{At: in.At, From: in.From, To: seat, Lines: in.Penalty})
			}
		}
	}
	slices.SortStableFunc(attacks, func(a, b Attack) int { return cmp.Compare(a.At, b.At) })
	return attacks
}

// isRival reports whether other is a seat of this game apart from seat.
func (r *Replay) isRival(seat, other int) bool {
	return other != seat && other >= 0 && other <= len(r.Others)
}

// check says why a replay cannot be stored or played, if it cannot.
func (r *Replay) check() error {
	switch {
	case len(r.Others) >= MaxSeats:
		return fmt.Errorf("%w: it has over %d boards", errTooLarge, MaxSeats)
	case len(r.ID) > maxTextSize:
		return fmt.Errorf("%w: its id has over %d bytes", errTooLarge, maxTextSize)
	case r.Seat < 0 || r.Seat > len(r.Others):
		return errNoOwner
	}
	inputs := 0
	for _, t := range r.Tracks() {
		inputs += len(t.Inputs)
		if inputs > maxInputs {
			return errTooManyInputs
		}
		if err := t.check(); err != nil {
			return err
		}
		if len(r.Others) > 0 && t.Setup.Mode.Solo() {
			return fmt.Errorf("%w: %v is not played in a ring", errInvalid, t.Setup.Mode)
		}
	}
	return nil
}
