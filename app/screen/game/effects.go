package game

import (
	"strconv"
	"time"

	"github.com/lolgrid/lolgrid/app/canvas"
	"github.com/lolgrid/lolgrid/app/draw"
	"github.com/lolgrid/lolgrid/app/theme"
	"github.com/lolgrid/lolgrid/engine"
)

const (
	flashTime    = 600 * time.Millisecond
	calloutTime  = 1500 * time.Millisecond
	knockOutTime = 2 * time.Second
)

var knockOutStyle = canvas.Style{FG: theme.Danger, Attr: canvas.Bold | canvas.Reverse}

// effects remembers when things happened. They only decorate: the game never
// waits for one.
type effects struct {
	seen              engine.Stats
	droppedAtGameTime time.Duration

	clear     engine.Drop // the last drop that cleared lines
	clearedAt time.Time

	hitBy int
	hitAt time.Time

	knockedOut   string
	knockedOutAt time.Time
}

func (e *effects) observe(now time.Time, game *engine.Game, last engine.Drop) {
	stats := game.Stats()
	if stats.Pieces != e.seen.Pieces {
		e.droppedAtGameTime = game.Now()
		if last.Cleared > 0 {
			e.clear, e.clearedAt = last, now
		}
	}
	if stats.Received != e.seen.Received {
		e.hitBy, e.hitAt = stats.Received-e.seen.Received, now
	}
	e.seen = stats
}

func (e *effects) decorate(f *draw.Frame, arena *draw.Arena) {
	if f.Before(e.clearedAt.Add(calloutTime)) {
		arena.Cleared, arena.ClearedAt = e.clear.Rows, e.clearedAt
		arena.Callouts = callouts(e.clear, arena.Rivals != nil)
	}
	if arena.Rivals == nil {
		return
	}
	if e.clear.Sent > 0 && f.Before(e.clearedAt.Add(flashTime)) {
		arena.Rivals[0].Flash = theme.Gold
		arena.Rivals[0].Note = draw.Span{Text: "+" + strconv.Itoa(e.clear.Sent), Style: theme.Bright}
	}
	if f.Before(e.hitAt.Add(flashTime)) {
		arena.Rivals[1].Flash = theme.Danger
		arena.Rivals[1].Note = draw.Span{Text: strconv.Itoa(e.hitBy) + " ▸ you", Style: theme.Alarm}
	}
}

func (e *effects) showsKnockOut(f *draw.Frame) bool {
	return f.Before(e.knockedOutAt.Add(knockOutTime))
}

func callouts(drop engine.Drop, fighting bool) []draw.Span {
	var spans []draw.Span
	say := func(when bool, text string, style canvas.Style) {
		if when {
			spans = append(spans, draw.Span{Text: text, Style: style})
		}
	}
	say(drop.Perfect, "PURRFECT!", theme.Success)
	say(drop.BackToBack, "BACK 2 BACK", theme.Title)
	say(drop.Spin, "T-SPIN", theme.Title)
	say(drop.Cleared > 1 || drop.Spin, [...]string{1: "SINGLE", "DOUBLE", "TRIPLE", "QUAD!"}[drop.Cleared], theme.Strong)
	say(drop.Combo > 1, "COMBO "+strconv.Itoa(drop.Combo), theme.Bright)
	say(fighting && drop.Cancelled > 0, strconv.Itoa(drop.Cancelled)+" blocked", theme.Success)
	say(fighting && drop.Sent > 0, strconv.Itoa(drop.Sent)+" sent ▸", theme.Bright)
	return spans
}
