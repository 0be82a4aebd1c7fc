package draw

import (
	"github.com/lolgrid/lolgrid/app/canvas"
	"github.com/lolgrid/lolgrid/app/theme"
	"github.com/lolgrid/lolgrid/engine"
)

// Rival is another player's board.
type Rival struct {
	Name  string
	Board engine.Board
	Out   bool
	Flash canvas.Ink // of the frame, while something happens to this player
	Note  Span       // on the frame's bottom edge
}

func (f *Frame) rival(x, y int, scale Scale, r *Rival) {
	width, height := scale.Well()
	area, border, name := At(x, y, width, height), theme.Border, theme.Strong
	picture := tiles(r.Board)
	if r.Flash != 0 {
		border = canvas.Style{FG: r.Flash, Attr: canvas.Bold}
	}
	if r.Out {
		picture.grey()
		name = theme.Quiet
	}
	inside := f.Box(area, border, "", name)
	f.tiles(inside.Min.X, inside.Min.Y, &picture, engine.Width, engine.Height, scale)
	f.Label(area.Inset(-1), y, r.Name, name)
	f.Label(area.Inset(-1), inside.Max.Y, r.Note.Text, r.Note.Style)
}

// neighbour draws one side of the arena.
func (f *Frame) neighbour(area Rect, scale Scale, side string, r *Rival) {
	width, height := scale.Well()
	well := Centred(area, width, height)
	f.rival(well.Min.X, well.Min.Y, scale, r)
	if height < area.Dy() {
		f.Centre(area, well.Min.Y-1, side, theme.Quiet)
	} else if r.Note.Text == "" {
		f.Label(well, well.Max.Y-1, side, theme.Quiet)
	}
}

// Gallery shows boards side by side, as large as lets them all fit. If even the
// smallest do not, it shows one of several pages. It returns the row below them.
func (f *Frame) Gallery(area Rect, count, page int, rival func(int) Rival) (bottom, pages int) {
	var across, down, width, height int
	scale := Double + 1
	for scale > Half && across*down < count {
		scale--
		width, height = scale.Well()
		width++
		across, down = (area.Dx()+1)/width, area.Dy()/height
	}
	if across*down == 0 {
		return area.Min.Y, 0
	}
	pages = (count + across*down - 1) / (across * down)
	first := page % pages * across * down
	shown := min(count-first, across*down)
	down = (shown + across - 1) / across
	across = (shown + down - 1) / down
	area.Max.Y = min(area.Max.Y, area.Min.Y+down*height+2)
	grid := Centred(area, across*width-1, down*height)
	for at := range shown {
		r := rival(first + at)
		f.rival(grid.Min.X+at%across*width, grid.Min.Y+at/across*height, scale, &r)
	}
	return area.Max.Y, pages
}
