// Package canvas is the grid of cells that every screen draws on, and the two
// ways it reaches a terminal: whole, as a string, or as the cells that changed.
package canvas

import (
	"slices"
	"unicode"
	"unicode/utf8"

	"github.com/charmbracelet/x/ansi"
)

// maxClusterBytes bounds a run of combining marks. The longest emoji takes 35 bytes.
const maxClusterBytes = 48

// Canvas is a grid of styled cells. Drawing outside it is clipped, and drawing
// over half of a wide character blanks the other half. The zero value is empty.
type Canvas struct {
	// Widths is how the terminal measures text: most add up its runes.
	Widths ansi.Method
	// WideAmbiguous is set if the terminal draws characters of ambiguous width, such
	// as Greek letters, in two columns.
	WideAmbiguous bool
	// ASCII is set if the terminal can show nothing else. See ToASCII.
	ASCII bool

	width, height int
	cells         []Cell
	clusters      []byte // the graphemes of several runes, each after its length
}

// Reset gives the canvas a size and clears it.
func (c *Canvas) Reset(width, height int) {
	c.width, c.height = max(width, 0), max(height, 0)
	size := c.width * c.height
	c.cells = slices.Grow(c.cells[:0], size)[:size]
	clear(c.cells)
	c.clusters = c.clusters[:0]
}

// Size is the canvas's size in cells.
func (c *Canvas) Size() (width, height int) { return c.width, c.height }

// Set draws a rune that is one column wide.
func (c *Canvas) Set(x, y int, r rune, s Style) {
	if c.holds(x, y) {
		c.cells[y*c.width+x] = Cell{code: r, style: s}
	}
}

// Blank reports whether a cell is on the canvas, and has nothing drawn in it.
func (c *Canvas) Blank(x, y int) bool { return c.holds(x, y) && c.cells[y*c.width+x] == Cell{} }

// Put draws cells from x on.
func (c *Canvas) Put(x, y int, cells []Cell) {
	if skip := max(-x, 0); c.holds(x+skip, y) && skip < len(cells) {
		copy(c.row(y)[x+skip:], cells[skip:])
	}
}

// Text draws one line of text without its control characters, and returns the
// column after it.
func (c *Canvas) Text(x, y int, text string, s Style) int {
	// The fast path for ASCII. It leaves the last character, which a combining mark may follow.
	if c.holds(x, y) {
		row, cell, n := c.row(y)[x:], Cell{style: s}, 0
		for ; n < len(row) && n+1 < len(text) && ascii(text[n]) && ascii(text[n+1]); n++ {
			cell.code = rune(text[n])
			row[n] = cell
		}
		x, text = x+n, text[n:]
	}
	for text != "" {
		r, size := utf8.DecodeRuneInString(text)
		next, _ := utf8.DecodeRuneInString(text[size:])
		doubled := c.WideAmbiguous && ambiguous(r)
		if !doubled && plain(r) && (size == len(text) || plain(next)) {
			c.Set(x, y, r, s)
			x, text = x+1, text[size:]
			continue
		}
		grapheme, width := ansi.FirstGraphemeCluster(text, c.Widths)
		for width > 2 { // more than a cell holds, as in an Indic syllable: it takes several
			_, size := utf8.DecodeLastRuneInString(grapheme)
			grapheme, width = ansi.FirstGraphemeCluster(grapheme[:len(grapheme)-size], c.Widths)
		}
		if doubled && width == 1 {
			width = 2
		}
		x += c.setGrapheme(x, y, grapheme, width, s)
		text = text[len(grapheme):]
	}
	return x
}

// Width is how many columns a line of text takes on a terminal that adds up its
// runes, which is seldom less than on any other.
func Width(text string) (width int) {
	for _, r := range text {
		if !plain(r) {
			return ansi.StringWidthWc(text)
		}
		width++
	}
	return width
}

// plain runes are one column wide and never join each other, so they need no
// search for graphemes. They are nearly all that the screens draw.
func plain(r rune) bool {
	return ascii(r) || '°' <= r && r <= 'ÿ' || '←' <= r && r <= '↓' || '─' <= r && r <= '▸'
}

// setGrapheme returns how many columns the grapheme took.
func (c *Canvas) setGrapheme(x, y int, grapheme string, width int, s Style) int {
	first, size := utf8.DecodeRuneInString(grapheme)
	if width == 0 || unicode.IsControl(first) {
		return 0
	}
	if end := x + width - 1; !c.holds(x, y) || !c.holds(end, y) {
		c.Set(x, y, ' ', s)
		c.Set(end, y, ' ', s)
		return width
	}
	head := Cell{code: first, style: s}
	if size < len(grapheme) && len(grapheme) <= maxClusterBytes && utf8.ValidString(grapheme) {
		head.code, head.shape = int32(len(c.clusters)), clustered
		c.clusters = append(append(c.clusters, byte(len(grapheme))), grapheme...)
	}
	row := c.row(y)
	if width == 2 {
		head.shape |= leftHalf
		row[x+1] = Cell{style: s, shape: rightHalf}
	}
	row[x] = head
	return width
}

// String is the whole canvas as lines of styled text.
func (c *Canvas) String(p *Palette) string {
	out := make([]byte, 0, 2*len(c.cells))
	for y := range c.height {
		if y > 0 {
			out = append(out, '\n')
		}
		var pen Style
		for x := range c.textEnd(y, 0, c.width, p) {
			visible := c.visible(x, y, p)
			want := visible.pen(pen)
			out = c.appendGlyph(p.appendChange(out, pen, want), visible)
			pen = want
		}
		out = p.appendChange(out, pen, Style{})
	}
	return string(out)
}

func (c *Canvas) holds(x, y int) bool { return uint(x) < uint(c.width) && uint(y) < uint(c.height) }

func (c *Canvas) row(y int) []Cell { return c.cells[y*c.width:][:c.width] }

// textEnd is the column from which a part of a row shows nothing.
func (c *Canvas) textEnd(y, from, to int, p *Palette) int {
	row, x := c.row(y), to
	for x > from && (row[x-1] == Cell{} || c.visible(x-1, y, p) == Cell{}) {
		x--
	}
	return x
}
