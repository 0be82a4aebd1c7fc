package draw

import (
	"image"
	"strconv"
	"strings"
	"time"

	"github.com/lolgrid/lolgrid/app/theme"
	"github.com/lolgrid/lolgrid/engine"
)

const (
	dangerRows = 4 // a board is in danger with so few rows left, after the incoming lines
	hintRow    = 6 // of the board; a piece that has reached it has left the top three rows
	flashSteps = 3
	flashStep  = 50 * time.Millisecond
)

// Arena is one player's game at full size, with the rest of the field around it.
type Arena struct {
	Area Rect // empty for the body of the window
	Game *engine.Game
	Name Span // on the top edge of the board
	Note Span // on its bottom edge, in place of the count of incoming lines

	Rivals              []Rival // in ring order, from the next seat on
	Larboard, Starboard int     // indices into Rivals; negative for nobody
	Feed                []Span  // oldest first; shown if there are rows to spare

	Figures    []Figure
	Callouts   []Span       // what the last drops did
	Message    []Span       // across the board
	Hint       []Span       // on the board, out of the falling piece's way; at most three lines
	Suggestion engine.Piece // a second ghost; the zero value is none
	Count      int          // 3, 2 and 1 before the start
	Over       bool         // the round has ended, even if the board could go on
	Covered    bool         // the boards are hidden, as in a pause

	Cleared   uint32 // rows, as in engine.Drop
	ClearedAt time.Time
}

// Figure is one line of the game's statistics.
type Figure struct{ Label, Value string }

// Draw draws a game as large as its area allows, and reports whether the feed had room.
func (a *Arena) Draw(f *Frame) (showsFeed bool) {
	l, ok := a.arrange(f)
	if !ok {
		f.Card("", theme.Alarm, 20, "Window too small")
		return false
	}
	l.own.draw(f, a)
	a.drawField(f, l)
	Feed(f, l.feed, a.Feed)
	return !l.feed.Empty()
}

// DrawRivals draws only the rivals of an arena, and returns the area between them.
func (a *Arena) DrawRivals(f *Frame) Rect {
	l, ok := a.arrange(f)
	if !ok {
		return f.Body()
	}
	a.drawField(f, l)
	return l.own.bounds().Union(l.feed)
}

// Feed draws the newest lines that fit an area.
func Feed(f *Frame, area Rect, lines []Span) {
	for at, line := range lines[max(len(lines)-area.Dy(), 0):] {
		f.Centre(area, area.Min.Y+at, line.Text, line.Style)
	}
}

func (s playfield) draw(f *Frame, a *Arena) {
	s.drawWell(f, a)
	if !s.hold.Empty() {
		s.drawHold(f, a)
		s.drawNext(f, a)
		s.drawFigures(f, a)
	}
}

func (s playfield) drawWell(f *Frame, a *Arena) {
	game := a.Game
	var picture tiles
	if !a.Covered {
		picture = tiles(game.ShadedBoard())
	}
	free := picture.headroom()
	picture.markEmpty()
	a.flashCleared(f, &picture)
	if a.Count > 0 {
		picture.stamp(3, 10, digits[a.Count][:], engine.O)
	}
	border, title := theme.Border, a.Name
	switch piece := game.Piece(); {
	case game.State() == engine.ToppedOut:
		picture.grey(engine.Penalty)
	case game.State() == engine.Playing && a.Count == 0 && !a.Over && !a.Covered:
		picture.put(game.Ghost().Cells(), theme.Ghost(piece.Kind))
		if a.Suggestion.Kind != engine.Empty {
			picture.put(a.Suggestion.Cells(), theme.Suggested)
		}
		picture.put(piece.Cells(), piece.Kind)
		if free-game.Incoming() <= dangerRows {
			border, title = theme.Alarm, Span{strings.TrimSpace(title.Text + " DANGER"), theme.Alarm}
		}
	}
	inside := f.Box(s.well, border, title.Text, title.Style)
	picture.draw(f, inside.Min.X, inside.Min.Y, engine.Width, engine.Height, s.scale)
	note, incoming := a.Note, drawMeter(f, inside, s.scale, game)
	if note.Text == "" && incoming > 0 {
		note = Span{strconv.Itoa(incoming) + " incoming", theme.Alarm}
	}
	f.Label(s.well, inside.Max.Y, note.Text, note.Style)
	if _, y := s.scale.Size(0, hintRow); len(a.Hint) > 0 && s.scale > Half && free > hintRow+len(a.Hint) {
		if game.Piece().Bottom() >= hintRow {
			y = 0
		}
		drawLines(f, inside, inside.Min.Y+y, a.Hint)
	}
	drawLines(f, inside, inside.Min.Y+inside.Dy()*2/5, a.Message)
}

// drawLines writes across a board, from a row down.
func drawLines(f *Frame, inside Rect, y int, lines []Span) {
	for at, line := range lines {
		f.Label(inside.Inset(-2), y+at, line.Text, line.Style)
	}
}

// drawMeter shows the lines that wait to land, on the left edge of a board, and returns how many.
func drawMeter(f *Frame, inside Rect, scale Scale, game *engine.Game) int {
	if game.State() != engine.Playing {
		return 0
	}
	incoming := game.Incoming()
	_, height := scale.Size(0, min(incoming, engine.Height))
	for y := inside.Max.Y - height; y < inside.Max.Y; y++ {
		f.set(inside.Min.X-1, y, '█', theme.Alarm)
	}
	return incoming
}

// flashCleared flashes the rows that just cleared, from the middle out to the walls.
func (a *Arena) flashCleared(f *Frame, picture *tiles) {
	step := int(f.Now.Sub(a.ClearedAt) / flashStep)
	if a.Cleared == 0 || step >= flashSteps || !f.ShowUntil(a.ClearedAt.Add(time.Duration(step+1)*flashStep)) {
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

func (s playfield) drawHold(f *Frame, a *Arena) {
	inside := f.Box(s.hold, theme.Border, "hold", theme.Quiet)
	if held := a.Game.Held(); held != engine.Empty && !a.Covered {
		fill := held
		if !a.Game.CanHold() {
			fill = engine.Penalty
		}
		drawPiece(f, inside.Inset(s.panels.margin()), held, fill, s.panels)
	}
}

func (s playfield) drawNext(f *Frame, a *Arena) {
	inside := f.Box(s.next, theme.Border, "next", theme.Quiet).Inset(s.panels.margin())
	if a.Covered || a.Over {
		return
	}
	queue := a.Game.Next()
	if a.Count > 0 {
		copy(queue[1:], queue[:])
		queue[0] = a.Game.Piece().Kind
	}
	for at, kind := range queue {
		drawPiece(f, inside.Add(image.Pt(0, at*s.panels.queueStep())), kind, kind, s.panels)
	}
}

// drawFigures draws the statistics and the callouts, and leaves out statistics if both do not fit.
func (s playfield) drawFigures(f *Frame, a *Arena) {
	area, step := s.figures, 1+int(s.scale)/2
	y, margin := area.Min.Y, int(s.panels)/2
	room := area.Dy() / step
	if len(a.Callouts) > 0 {
		room = max(room-len(a.Callouts)-1, 0)
	}
	for _, figure := range a.Figures[:min(len(a.Figures), room)] {
		start := f.Right(area.Max.X-margin, y, figure.Value, theme.Strong)
		f.Text(area.Min.X+margin, y, Fit(figure.Label, start-area.Min.X-margin-1), theme.Quiet)
		y += step
	}
	for _, callout := range a.Callouts {
		if y += step; y < area.Max.Y {
			f.Centre(area, y, callout.Text, callout.Style)
		}
	}
}
