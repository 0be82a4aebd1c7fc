package replay

import (
	"slices"
	"time"

	"github.com/lolgrid/lolgrid/engine"
	"github.com/lolgrid/lolgrid/engine/figures"
)

// Figures is all that is known of one board, with the names that scripts read.
type Figures struct {
	Name string `json:"name"`
	Mode string `json:"mode"`
	figures.Figures

	Game         string    `json:"game,omitempty"`
	Played       time.Time `json:"played"`
	Seat         int       `json:"seat"`
	Owner        bool      `json:"owner"`
	Won          bool      `json:"won"`
	Finished     bool      `json:"finished"`
	Paused       bool      `json:"paused"`
	Bot          bool      `json:"bot"`
	Untracked    bool      `json:"untracked,omitempty"` // the board's own figures are not known
	Place        int       `json:"place,omitempty"`
	Team         int       `json:"team,omitempty"`
	KnockOuts    int       `json:"knockouts"`
	KnockedOutBy string    `json:"knocked_out_by,omitempty"`

	// KeysExact is set if the track marks a held key's repeats. Without that, they may
	// have been counted as presses, and the keys, kpp and faults are upper bounds.
	KeysExact bool `json:"keys_exact"`

	Series []figures.Sample `json:"-"` // for a chart
}

// Figures plays every track through, and returns the figures by seat.
func (r *Replay) Figures() []Figures {
	tracks := r.Tracks()
	all := make([]Figures, len(tracks))
	for seat, t := range tracks {
		all[seat] = t.Figures()
	}
	for seat, t := range tracks {
		f := &all[seat]
		f.Game, f.Played, f.Paused, f.Seat, f.Owner = r.ID, r.Played.UTC(), r.Paused, seat, seat == r.Seat
		if t.Untracked { // Such a track may have no setup, and so no mode of its own.
			f.Mode = r.Setup.Mode.String()
		}
		if r.isRival(seat, t.KnockedOutBy) {
			f.KnockedOutBy = tracks[t.KnockedOutBy].Name
			all[t.KnockedOutBy].KnockOuts++
		}
	}
	return all
}

// Figures plays the track through. It leaves out what only the whole game can tell.
func (t Track) Figures() Figures {
	var recorder figures.Recorder
	stepper := NewStepper(t)
	game := stepper.Game()
	for step := range stepper.Steps {
		if step.Pressed {
			recorder.Key(step.Action)
		}
		if step.Locked {
			recorder.Drop(game, step.Drop)
		}
	}
	f := Figures{
		Name:      t.Name,
		Mode:      t.Setup.Mode.String(),
		Figures:   recorder.Figures(game),
		Won:       t.Won,
		Finished:  game.State() == engine.Finished,
		Bot:       t.Bot,
		Untracked: t.Untracked,
		Place:     t.Place,
		Team:      t.Team,
		KeysExact: slices.ContainsFunc(t.Inputs, func(in Input) bool { return in.Action != in.Action.Base() }),
		Series:    recorder.Series(game),
	}
	f.Milliseconds += t.Added.Milliseconds()
	return f
}
