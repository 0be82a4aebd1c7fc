package match

import (
	"time"

	"github.com/lolgrid/lolgrid/engine"
	"github.com/lolgrid/lolgrid/engine/replay"
)

// board is all that the referee knows of one seat.
type board struct {
	Seat
	position
	timeLimit time.Duration // of the mode; 0 for none
	log       replay.Log
	pace      pace
	penalties penaltyQueue
	pressed   bool // the player has pressed a key

	cause        Cause // 0 while the track goes on
	knockedOutBy int
	place        int
	won          bool
	added        time.Duration // to a timed result that arrived late
}

// position is where a track's inputs have led. A chunk is tried on a copy, so one
// that fails leaves no trace.
type position struct {
	game       engine.Game
	lastSender int // of a penalty
	landedFrom int // lastSender when penalty lines last landed
}

func newBoard(seat Seat) board {
	return board{
		Seat:         seat,
		timeLimit:    seat.Setup.Mode.Rules().TimeLimit,
		pace:         pace{lag: maxLag},
		knockedOutBy: replay.Nobody,
		position:     position{game: engine.New(seat.Setup), lastSender: replay.Nobody, landedFrom: replay.Nobody},
	}
}

// play applies a chunk. It returns the lines of each attack earned, and the inputs
// from before the game's end.
func (p *position) play(a arrival) (attacks []int, played []replay.Input) {
	dropped := func(drop engine.Drop, locked bool) bool {
		if drop.Landed > 0 {
			p.landedFrom = p.lastSender
		}
		if drop.Sent > 0 {
			attacks = append(attacks, drop.Sent)
		}
		return locked
	}
	advance := func(to time.Duration) {
		for dropped(p.game.Advance(to)) {
		}
	}
	for i, in := range a.inputs {
		advance(in.At)
		if p.game.State() != engine.Playing {
			return attacks, a.inputs[:i]
		}
		if in.Penalty > 0 {
			p.lastSender = in.From
		}
		dropped(in.Apply(&p.game))
	}
	advance(a.clock)
	return attacks, a.inputs
}

func (b *board) playing() bool { return b.cause == 0 && !b.Untracked }

func (b *board) ranksByTime() bool { return b.Setup.Mode.Info().Headline == engine.FigureTime }

// forfeited reports whether the player has lost whatever the tracks' times say.
func (b *board) forfeited() bool { return b.cause == Failed || b.cause == Removed }

// survived returns the time up to which the track is known to have stayed in the game.
func (b *board) survived() time.Duration {
	if b.forfeited() {
		return -1
	}
	return b.game.Now()
}

// checkBounds keeps a track readable and its cost bounded, in any kind of game.
func (b *board) checkBounds(a arrival, sinceStart time.Duration) Failure {
	switch {
	case a.clock < b.game.Now() || len(a.inputs) > 0 && a.inputs[0].At < b.game.Now():
		return Unreadable
	case b.log.Len()+len(a.inputs) > MaxTrackInputs:
		return TooLarge
	case b.Trusted:
		return 0
	}
	return b.pace.checkRate(sinceStart, len(a.inputs))
}

// checkTiming applies the rules on clocks and penalties of a refereed game.
func (b *board) checkTiming(a arrival) Failure {
	if failure := b.pace.checkClock(a); failure != 0 {
		return failure
	}
	return b.penalties.check(a, b.pace.lag)
}

func (b *board) track() replay.Track {
	return replay.Track{
		Setup:  b.Setup,
		Name:   b.Name,
		Won:    b.won,
		Length: b.game.Now(),
		Inputs: b.log.Inputs(),
		Standing: replay.Standing{
			Bot:          b.Bot,
			Untracked:    b.Untracked,
			Team:         b.Team,
			Place:        b.place,
			KnockedOutBy: b.knockedOutBy,
			Added:        b.added,
		},
	}
}
