package draw

import (
	"strings"

	"github.com/lolgrid/lolgrid/app/canvas"
	"github.com/lolgrid/lolgrid/app/theme"
)

// BoardsAndPanel draws boards side by side, and beside them a framed panel that is at
// least so wide, even if that leaves no room for the boards. It returns where the
// boards are, and the inside of the panel.
func BoardsAndPanel(f *Frame, boards []Rival, narrowest int, title Span) (shown, inside Rect) {
	const widest = 76
	_, usualHeight := Full.Well()
	body := f.Body()
	panel := Centred(body, widest, usualHeight)
	for scale := Double; scale >= Half; scale-- {
		width, height := scale.Well()
		all := len(boards) * (width + 1)
		if all+narrowest > body.Dx() || height > body.Dy() {
			continue
		}
		panel = Centred(body, all+widest, max(height, usualHeight))
		shown = At(panel.Min.X, panel.Min.Y, all-1, height)
		for at := range boards {
			boards[at].Draw(f, panel.Min.X, panel.Min.Y, scale)
			panel.Min.X += width + 1
		}
		break
	}
	f.Clear(panel)
	inside = f.Box(panel, canvas.Style{FG: title.Style.FG}, title.Text, title.Style)
	margin := 0
	if panel.Dy() > usualHeight {
		margin = 1
	}
	return shown, At(inside.Min.X+1+margin, inside.Min.Y+margin, inside.Dx()-2-2*margin, inside.Dy()-2*margin)
}

// Bar fills a share of a line, from 0 to 1.
func Bar(f *Frame, line Rect, share float64) {
	done := int(float64(line.Dx()) * share)
	x := f.Text(line.Min.X, line.Min.Y, strings.Repeat("━", done), theme.Title)
	f.Text(x, line.Min.Y, strings.Repeat("─", line.Dx()-done), theme.Border)
}
