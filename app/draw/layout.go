package draw

import (
	"github.com/lolgrid/lolgrid/engine"
)

// feedRows is the most lines of the feed that are shown.
const feedRows = 4

// playfield is where one player's board and its panels go. The well is the board with its frame.
type playfield struct {
	scale, panels             Scale
	well, hold, next, figures Rect
}

// playfieldSize is one way to draw a playfield.
type playfieldSize struct {
	scale, panels Scale
	panelWidth    int  // 0 for no panels
	stacked       bool // the panels share one column, on the right
}

var (
	hugePlayfield    = playfieldSize{scale: Double, panels: Double, panelWidth: 20}
	largePlayfield   = playfieldSize{scale: Double, panels: Full, panelWidth: 12}
	slimPlayfield    = playfieldSize{scale: Double, panels: Full, panelWidth: 10}
	usualPlayfield   = playfieldSize{scale: Full, panels: Full, panelWidth: 12}
	narrowPlayfield  = playfieldSize{scale: Full, panels: Half, panelWidth: 8}
	stackedPlayfield = playfieldSize{scale: Full, panels: Half, panelWidth: 8, stacked: true}
	smallPlayfield   = playfieldSize{scale: Half, panels: Half, panelWidth: 8}
	barePlayfield    = playfieldSize{scale: Half}
)

// Each list is tried in order, and the first entry that fits is taken.
var (
	soloSizes = []playfieldSize{hugePlayfield, largePlayfield, usualPlayfield, narrowPlayfield, smallPlayfield, barePlayfield}
	duelSizes = [][2]playfieldSize{
		{hugePlayfield, hugePlayfield}, {largePlayfield, largePlayfield}, {slimPlayfield, slimPlayfield},
		{usualPlayfield, usualPlayfield}, {usualPlayfield, stackedPlayfield}, {narrowPlayfield, {scale: Full}},
		{smallPlayfield, smallPlayfield}, {smallPlayfield, barePlayfield},
	}
	// The player's own board never shrinks to make room for the whole field.
	ringSizes = [][]playfieldSize{{hugePlayfield, largePlayfield, slimPlayfield}, {usualPlayfield}, {narrowPlayfield}, {smallPlayfield}}
)

func (z playfieldSize) size() (width, height int) {
	width, height = z.scale.Well()
	panel := z.panelWidth + int(z.panels)
	if z.stacked {
		return width + panel, height
	}
	return width + 2*panel, height
}

func (z playfieldSize) fits(area Rect, besides int) bool {
	width, height := z.size()
	return width+besides <= area.Dx() && height <= area.Dy()
}

func (z playfieldSize) at(x, y int) playfield {
	width, height := z.scale.Well()
	gap, margin := int(z.panels), z.panels.margin()
	_, piece := z.panels.Size(0, 2)
	holdHeight := piece + 2 + 2*margin
	nextHeight := holdHeight + (engine.Previews-1)*z.panels.queueStep()

	s := playfield{scale: z.scale, panels: z.panels}
	if z.stacked {
		s.well = At(x, y, width, height)
		s.hold = At(s.well.Max.X+gap, y, z.panelWidth, holdHeight)
		s.next = At(s.hold.Min.X, s.hold.Max.Y, z.panelWidth, nextHeight)
		s.figures = At(s.hold.Min.X, s.next.Max.Y, z.panelWidth, s.well.Max.Y-s.next.Max.Y)
		return s
	}
	s.hold = At(x, y, z.panelWidth, holdHeight)
	s.well = At(s.hold.Max.X+gap, y, width, height)
	s.next = At(s.well.Max.X+gap, y, z.panelWidth, nextHeight)
	s.figures = At(x, s.hold.Max.Y+margin, z.panelWidth, height-holdHeight-margin)
	return s
}

func (s playfield) bounds() Rect { return s.well.Union(s.hold).Union(s.next) }

