package solo

import (
	"strings"

	"github.com/lolgrid/lolgrid/app/canvas"
	"github.com/lolgrid/lolgrid/app/draw"
)

// drawColumns spreads columns of one height evenly, without those that do not fit. It returns the row below.
func drawColumns(f *draw.Frame, area draw.Rect, columns [][]draw.Span) int {
	var widths []int
	spare := area.Dx()
	for _, column := range columns {
		width := 0
		for _, span := range column {
			width = max(width, draw.Width(span.Text))
		}
		if width+len(widths) > spare {
			break
		}
		widths, spare = append(widths, width), spare-width
	}
	if len(widths) == 0 || len(columns[0]) > area.Dy() {
		return area.Min.Y
	}
	gaps := max(len(widths)-1, 1)
	gap := min(spare/gaps, 4)
	x := area.Min.X + (spare-gap*gaps)/2
	for at, width := range widths {
		for row, span := range columns[at] {
			f.Right(x+width, area.Min.Y+row, span.Text, span.Style)
		}
		x += width + gap
	}
	return area.Min.Y + len(columns[0])
}

// largeDigits are three rows high.
var largeDigits = map[rune][3]string{
	'0': {"█▀█", "█ █", "▀▀▀"}, '1': {"▀█ ", " █ ", "▀▀▀"}, '2': {"▀▀█", "█▀▀", "▀▀▀"}, '3': {"▀▀█", " ▀█", "▀▀▀"},
	'4': {"█ █", "▀▀█", "  ▀"}, '5': {"█▀▀", "▀▀█", "▀▀▀"}, '6': {"█▀▀", "█▀█", "▀▀▀"}, '7': {"▀▀█", "  █", "  ▀"},
	'8': {"█▀█", "█▀█", "▀▀▀"}, '9': {"█▀█", "▀▀█", "▀▀▀"}, ':': {"▄", "▄", " "}, '.': {" ", " ", "▀"},
}

// drawHeadline draws a number and its unit, large if there is room. It returns the row below.
func drawHeadline(f *draw.Frame, area draw.Rect, text string, style canvas.Style) int {
	number, unit, _ := strings.Cut(text, " ")
	var rows [3]string
	for _, sign := range number {
		for row, part := range largeDigits[sign] {
			rows[row] += part + " "
		}
	}
	width := draw.Width(rows[0]) + len(unit)
	if f.Look.ASCII || width > area.Dx() || area.Dy() < 16 {
		return f.CentredText(area, draw.Span{Text: text, Style: style})
	}
	x, y := area.Min.X+(area.Dx()-width+1)/2, area.Min.Y+1
	for row, line := range rows {
		f.Text(x, y+row, line, style)
	}
	f.Right(x+width, y+len(rows)-1, unit, style)
	return y + len(rows)
}
