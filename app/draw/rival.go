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

// Gallery is a grid of boards, as large as lets them all fit. If even the
// smallest do not, it has several pages.
type Gallery struct {
	area         Rect
	scale        Scale
	boards       int
	across, down int
}

// NewGallery fits so many boards into an area.
func NewGallery(area Rect, boards int) Gallery {
	g := Gallery{area: area, scale: Double + 1, boards: boards}
	for g.scale > Half && g.across*g.down < boards {
		g.scale--
		width, height := g.scale.Well()
		g.across, g.down = (area.Dx()+1)/(width+1), area.Dy()/height
	}
	return g
}

// Pages is 0 if there is no board, or no room for one.
func (g Gallery) Pages() int {
	perPage := g.across * g.down
	if perPage == 0 {
		return 0
	}
	return (g.boards + perPage - 1) / perPage
}

// page gives the first board of a page, how many it has, and their grid.
func (g Gallery) page(page int) (first, shown, across, down int) {
	first = page % g.Pages() * g.across * g.down
	shown = min(g.boards-first, g.across*g.down)
	down = (shown + g.across - 1) / g.across
	return first, shown, (shown + down - 1) / down, down
}

// Bottom is the row below a page.
func (g Gallery) Bottom(page int) int {
	if g.Pages() == 0 {
		return g.area.Min.Y
	}
	_, _, _, down := g.page(page)
	_, height := g.scale.Well()
	return min(g.area.Max.Y, g.area.Min.Y+down*height+2)
}

// Gallery draws one page of boards.
func (f *Frame) Gallery(g Gallery, page int, rival func(int) Rival) {
	if g.Pages() == 0 {
		return
	}
	first, shown, across, down := g.page(page)
	width, height := g.scale.Well()
	g.area.Max.Y = g.Bottom(page)
	grid := Centred(g.area, across*(width+1)-1, down*height)
	for at := range shown {
		r := rival(first + at)
		f.rival(grid.Min.X+at%across*(width+1), grid.Min.Y+at/across*height, g.scale, &r)
	}
}