// margin is the space between a panel's frame and its pieces.
func (s Scale) margin() int { return min(int(s), 1) }

// queueStep is the rows from one coming piece to the next.
func (s Scale) queueStep() int {
	_, height := s.Size(0, 2)
	return height + max(int(s), 1)
}

// layout is where the parts of an arena go. A part that does not fit is empty.
type layout struct {
	own, opponent playfield // the second only in a duel
	left, right   Rect      // for the rivals of a larger game
	grid          grid      // of each side
	feed          Rect
}

// arrange lays out an arena, if it fits at all.
func (a *Arena) arrange(f *Frame) (layout, bool) {
	area := a.Area
	if area.Empty() {
		area = f.Body()
	}
	// tmux's status line leaves a window of 80×24 one row short, which is not worth half the board.
	if _, height := Full.Well(); area == f.Body() && area.Dy() == height-1 && narrowPlayfield.fits(f.Window(), 0) {
		area.Max.Y++
		f.boardInFooter = true
	}
	if len(a.Rivals) == 1 {
		if l, ok := arrangeDuel(area); ok {
			return l, true
		}
	}
	if len(a.Rivals) > 1 {
		if l, ok := arrangeRing(area, len(a.Rivals)); ok {
			return l, true
		}
	}
	for _, z := range soloSizes {
		if z.fits(area, 0) {
			width, height := z.size()
			place := Centred(area, width, height)
			return layout{own: z.at(place.Min.X, place.Min.Y)}, true
		}
	}
	return layout{}, false
}

func arrangeDuel(area Rect) (layout, bool) {
	for _, pair := range duelSizes {
		ownWidth, height := pair[0].size()
		rivalWidth, _ := pair[1].size()
		if pair[0].fits(area, rivalWidth) {
			gap := min((area.Dx()-ownWidth-rivalWidth)/3, 8)
			place := Centred(area, ownWidth+gap+rivalWidth, height)
			return layout{own: pair[0].at(place.Min.X, place.Min.Y), opponent: pair[1].at(place.Max.X-rivalWidth, place.Min.Y)}, true
		}
	}
	return layout{}, false
}

// arrangeRing takes the largest board that leaves room for its neighbours, and narrows
// its panels if that lets the whole field show, or show larger.
func arrangeRing(area Rect, rivals int) (best layout, ok bool) {
	neighbour, _ := Half.Well()
	for _, sizes := range ringSizes {
		for _, z := range sizes {
			if !z.fits(area, 2*neighbour) {
				continue
			}
			l := ringLayout(area, z, rivals)
			if !ok || l.grid.across > 0 && (best.grid.across == 0 || l.grid.scale > best.grid.scale) {
				best, ok = l, true
			}
		}
		if ok {
			break
		}
	}
	return best, ok
}

func ringLayout(area Rect, z playfieldSize, rivals int) layout {
	width, height := z.size()
	place := Centred(area, width, height+feedRows)
	side := (area.Dx() - width) / 2
	l := layout{
		own:   z.at(place.Min.X, place.Min.Y),
		left:  At(place.Min.X-side, area.Min.Y, side, area.Dy()),
		right: At(place.Max.X, area.Min.Y, side, area.Dy()),
		feed:  At(place.Min.X, place.Min.Y+height, width, place.Dy()-height),
	}
	l.grid = newGrid(l.right, (rivals+1)/2)
	return l
}

// grid is rows and columns of boards. It has no columns if they do not all fit.
type grid struct {
	scale        Scale
	across, down int
}

// newGrid fits the largest boards that it can, in as few columns as it can.
func newGrid(area Rect, boards int) grid {
	for scale := Double; scale >= Half; scale-- {
		width, height := scale.Well()
		if rows := area.Dy() / height; rows > 0 && area.Dx()/width*rows >= boards {
			across := (boards + rows - 1) / rows
			return grid{scale, across, (boards + across - 1) / across}
		}
	}
	return grid{}
}
