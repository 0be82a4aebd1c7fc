package match

import (
	"slices"

	"github.com/lolgrid/lolgrid/engine"
)

func (m *Match) out(seat int, cause Cause, failure Failure) {
	b := &m.boards[seat]
	b.cause, b.penalties = cause, penaltyQueue{}
	if cause == ToppedOut {
		b.knockedOutBy = b.landedFrom
	}
	m.emit(Out{Seat: seat, Cause: cause, By: b.knockedOutBy, Failure: failure})
}

func (m *Match) leave(seat int, cause Cause) {
	if m.boards[seat].cause == 0 {
		m.out(seat, cause, 0)
	}
}

// fail ends a track that broke a rule. With FollowOnly, the match just stops following it.
func (m *Match) fail(seat int, failure Failure) {
	if m.config.FollowOnly {
		m.boards[seat].cause = Failed
		return
	}
	m.out(seat, Failed, failure)
}

// givePlaces gives every place that no chunk still to come can change.
func (m *Match) givePlaces() {
	for !m.over && !m.config.FollowOnly {
		last := m.lastTeams()
		switch {
		case len(m.boards) == 1 && last != nil:
			m.place(0, 1, m.boards[0].cause == Finished)
			m.end(Ended{})
		case len(m.boards) > 1 && len(m.teams) <= 1:
			for _, seat := range slices.Concat(m.teams...) {
				m.place(seat, 1, !m.boards[seat].forfeited())
			}
			m.end(Ended{})
		case last == nil:
			return
		default:
			for _, seat := range slices.Concat(last...) {
				m.place(seat, len(m.teams), false)
			}
			m.teams = slices.DeleteFunc(m.teams, func(t team) bool { return m.boards[t[0]].place > 0 })
		}
	}
}

// lastTeams returns the teams that went out first. It returns none until every team that
// is still playing is known to have lasted longer.
func (m *Match) lastTeams() []team {
	var last []team
	firstOut, firstPlaying := engine.Never, engine.Never
	for _, t := range m.teams {
		survived, playing := m.boards[t[0]].survived(), false
		for _, seat := range t {
			survived, playing = max(survived, m.boards[seat].survived()), playing || m.boards[seat].playing()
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

func (m *Match) place(seat, place int, won bool) {
	m.boards[seat].place, m.boards[seat].won = place, won
	m.emit(Placed{Seat: seat, Place: place, Won: won})
}

func (m *Match) stop() {
	for seat := range m.boards {
		m.boards[seat].place = 0
	}
	m.end(Ended{Stopped: true})
}

func (m *Match) end(event Ended) {
	m.over = true
	m.emit(event)
}
