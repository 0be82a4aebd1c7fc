package draw

import (
	"slices"
	"strings"

	"charm.land/bubbles/v2/help"
	"charm.land/bubbles/v2/key"
	"charm.land/lipgloss/v2"

	"github.com/lolgrid/lolgrid/app/canvas"
	"github.com/lolgrid/lolgrid/app/theme"
)

// Body is the window without its header and footer.
func Body(window Rect) Rect { return At(0, 1, window.Dx(), window.Dy()-2) }

// Body is the frame without its header and footer.
func (f *Frame) Body() Rect { return Body(f.Window()) }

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

// Footer lists keys on the bottom row. If a board reaches into that row, it lists only the key that leaves.
func (f *Frame) Footer(keys []key.Binding) {
	window := f.Window()
	width := window.Dx()
	if f.boardInFooter && len(keys) > 1 {
		keys, width = keys[len(keys)-2:len(keys)-1], 0
	}
	id := cacheKey("footer", width)
	for _, k := range keys {
		id = addToKey(id, k.Help())
	}
	f.Styled(0, window.Dy()-1, f.Cache.get(id, func() string { return footer(keys, width) }))
}

// footer leaves out the keys that do not fit, but never the last two, which are
// the keys for leaving and for help.
func footer(keys []key.Binding, width int) string {
	shown := slices.DeleteFunc(slices.Clone(keys), func(k key.Binding) bool { return k.Help().Key == "" })
	view := help.Model{ShortSeparator: "  ", Styles: help.Styles{ShortDesc: glossStyle(theme.Quiet)}}
	line := view.ShortHelpView(shown)
	for len(shown) > 2 && lipgloss.Width(line) > width {
		shown = slices.Delete(shown, len(shown)-3, len(shown)-2)
		line = view.ShortHelpView(shown)
	}
	return strings.Repeat(" ", max(width-lipgloss.Width(line), 0)/2) + line
}

// Card lays a framed block of text over the middle of the body, wrapped to at
// most that width.
func (f *Frame) Card(title string, style canvas.Style, width int, text string) {
	body := f.Body()
	width, rows := max(min(width, body.Dx()-4), 1), max(body.Dy()-2, 1)
	block := f.Cache.get(addToKey(cacheKey("card", width, rows), text), func() string {
		return lipgloss.NewStyle().Width(width).MaxHeight(rows).Align(lipgloss.Center).Render(text)
	})
	height := lipgloss.Height(block)
	area := Centred(body, width+6, height+4)
	f.Clear(area)
	inside := Centred(f.Box(area, canvas.Style{FG: style.FG}, title, style), width, height)
	f.Styled(inside.Min.X, inside.Min.Y, block)
}

// Paragraph wraps text into an area, and returns the row below it.
func (f *Frame) Paragraph(area Rect, style canvas.Style, text string) int {
	if area.Empty() || text == "" {
		return area.Min.Y
	}
	block := f.Cache.get(addToKey(cacheKey("paragraph", area.Dx(), area.Dy()), Span{text, style}), func() string {
		return glossStyle(style).Width(area.Dx()).MaxHeight(area.Dy()).Render(text)
	})
	f.Styled(area.Min.X, area.Min.Y, block)
	return area.Min.Y + lipgloss.Height(block)
}

// CentredText wraps paragraphs into an area, each line in its middle, and returns the row below them.
func (f *Frame) CentredText(area Rect, paragraphs ...Span) int {
	y := area.Min.Y
	for _, paragraph := range paragraphs {
		for line := range strings.Lines(f.wrap(paragraph.Text, area.Dx())) {
			if y < area.Max.Y {
				f.Centre(area, y, strings.TrimSpace(line), paragraph.Style)
				y++
			}
		}
	}
	return y
}

// CentredTextHeight is the rows that paragraphs take at a width.
func (f *Frame) CentredTextHeight(width int, paragraphs ...Span) (rows int) {
	for _, paragraph := range paragraphs {
		for range strings.Lines(f.wrap(paragraph.Text, width)) {
			rows++
		}
	}
	return rows
}

func (f *Frame) wrap(text string, width int) string {
	return f.Cache.get(addToKey(cacheKey("wrap", width), text), func() string { return lipgloss.Wrap(text, max(width, 1), "") })
}

// NoticeStyle is that of a notice from the program or the lobby, and never from a player.
var NoticeStyle = canvas.Style{FG: theme.Gold, Attr: canvas.Reverse | canvas.Bold}

// Buttons draws a row of tabs or buttons, scrolled as far as it takes to show the
// chosen one, which is negative for none. It returns where the row ends.
func (f *Frame) Buttons(line Rect, labels []string, chosen int, style canvas.Style) int {
	chosenEnd := line.Min.X
	for at, label := range labels {
		if at <= chosen {
			chosenEnd += Width(label) + 3
		}
	}
	x := line.Min.X - max(chosenEnd-1-line.Max.X, 0)
	for at, label := range labels {
		look := style
		if at == chosen {
			look = theme.Chosen
		}
		x = f.Text(x, line.Min.Y, " "+label+" ", look) + 1
	}
	return x
}
