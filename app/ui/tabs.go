package ui

import (
	"github.com/lolgrid/lolgrid/app/draw"
	"github.com/lolgrid/lolgrid/app/theme"
)

// DrawTabs splits tabs into pages that fit a line, and draws the page with the chosen
// one. Arrows point to the other pages.
func DrawTabs(f *draw.Frame, line draw.Rect, titles []string, chosen int) {
	const arrowsWidth, padding = 3, 3
	first, end, used := 0, len(titles), 0
	for at, title := range titles {
		width := draw.Width(title) + padding
		if at > first && used+width > line.Dx()-arrowsWidth {
			if at > chosen {
				end = at
				break
			}
			first, used = at, 0
		}
		used += width
	}
	if first > 0 {
		f.Text(line.Min.X, line.Min.Y, "‹", theme.Quiet)
	}
	if end < len(titles) {
		f.Right(line.Max.X, line.Min.Y, "›", theme.Quiet)
	}
	f.Buttons(draw.At(line.Min.X+2, line.Min.Y, line.Dx()-2, 1), titles[first:end], chosen-first, theme.Quiet)
}
