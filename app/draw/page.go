package draw

import (
	"charm.land/bubbles/v2/key"
	"charm.land/lipgloss/v2"

	"github.com/lolgrid/lolgrid/app/canvas"
	"github.com/lolgrid/lolgrid/app/theme"
)

// Body is the window without its header and footer.
func (f *Frame) Body() Rect {
	window := f.Window()
	return At(0, 1, window.Dx(), window.Dy()-2)
}

// Header names the screen on the top row, and returns where the name ends.
func (f *Frame) Header(title string) int {
	if f.Window().Dx() < 30 { // the clock matters more
		return 0
	}
	return f.Text(f.Text(1, 0, "lolgrid ", theme.Title), 0, title, theme.Plain)
}

// Page draws a header and a framed panel of at most that size, and returns the
// room inside its margins.
func (f *Frame) Page(title string, width, height int) Rect {
	f.Header("")
	inside := f.Box(Centred(f.Body(), width+6, height+4), theme.Border, title, theme.Title)
	if inside.Dy() >= height+2 || inside.Dy() > 12 {
		inside = At(inside.Min.X, inside.Min.Y+1, inside.Dx(), inside.Dy()-2)
	}
	return Centred(inside, width, inside.Dy())
}

// Footer lists keys on the bottom row. Those that do not fit are left out,
// from the middle, for the last two are the way out and the help.
func (f *Frame) Footer(hints []key.Help) {
	const gap = 2
	window := f.Window()
	size := func(hint key.Help) int { return Width(hint.Key) + 1 + Width(hint.Desc) + gap }
	total, kept := -gap, len(hints)-2
	for _, hint := range hints {
		total += size(hint)
	}
	for ; total > window.Dx() && kept > 0; kept-- {
		total -= size(hints[kept-1])
	}
	x, y := max((window.Dx()-total)/2, 0), window.Dy()-1
	for at, hint := range hints {
		if at < kept || at >= len(hints)-2 {
			x = f.Text(f.Text(x, y, hint.Key, theme.Plain)+1, y, hint.Desc, theme.Quiet) + gap
		}
	}
}

// Card lays a framed block of text over the middle of the body, wrapped to at
// most that width.
func (f *Frame) Card(title string, style canvas.Style, width int, text string) {
	body := f.Body()
	width = max(min(width, body.Dx()-4), 1)
	block := lipgloss.NewStyle().Width(width).Align(lipgloss.Center).Render(text)
	height := lipgloss.Height(block)
	area := Centred(body, width+6, height+4)
	f.Clear(area)
	inside := Centred(f.Box(area, canvas.Style{FG: style.FG}, title, style), width, height)
	f.Styled(inside.Min.X, inside.Min.Y, lipgloss.NewStyle().MaxHeight(max(inside.Dy(), 1)).Render(block))
}

// Paragraph wraps text into an area, and returns the row below it.
func (f *Frame) Paragraph(area Rect, style canvas.Style, text string) int {
	if area.Empty() || text == "" {
		return area.Min.Y
	}
	block := Gloss(style).Width(area.Dx()).MaxHeight(area.Dy()).Render(text)
	f.Styled(area.Min.X, area.Min.Y, block)
	return area.Min.Y + lipgloss.Height(block)
}

// Banner shows a notice across the top or the bottom of the window, on at most so many rows.
func (f *Frame) Banner(edge lipgloss.Position, rows int, text string) {
	style := canvas.Style{FG: theme.Gold, Attr: canvas.Reverse | canvas.Bold}
	block := Gloss(style).Width(f.Window().Dx()).Padding(0, 1).Align(lipgloss.Center).MaxHeight(rows).Render(text)
	f.Styled(0, int(edge)*(f.Window().Dy()-lipgloss.Height(block)), block)
}
