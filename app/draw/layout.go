package draw

// layout is where the parts of the arena go. A part that does not fit is empty.
type layout struct {
	own, panels, sides  Scale
	well, hold, next    Rect
	larboard, starboard Rect
}

// plan is one way to fill the arena. The first that fits is taken.
type plan struct {
	own, panels, sides Scale
	sideWidth          int // 0 for no neighbours
	bare               bool
}

var plans = []plan{
	{own: Double, panels: Double, sides: Double, sideWidth: 46},
	{own: Double, panels: Double, sides: Full, sideWidth: 26},
	{own: Full, panels: Full, sides: Full, sideWidth: 26},
	{own: Full, panels: Full, sides: Full, sideWidth: 22},
	{own: Full, panels: Full, sides: Half, sideWidth: 16},
	{own: Full, panels: Full, sides: Half, sideWidth: 12},
	{own: Full, panels: Full},
	{own: Full, panels: Half},
	{own: Half, panels: Half, sides: Half, sideWidth: 14},
	{own: Half, panels: Half},
	{own: Half, bare: true},
}

// arrange lays out the arena, if it fits at all.
func arrange(area Rect, neighbours bool) (layout, bool) {
	for _, p := range plans {
		wellWidth, height := p.own.Well()
		panelWidth, gap := p.panels.panelWidth(), int(p.panels)
		if p.bare {
			panelWidth = 0
		}
		if !neighbours {
			p.sideWidth = 0
		}
		if wellWidth+2*(gap+panelWidth+p.sideWidth) > area.Dx() || height > area.Dy() {
			continue
		}
		l := layout{own: p.own, panels: p.panels, sides: p.sides, well: Centred(area, wellWidth, height)}
		l.hold = At(l.well.Min.X-gap-panelWidth, l.well.Min.Y, panelWidth, height)
		l.next = At(l.well.Max.X+gap, l.well.Min.Y, panelWidth, height)
		l.larboard = At(l.hold.Min.X-p.sideWidth, l.well.Min.Y, p.sideWidth, height)
		l.starboard = At(l.next.Max.X, l.well.Min.Y, p.sideWidth, height)
		return l, true
	}
	return layout{}, false
}

// panelWidth holds the longest piece, a margin and a frame.
func (s Scale) panelWidth() int {
	width, _ := s.Size(4, 2)
	return width + 4
}
