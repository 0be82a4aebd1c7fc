package main

import (
	"slices"
	"sync"
	"time"

	"github.com/lolgrid/lolgrid/actors/player"
	"github.com/lolgrid/lolgrid/engine"
	"github.com/lolgrid/lolgrid/proto"
)

// stopwatch times what passes between the tunnel players of one room, who share this
// process and so its clock.
type stopwatch struct {
	mu      sync.Mutex
	game    string
	drops   [proto.MaxSeats][]time.Time // of each seat's pieces
	out     [proto.MaxSeats]bool
	pending []penalty
	timings
}

type timings struct {
	penalties delays // from the sender's drop to the receiver's meter
	rivals    delays // from a drop to another player's copy of that board
	watched   delays // the same, to a watcher's copy
	games     int
	faults    []string // what an honest player should never see
}

type penalty struct {
	from, to int // seats
	lines    int // that have yet to arrive
	sent     time.Time
}

// take returns what has been timed since the last call.
func (w *stopwatch) take() timings {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.expire(time.Now(), func(p penalty) bool { return time.Since(p.sent) > keyTimeout })
	taken := w.timings
	w.timings = timings{}
	return taken
}

// arrive times the oldest penalties between two seats that the lines complete. It counts
// lines because several penalties can arrive in one step.
func (w *stopwatch) arrive(now time.Time, from, to, lines int) {
	for i := range w.pending {
		p := &w.pending[i]
		if p.from != from || p.to != to {
			continue
		}
		arrived := min(lines, p.lines)
		lines -= arrived
		p.lines -= arrived
		if p.lines == 0 {
			w.penalties = append(w.penalties, now.Sub(p.sent))
		}
	}
	w.pending = slices.DeleteFunc(w.pending, func(p penalty) bool { return p.lines == 0 })
}

// expire gives up on penalties. One that had long been under way counts as late.
func (w *stopwatch) expire(now time.Time, lost func(penalty) bool) {
	w.pending = slices.DeleteFunc(w.pending, func(p penalty) bool {
		if lost(p) && now.Sub(p.sent) > lateAfter {
			w.penalties = append(w.penalties, now.Sub(p.sent))
		}
		return lost(p)
	})
}

// roomObserver tells a stopwatch what one player does and sees.
type roomObserver struct {
	*stopwatch
	field    *player.Field
	id       string
	revision int
	pieces   [proto.MaxSeats]int
	own      engine.Stats
}

func (o *roomObserver) observe(now time.Time, p *player.Player) {
	field := p.Field()
	if field == nil {
		return
	}
	o.mu.Lock()
	defer o.mu.Unlock()
	if field != o.field {
		o.begin(field)
	}
	if o.id != o.game {
		return
	}
	if field.Own != proto.Nobody && !o.out[field.Own] {
		o.observeOwn(now, field.Players[field.Own], p.Round().Over())
	}
	if field.Revision != o.revision {
		o.revision = field.Revision
		o.observeOthers(now)
	}
}

func (o *roomObserver) begin(field *player.Field) {
	*o = roomObserver{stopwatch: o.stopwatch, field: field, id: field.Replay().ID}
	if o.id == o.game {
		return
	}
	o.game, o.pending = o.id, nil
	clear(o.drops[:])
	clear(o.out[:])
	o.games++
	if !field.Refereed {
		o.faults = append(o.faults, "a game was not refereed")
	}
}

func (o *roomObserver) observeOwn(now time.Time, own *player.Competitor, over bool) {
	seat, stats := o.field.Own, own.Game().Stats()
	for len(o.drops[seat]) < stats.Pieces {
		o.drops[seat] = append(o.drops[seat], now)
	}
	if to := o.field.Starboard(seat); stats.Sent > o.own.Sent && to != proto.Nobody && !o.out[to] {
		o.pending = append(o.pending, penalty{from: seat, to: to, lines: stats.Sent - o.own.Sent, sent: now})
	}
	// Lines that were passed on from a player who went out match nothing, and are not timed.
	o.arrive(now, own.LastPenalty.From, seat, stats.Received-o.own.Received)
	o.own = stats
	if over {
		o.out[seat] = true
		o.expire(now, func(p penalty) bool { return p.to == seat })
		if own.Failure != "" {
			o.faults = append(o.faults, own.Failure)
		}
	}
}

func (o *roomObserver) observeOthers(now time.Time) {
	behind := &o.rivals
	if o.field.Own == proto.Nobody {
		behind = &o.watched
	}
	for seat, other := range o.field.Players {
		if seat == o.field.Own || other.Game() == nil {
			continue
		}
		for ; o.pieces[seat] < min(other.Game().Stats().Pieces, len(o.drops[seat])); o.pieces[seat]++ {
			*behind = append(*behind, now.Sub(o.drops[seat][o.pieces[seat]]))
		}
	}
}
