package draw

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

// PageOf is the page that shows a board. The gallery must have pages.
func (g Gallery) PageOf(board int) int { return board / (g.across * g.down) }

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

// Draw draws one page of boards.
func (g Gallery) Draw(f *Frame, page int, rival func(int) Rival) {
	if g.Pages() == 0 {
		return
	}
	first, shown, across, down := g.page(page)
	width, height := g.scale.Well()
	g.area.Max.Y = g.Bottom(page)
	grid := Centred(g.area, across*(width+1)-1, down*height)
	for at := range shown {
		r := rival(first + at)
		r.Draw(f, grid.Min.X+at%across*(width+1), grid.Min.Y+at/across*height, g.scale)
	}
}
