// Package draw puts lolgrid's pictures on a canvas: frames, cards, tables,
// boards and the game's arena. Lip Gloss and Bubbles lay out what is not a board.
package draw

import (
	"image"
	"strings"
	"time"

	"charm.land/lipgloss/v2"
	"github.com/charmbracelet/x/ansi"

	"github.com/lolgrid/lolgrid/app/canvas"
	"github.com/lolgrid/lolgrid/app/theme"
	"github.com/lolgrid/lolgrid/proto"
)

// Rect is a part of the window, in cells.
type Rect = image.Rectangle

// At is the Rect with that corner and size.
func At(x, y, width, height int) Rect {
	return Rect{Min: image.Pt(x, y), Max: image.Pt(x+max(width, 0), y+max(height, 0))}
}

// Centred is the middle of area, at most so large.
func Centred(area Rect, width, height int) Rect {
	width, height = min(width, area.Dx()), min(height, area.Dy())
	return At(area.Min.X+(area.Dx()-width)/2, area.Min.Y+(area.Dy()-height)/2, width, height)
}

// Frame is one drawing of the window. It draws text and boxes; pictures such as an
// [Arena] or a [Chart] draw themselves on it.
type Frame struct {
	Canvas *canvas.Canvas
	Look   *theme.Look
	Cache  *Cache
	Now    time.Time
	Next   time.Time // when the picture changes by itself; zero for never

	boardInFooter bool // a board reaches into the bottom row
}

// Window is all of the frame.
func (f *Frame) Window() Rect {
	width, height := f.Canvas.Size()
	return At(0, 0, width, height)
}

// ShowUntil asks for a new frame at a moment. If that has passed, it only returns false.
func (f *Frame) ShowUntil(moment time.Time) bool {
	if !f.Now.Before(moment) {
		return false
	}
	if f.Next.IsZero() || moment.Before(f.Next) {
		f.Next = moment
	}
	return true
}

func (f *Frame) set(x, y int, r rune, style canvas.Style) {
	f.Canvas.Set(x, y, f.Look.Symbol(r), style)
}

// inCharset replaces the symbols that the theme does not use.
func (f *Frame) inCharset(text string) string {
	if f.Look.ASCII {
		return strings.Map(f.Look.Symbol, text)
	}
	return text
}

// Text draws text from x on, and returns where it ends.
func (f *Frame) Text(x, y int, text string, style canvas.Style) int {
	return f.Canvas.Text(x, y, f.inCharset(text), style)
}

// Right draws text that ends at x, and returns where it starts.
func (f *Frame) Right(x, y int, text string, style canvas.Style) int {
	x -= Width(text)
	f.Text(x, y, text, style)
	return x
}

// Centre draws text in the middle of a row of area, cut to fit.
func (f *Frame) Centre(area Rect, y int, text string, style canvas.Style) {
	text = Fit(text, area.Dx())
	f.Text(area.Min.X+(area.Dx()-Width(text))/2, y, text, style)
}

// Styled draws what Lip Gloss made.
func (f *Frame) Styled(x, y int, block string) { f.Canvas.Styled(x, y, f.inCharset(block)) }

// Clear blanks an area.
func (f *Frame) Clear(area Rect) {
	for y := area.Min.Y; y < area.Max.Y; y++ {
		for x := area.Min.X; x < area.Max.X; x++ {
			f.Canvas.Set(x, y, ' ', theme.Plain)
		}
	}
}

// Box frames an area, and returns its inside.
func (f *Frame) Box(area Rect, border canvas.Style, title string, titleStyle canvas.Style) Rect {
	left, top, right, bottom := area.Min.X, area.Min.Y, area.Max.X-1, area.Max.Y-1
	if left >= right || top >= bottom {
		return Rect{}
	}
	across, down := f.Look.Symbol('─'), f.Look.Symbol('│')
	for x := left + 1; x < right; x++ {
		f.Canvas.Set(x, top, across, border)
		f.Canvas.Set(x, bottom, across, border)
	}
	for y := top + 1; y < bottom; y++ {
		f.Canvas.Set(left, y, down, border)
		f.Canvas.Set(right, y, down, border)
	}
	f.set(left, top, '╭', border)
	f.set(right, top, '╮', border)
	f.set(left, bottom, '╰', border)
	f.set(right, bottom, '╯', border)
	f.Label(area, top, title, titleStyle)
	return area.Inset(1)
}

// Label sets text into the middle of a row of area, with a space either side.
func (f *Frame) Label(area Rect, y int, text string, style canvas.Style) {
	if text = Fit(text, area.Dx()-4); text != "" {
		x := area.Min.X + (area.Dx()-Width(text))/2
		f.set(x-1, y, ' ', style)
		f.set(f.Text(x, y, text, style), y, ' ', style)
	}
}

// Width is how many columns text takes.
func Width(text string) int { return canvas.Width(text) }

// Fit cuts text to a width.
func Fit(text string, width int) string {
	if len(text) <= width || Width(text) <= width {
		return text
	}
	return ansi.TruncateWc(text, max(width, 0), "…")
}

// Name is a player's name, safe to draw whatever lobby it came from.
func Name(name proto.Name) string { return Fit(proto.Clean(string(name)), proto.MaxNameWidth) }

// Paint gives text a style inside a Lip Gloss block.
func Paint(style canvas.Style, text string) string { return glossStyle(style).Render(text) }

// glossStyle is the Lip Gloss form of a style.
func glossStyle(style canvas.Style) lipgloss.Style {
	gloss := lipgloss.NewStyle().Bold(style.Attr&canvas.Bold != 0).Reverse(style.Attr&canvas.Reverse != 0)
	if style.FG != 0 {
		gloss = gloss.Foreground(style.FG.Color())
	}
	return gloss
}
