package draw

import (
	"strconv"
	"time"

	"github.com/lolgrid/lolgrid/app/canvas"
	"github.com/lolgrid/lolgrid/app/theme"
	"github.com/lolgrid/lolgrid/engine"
)

const (
	dangerRows = 4 // of room left, after what is incoming
	wipeSteps  = 3
	wipeStep   = 50 * time.Millisecond
)

// Arena is everything that a game shows between the header and the footer.
type Arena struct {
	Game                *engine.Game
	Larboard, Starboard *Rival // nil in a game alone

	Figures  []Figure
	Callouts []Span // what the last drops did
	Message  []Span // across the well
	Count    int    // 3, 2 and 1 before the start
	Over     bool   // the match has ended, even if the board could go on
	Covered  bool   // the board is hidden, as in a pause

	Cleared   uint32 // rows, as in engine.Drop
	ClearedAt time.Time
}

// Figure is one line of the game's statistics.
type Figure struct{ Label, Value string }

// Arena draws a game as large as the window allows.
func (f *Frame) Arena(a *Arena) {
	l, ok := arrange(f.Body(), a.Starboard != nil)
	if !ok {
		f.Card("", theme.Alarm, 20, "Window too small")
		return
	}
	f.well(l, a)
	if !l.hold.Empty() {
		f.hold(l, a)
		f.next(l, a)
	}
	if !l.larboard.Empty() {
		f.neighbour(l.larboard, l.sides, "larboard", a.Larboard)
		f.neighbour(l.starboard, l.sides, "starboard", a.Starboard)
	}
}

func (f *Frame) well(l layout, a *Arena) {
	game, board := a.Game, a.Game.Board()
	if a.Covered {
		board = engine.Board{}
	}
	picture := tiles(board)
	picture.dot()
	f.wipe(&picture, a)
	if a.Count > 0 {
		picture.stamp(3, 10, digits[a.Count], engine.O)
	}
	border, title := theme.Border, ""
	switch piece := game.Piece(); {
	case game.State() == engine.ToppedOut:
		picture.grey()
	case game.State() == engine.Playing && a.Count == 0 && !a.Over && !a.Covered:
		picture.put(game.Ghost().Cells(), theme.Ghost(piece.Kind))
		picture.put(piece.Cells(), piece.Kind)
		if headroom(&board)-game.Incoming() <= dangerRows {
			border, title = theme.Alarm, "DANGER"
		}
	}
	inside := f.Box(l.well, border, title, theme.Alarm)
	f.tiles(inside.Min.X, inside.Min.Y, &picture, engine.Width, engine.Height, l.own)

	if incoming := game.Incoming(); incoming > 0 && game.State() == engine.Playing {
		_, height := l.own.Size(0, min(incoming, engine.Height))
		for y := inside.Max.Y - height; y < inside.Max.Y; y++ {
			f.set(l.well.Min.X, y, '█', canvas.Style{FG: theme.Danger})
		}
		f.Label(l.well, inside.Max.Y, strconv.Itoa(incoming)+" incoming", theme.Alarm)
	}
	for at, line := range a.Message {
		f.Label(l.well.Inset(-1), inside.Min.Y+inside.Dy()*2/5+at, line.Text, line.Style)
	}
}

// wipe flashes the rows that just cleared, and sweeps the flash out to the walls.
func (f *Frame) wipe(picture *tiles, a *Arena) {
	step := int(f.Now.Sub(a.ClearedAt) / wipeStep)
	if a.Cleared == 0 || step >= wipeSteps || !f.Before(a.ClearedAt.Add(time.Duration(step+1)*wipeStep)) {
		return
	}
	for y := range picture {
		if a.Cleared&(1<<y) == 0 {
			continue
		}
		for x := range engine.Width/2 - 2*step {
			picture[y][x] = theme.Glowing
			picture[y][engine.Width-1-x] = theme.Glowing
		}
	}
}

// headroom counts the empty rows above the stack.
func headroom(board *engine.Board) int {
	for y := range board {
		if board[y] != [engine.Width]engine.Cell{} {
			return y
		}
	}
	return engine.Height
}

func (f *Frame) hold(l layout, a *Arena) {
	_, height := l.panels.Size(0, 2)
	margin, spacing := min(int(l.panels), 1), int(l.panels)/2
	inside := f.Box(At(l.hold.Min.X, l.hold.Min.Y, l.hold.Dx(), height+2+2*margin), theme.Border, "hold", theme.Quiet)
	if held := a.Game.Held(); held != engine.Empty && !a.Covered {
		look := held
		if !a.Game.CanHold() {
			look = engine.Penalty
		}
		f.piece(inside.Inset(margin), held, look, l.panels)
	}

	y := inside.Max.Y + 1 + margin
	for _, figure := range a.Figures {
		if y >= l.hold.Max.Y {
			return
		}
		start := f.Right(l.hold.Max.X-spacing, y, figure.Value, theme.Strong)
		f.Text(l.hold.Min.X+spacing, y, Fit(figure.Label, start-l.hold.Min.X-spacing-1), theme.Quiet)
		y += 1 + spacing
	}
	for _, callout := range a.Callouts {
		if y += 1 + spacing; y < l.hold.Max.Y {
			f.Centre(l.hold, y, callout.Text, callout.Style)
		}
	}
}

func (f *Frame) next(l layout, a *Arena) {
	_, height := l.panels.Size(0, 2)
	margin := min(int(l.panels), 1)
	step := height + max(int(l.panels), 1)
	boxHeight := (engine.Previews-1)*step + height + 2 + 2*margin
	inside := f.Box(At(l.next.Min.X, l.next.Min.Y, l.next.Dx(), boxHeight), theme.Border, "next", theme.Quiet)
	if a.Covered || a.Over {
		return
	}
	queue := a.Game.Next()
	if a.Count > 0 {
		copy(queue[1:], queue[:])
		queue[0] = a.Game.Piece().Kind
	}
	for at, kind := range queue {
		f.piece(At(inside.Min.X, inside.Min.Y+margin+at*step, inside.Dx(), height), kind, kind, l.panels)
	}
}
