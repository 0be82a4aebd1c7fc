package draw

import "image"

// Gallery is a grid of boards or avatars, as large as lets them all fit. If even the
// smallest do not, it has several pages.
type Gallery struct {
	Area Rect // a page is drawn in its middle

	scale        Scale
	count        int
	gap, step    image.Point // between two pictures, and from one's corner to the next one's
	across, down int
}

// NewGallery fits so many boards into an area.
func NewGallery(area Rect, boards int) Gallery {
	return newGallery(area, boards, Scale.Well, image.Pt(1, 0))
}

func newGallery(area Rect, count int, size func(Scale) (width, height int), gap image.Point) Gallery {
	g := Gallery{Area: area, scale: Double + 1, count: count, gap: gap}
	for g.scale > Half && g.across*g.down < count {
		g.scale--
		g.step = image.Pt(size(g.scale)).Add(gap)
		g.across, g.down = (area.Dx()+gap.X)/g.step.X, (area.Dy()+gap.Y)/g.step.Y
	}
	return g
}

// Scale is the size of the pictures.
func (g Gallery) Scale() Scale { return g.scale }

// Pages is 0 if there is no picture, or no room for one.
func (g Gallery) Pages() int {
	perPage := g.across * g.down
	if perPage == 0 {
		return 0
	}
	return (g.count + perPage - 1) / perPage
}

// PageOf is the page that shows a picture.
func (g Gallery) PageOf(index int) int { return index / max(g.across*g.down, 1) }

// page gives the first picture of a page, how many it has, and their grid.
func (g Gallery) page(page int) (first, shown, across, down int) {
	first = page * g.across * g.down
	shown = min(g.count-first, g.across*g.down)
	down = (shown + g.across - 1) / g.across
	return first, shown, (shown + down - 1) / down, down
}

// Height is the rows that the first page takes.
func (g Gallery) Height() int {
	if g.Pages() == 0 {
		return 0
	}
	_, _, _, down := g.page(0)
	return down*g.step.Y - g.gap.Y
}

// Draw draws one page of boards.
func (g Gallery) Draw(f *Frame, page int, rival func(int) Rival) {
	g.each(page, func(index, x, y int) {
		r := rival(index)
		r.Draw(f, x, y, g.scale)
	})
}

// each calls draw with the corner of each picture of a page.
func (g Gallery) each(page int, draw func(index, x, y int)) {
	if page >= g.Pages() {
		return
	}
	first, shown, across, down := g.page(page)
	corner := Centred(g.Area, across*g.step.X-g.gap.X, down*g.step.Y-g.gap.Y).Min
	for at := range shown {
		draw(first+at, corner.X+at%across*g.step.X, corner.Y+at/across*g.step.Y)
	}
}
