package match

import (
	"slices"

	"github.com/lolgrid/lolgrid/engine"
)

func (r *Referee) out(seat int, cause Cause, failure Failure) {
	b := &r.boards[seat]
	b.cause, b.penalties = cause, penaltyQueue{}
	if cause == ToppedOut {
		b.knockedOutBy = b.landedFrom
	}
	r.emit(Out{Seat: seat, Cause: cause, By: b.knockedOutBy, Failure: failure})
}

func (r *Referee) leave(seat int, cause Cause) {
	if r.boards[seat].cause == 0 {
		r.out(seat, cause, 0)
	}
}

// fail ends a track that broke a rule. With FollowOnly, the referee just stops following it.
func (r *Referee) fail(seat int, failure Failure) {
	if r.config.FollowOnly {
		r.boards[seat].cause = Failed
		return
	}
	r.out(seat, Failed, failure)
}

// givePlaces gives every place that no chunk still to come can change.
func (r *Referee) givePlaces() {
	for !r.over && !r.config.FollowOnly {
		last := r.lastTeams()
		switch {
		case len(r.boards) == 1 && last != nil:
			r.place(0, 1, r.boards[0].cause == Finished)
			r.end(Ended{})
		case len(r.boards) > 1 && len(r.teams) <= 1:
			for _, seat := range slices.Concat(r.teams...) {
				r.place(seat, 1, !r.boards[seat].forfeited())
			}
			r.end(Ended{})
		case last == nil:
			return
		default:
			for _, seat := range slices.Concat(last...) {
				r.place(seat, len(r.teams), false)
			}
			r.teams = slices.DeleteFunc(r.teams, func(t team) bool { return r.boards[t[0]].place > 0 })
		}
	}
}

// lastTeams returns the teams that went out first. It returns none until every team that
// is still playing is known to have lasted longer.
func (r *Referee) lastTeams() []team {
	var last []team
	firstOut, firstPlaying := engine.Never, engine.Never
	for _, t := range r.teams {
		survived, playing := r.boards[t[0]].survived(), false
		for _, seat := range t {
			survived, playing = max(survived, r.boards[seat].survived()), playing || r.boards[seat].playing()
		}
		switch {
		case playing:
			firstPlaying = min(firstPlaying, survived)
		case survived < firstOut:
			firstOut, last = survived, append(last[:0], t)
		case survived == firstOut:
			last = append(last, t)
		}
	}
	if firstPlaying <= firstOut {
		return nil
	}
	return last
}

func (r *Referee) place(seat, place int, won bool) {
	r.boards[seat].place, r.boards[seat].won = place, won
	r.emit(Placed{Seat: seat, Place: place, Won: won})
}

func (r *Referee) stop() {
	for seat := range r.boards {
		r.boards[seat].place = 0
	}
	r.end(Ended{Stopped: true})
}

func (r *Referee) end(event Ended) {
	r.over = true
	r.emit(event)
}
