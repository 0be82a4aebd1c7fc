package viewer

import (
	"cmp"
	"slices"
	"sort"
	"strconv"
	"time"

	"github.com/lolgrid/lolgrid/app/arena"
	"github.com/lolgrid/lolgrid/app/draw"
	"github.com/lolgrid/lolgrid/app/theme"
	"github.com/lolgrid/lolgrid/app/ui"
	"github.com/lolgrid/lolgrid/engine"
	"github.com/lolgrid/lolgrid/engine/replay"
	"github.com/lolgrid/lolgrid/proto"
)

// flashTime is how long an attack or a clear stays in view, in game time.
const flashTime = time.Second

// field is every board of a replay at one moment.
type field struct {
	boards     []board // by seat
	attacks    []replay.Attack
	at, length time.Duration
}

type board struct {
	replay.Track
	name     string // safe to draw
	playback *replay.Playback
}

func newField(r *replay.Replay) field {
	f := field{attacks: r.Attacks(), length: r.Duration()}
	for _, track := range r.Tracks() {
		f.boards = append(f.boards, board{track, ui.ShownName(proto.Name(track.Name), track.Bot), replay.NewPlayback(track)})
	}
	f.seek(0)
	return f
}

func (f *field) seek(to time.Duration) {
	f.at = max(min(to, f.length), 0)
	for _, b := range f.boards {
		b.playback.Seek(f.at)
	}
}

func (f *field) ended() bool { return f.at == f.length }

// isOut reports whether the player in a seat of a ring has lost by now. A track also ends
// when a game is stopped or the owner leaves, and a seat without one may have no length.
func (f *field) isOut(seat int) bool {
	b := &f.boards[seat]
	lost := b.Place > 0 && !b.Won && f.at >= cmp.Or(b.Length, f.length)
	return len(f.boards) > 1 && (lost || !b.Untracked && b.playback.Game().State() == engine.ToppedOut)
}

// next is the nearest other seat in a direction that passes a test, or else the same seat.
func (f *field) next(seat, direction int, wanted func(seat int) bool) int {
	other := ui.Cycle(seat, direction, len(f.boards))
	for other != seat && !wanted(other) {
		other = ui.Cycle(other, direction, len(f.boards))
	}
	return other
}

func (f *field) nextTracked(seat, direction int) int {
	return f.next(seat, direction, func(other int) bool { return !f.boards[other].Untracked })
}

// surround gives an arena the other boards, as they are seen from a seat.
func (f *field) surround(a *draw.Arena, seat int) {
	count, team := len(f.boards), f.boards[seat].Team
	neighbour := func(direction int) int {
		other := f.next(seat, direction, func(other int) bool { return !f.isOut(other) && (team == 0 || f.boards[other].Team != team) })
		return (other-seat+count)%count - 1
	}
	for at := range count - 1 {
		a.Rivals = append(a.Rivals, f.rival((seat+1+at)%count))
	}
	a.Larboard, a.Starboard, a.Feed = neighbour(-1), neighbour(1), f.feed()
}

func (f *field) rival(seat int) draw.Rival {
	b := &f.boards[seat]
	r := draw.Rival{Name: b.name, Team: b.Team, Out: f.isOut(seat), Note: f.note(seat)}
	if !b.Untracked {
		r.Game = b.playback.Game()
		r.Figures = figuresOf(r.Game)
	}
	if r.Note.Style == theme.Bright || r.Note.Style == theme.Alarm {
		r.Flash = r.Note.Style.FG
	}
	return r
}

// note says how the game ended for a seat, or what attack it has just sent or taken.
func (f *field) note(seat int) draw.Span {
	switch b := &f.boards[seat]; {
	case b.Won && f.ended():
		return arena.WonNote()
	case f.isOut(seat):
		return arena.OutNote(b.Place)
	}
	for _, attack := range slices.Backward(f.flashing()) {
		switch seat {
		case attack.From:
			return arena.SentNote(attack.Lines, f.boards[attack.To].name)
		case attack.To:
			return arena.ReceivedNote(attack.Lines)
		}
	}
	if f.boards[seat].Untracked {
		return draw.Span{Text: "no board", Style: theme.Quiet}
	}
	return draw.Span{}
}

// attacksUntil returns the attacks up to a moment.
func (f *field) attacksUntil(at time.Duration) []replay.Attack {
	return f.attacks[:sort.Search(len(f.attacks), func(i int) bool { return f.attacks[i].At > at })]
}

// flashing returns the attacks that have only just happened.
func (f *field) flashing() []replay.Attack {
	return f.attacksUntil(f.at)[len(f.attacksUntil(f.at-flashTime)):]
}

// feed tells of the latest attacks and knock-outs, oldest first.
func (f *field) feed() []draw.Span {
	const latestAttacks = 4
	type event struct {
		at   time.Duration
		line draw.Span
	}
	var events []event
	attacks := f.attacksUntil(f.at)
	for _, attack := range attacks[max(len(attacks)-latestAttacks, 0):] {
		text := f.boards[attack.From].name + " sent " + strconv.Itoa(attack.Lines) + " to " + f.boards[attack.To].name
		events = append(events, event{attack.At, draw.Span{Text: text}})
	}
	for seat, b := range f.boards {
		if !f.isOut(seat) {
			continue
		}
		text := b.name + " is out"
		if by := b.KnockedOutBy; by != seat && by >= 0 && by < len(f.boards) {
			text = f.boards[by].name + " knocked out " + b.name
		}
		events = append(events, event{cmp.Or(b.Length, f.length), draw.Span{Text: text, Style: theme.Alarm}})
	}
	slices.SortStableFunc(events, func(a, b event) int { return cmp.Compare(a.at, b.at) })
	lines := make([]draw.Span, len(events))
	for at, e := range events {
		lines[at] = e.line
	}
	return lines
}

// nextChange is the next moment at which a board, a flash or the clock changes.
func (f *field) nextChange() time.Duration {
	next := min(f.at.Truncate(time.Second)+time.Second, f.length)
	consider := func(at time.Duration) {
		if at > f.at {
			next = min(next, at)
		}
	}
	for _, b := range f.boards {
		if coming := b.Between(f.at+1, next); len(coming) > 0 {
			consider(coming[0].At)
		}
		_, droppedAt := b.playback.LastDrop()
		consider(droppedAt + flashTime)
		consider(b.playback.Game().Deadline())
		consider(b.Length)
	}
	if flashing := f.flashing(); len(flashing) > 0 {
		consider(flashing[0].At + flashTime)
	}
	return next
}
