package viewer

import (
	"fmt"
	"slices"
	"time"

	"github.com/lolgrid/lolgrid/app/arena"
	"github.com/lolgrid/lolgrid/app/draw"
	"github.com/lolgrid/lolgrid/app/theme"
	"github.com/lolgrid/lolgrid/app/ui"
	"github.com/lolgrid/lolgrid/engine"
)

// The shortest times between frames. A ring's is longer, because one of its boards is always changing.
const shortestFrame, shortestRingFrame = time.Second / 60, time.Second / 20

// Draw implements ui.Screen.
func (s *Screen) Draw(env *ui.Env, f *draw.Frame) {
	field, followed := &s.field, &s.field.boards[s.seat]
	game, ring := followed.playback.Game(), len(field.boards) > 1
	a := draw.Arena{Game: game, Figures: figuresOf(game), Over: field.isOut(s.seat)}
	shortest := shortestFrame
	if ring {
		field.surround(&a, s.seat)
		a.Name, shortest = draw.Span{Text: followed.name, Style: theme.Team(followed.Team)}, shortestRingFrame
	}
	switch {
	case field.ended():
		a.Callouts = []draw.Span{{Text: "TEH END", Style: theme.Title}, {Text: ui.Stopwatch(followed.Length + followed.Added), Style: theme.Strong}}
	case s.paused:
		a.Callouts = []draw.Span{{Text: "PAUSED", Style: theme.Title}}
	default:
		if drop, droppedAt := followed.playback.LastDrop(); field.at < droppedAt+flashTime {
			a.Callouts = arena.Callouts(drop, ring)
		}
		f.ShowUntil(f.Now.Add(max(time.Duration(float64(field.nextChange()-field.at)/s.speed), shortest, env.MaxFrameDelay)))
	}
	if note := field.note(s.seat); ring && note.Text != "" {
		a.Callouts = append(a.Callouts, note)
	}
	showsFeed := a.Draw(f)

	left := f.Header(ui.ModeTitle(game.Mode())+" · "+followed.name) + 2
	right := f.Right(f.Window().Dx()-1, 0, fmt.Sprintf("%g× %s / %s", s.speed, ui.Clock(field.at), ui.Clock(field.length)), theme.Strong) - 2
	line := draw.At(left, 0, right-left, 1)
	switch {
	case s.showKeys:
		s.drawKeys(f, line)
	case !showsFeed && len(field.flashing()) > 0:
		draw.Feed(f, line, a.Feed)
	default:
		draw.Bar(f, line, float64(field.at+1)/float64(field.length+1))
	}
}

// figuresOf has no count of keys, because a track does not say whether its terminal told repeats from presses.
func figuresOf(game *engine.Game) []draw.Figure {
	rates := arena.Rates(arena.FiguresOf(game))
	return append(arena.Totals(nil, game), rates...)
}

var actionNames = map[engine.Action]string{
	engine.Left: "←", engine.Right: "→", engine.WallLeft: "│←", engine.WallRight: "→│",
	engine.SoftDrop: "↓", engine.SonicDrop: "↓↓", engine.HardDrop: "drop",
	engine.TurnRight: "cw", engine.TurnLeft: "ccw", engine.TurnHalf: "180",
	engine.Hold: "hold", engine.Undo: "undo", engine.ToggleGravity: "gravity",
}

// heldKeys gives the key that is down when an action repeats.
var heldKeys = map[engine.Action]engine.Action{
	engine.Left: engine.Left, engine.Right: engine.Right, engine.SoftDrop: engine.SoftDrop,
	engine.WallLeft: engine.Left, engine.WallRight: engine.Right, engine.SonicDrop: engine.SoftDrop,
}

// drawKeys shows the latest keys, the newest on the right. Those of earlier pieces
// are dim, and a held key is shown once, with dots.
func (s *Screen) drawKeys(f *draw.Frame, line draw.Rect) {
	const mostInputs = 500 // bounds a frame's work
	followed := &s.field.boards[s.seat]
	inputs := followed.Between(0, s.field.at)
	inputs = inputs[max(len(inputs)-mostInputs, 0):]
	pieceStart := followed.playback.PreviousPiece(s.field.at)
	x, held := line.Max.X, map[engine.Action]bool{}
	for _, input := range slices.Backward(inputs) {
		action := input.Action
		if input.Penalty > 0 {
			continue
		}
		if action != action.Base() {
			held[heldKeys[action.Base()]] = true
			continue
		}
		key := draw.Span{Text: actionNames[action], Style: theme.Bright}
		if held[action] {
			key.Text += "…"
			delete(held, action)
		}
		if input.At <= pieceStart && pieceStart > 0 {
			key.Style = theme.Quiet
		}
		if x-draw.Width(key.Text) < line.Min.X {
			return
		}
		x = f.Right(x, line.Min.Y, key.Text, key.Style) - 1
	}
	if x == line.Max.X {
		f.Right(x, line.Min.Y, draw.Fit("no keys yet", line.Dx()), theme.Quiet)
	}
}
