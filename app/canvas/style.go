package canvas

import (
	"image/color"
	"strings"

	uv "github.com/charmbracelet/ultraviolet"
	"github.com/charmbracelet/x/ansi"
)

// Ink is a slot in a Palette. Ink 0 is the terminal's own colour.
type Ink uint8

// Color stands for the ink in a Lip Gloss style, for Styled to read back.
func (i Ink) Color() color.Color { return ansi.IndexedColor(i) }

// Attr is a set of text attributes.
type Attr uint8

// The attributes.
const (
	Bold Attr = 1 << iota
	Reverse
)

// Style is how a cell is drawn.
type Style struct {
	FG, BG Ink
	Attr   Attr
}

// Styled draws a block of Lip Gloss output with its top left corner at x, y.
// It follows the block's attributes and inks, and drops every other escape.
func (c *Canvas) Styled(x, y int, block string) {
	parser := ansi.GetParser()
	defer ansi.PutParser(parser)
	var (
		pen   uv.Style
		style Style
	)
	for column := x; block != "" && y < c.height; {
		var size int
		switch block[0] {
		case '\n':
			column, y, size = x, y+1, 1
		case ansi.ESC:
			var escape string
			escape, _, size, _ = ansi.DecodeSequence(block, ansi.NormalState, parser)
			if ansi.HasCsiPrefix(escape) && parser.Command() == 'm' {
				uv.ReadStyle(parser.Params(), &pen)
				style = styleOf(pen)
			}
		default:
			if size = strings.IndexAny(block, "\n\x1b"); size < 0 {
				size = len(block)
			}
			column = c.Text(column, y, block[:size], style)
		}
		block = block[size:]
	}
}

func styleOf(pen uv.Style) Style {
	style := Style{FG: inkOf(pen.Fg), BG: inkOf(pen.Bg)}
	if pen.Attrs&uv.AttrBold != 0 {
		style.Attr |= Bold
	}
	if pen.Attrs&uv.AttrReverse != 0 {
		style.Attr |= Reverse
	}
	return style
}

func inkOf(c color.Color) Ink {
	slot, _ := c.(ansi.IndexedColor)
	return Ink(slot)
}
