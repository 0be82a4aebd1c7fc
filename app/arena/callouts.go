package arena

import (
	"strconv"
	"time"

	"github.com/lolgrid/lolgrid/app/canvas"
	"github.com/lolgrid/lolgrid/app/draw"
	"github.com/lolgrid/lolgrid/app/theme"
	"github.com/lolgrid/lolgrid/engine"
)

const calloutTime = 1500 * time.Millisecond

// callouts remembers the last drop that cleared lines or spun.
type callouts struct {
	drop engine.Drop
	at   time.Time
}

func (c *callouts) note(now time.Time, drop engine.Drop) {
	if drop.Cleared > 0 || drop.Spin {
		c.drop, c.at = drop, now
	}
}

func (c *callouts) show(f *draw.Frame, a *draw.Arena) {
	if f.ShowUntil(c.at.Add(calloutTime)) {
		a.Cleared, a.ClearedAt, a.Callouts = c.drop.Rows, c.at, Callouts(c.drop, !a.Game.Mode().Solo())
	}
}

// Callouts says what a drop did. Its attack counts only in a game with rivals.
func Callouts(drop engine.Drop, rivals bool) []draw.Span {
	var spans []draw.Span
	say := func(when bool, text string, style canvas.Style) {
		if when {
			spans = append(spans, draw.Span{Text: text, Style: style})
		}
	}
	say(drop.Perfect, "PURRFECT!", theme.Success)
	say(drop.BackToBack, "BACK2BACK", theme.Title)
	say(drop.Mini, "MINI", theme.Title)
	say(drop.Spin, "T-SPIN", theme.Title)
	say(drop.Cleared > 1 || drop.Cleared == 1 && drop.Spin, [...]string{1: "SINGLE", "DOUBLE", "TRIPLE", "QUAD!"}[drop.Cleared], theme.Strong)
	say(drop.Combo > 1, "COMBO "+strconv.Itoa(drop.Combo), theme.Bright)
	say(rivals && drop.Cancelled > 0, strconv.Itoa(drop.Cancelled)+" blocked", theme.Success)
	say(rivals && drop.Sent > 0, strconv.Itoa(drop.Sent)+" sent ▸", theme.Bright)
	return spans
}
