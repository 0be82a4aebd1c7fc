package canvas

import (
	"bytes"
	"unicode"
	"unicode/utf8"
)

// Cell is one column of one row. It is eight bytes with no pointer, so a frame
// is quick to clear, compare and copy. The zero Cell is blank.
type Cell struct {
	code  int32 // a rune, or if clustered an offset into Canvas.clusters
	style Style
	shape shape
}

// Narrow is the cell of a rune that is one column wide.
func Narrow(r rune, s Style) Cell { return Cell{code: r, style: s} }

// shape is zero for one narrow rune, the only thing whose width all terminals
// agree on.
type shape uint8

const (
	clustered shape = 1 << iota
	leftHalf
	rightHalf
)

// visible is a cell as a terminal shows it, so that cells which look alike are
// equal. Half of a wide character is blanked here, so that Set need not check for it.
func (c *Canvas) visible(x, y int, p *Palette) Cell {
	row := c.row(y)
	at := row[x]
	switch {
	case at.shape&leftHalf != 0 && row[x+1].shape != rightHalf,
		at.shape == rightHalf && row[x-1].shape&leftHalf == 0,
		at.shape == 0 && (at.code == ' ' || unicode.IsControl(at.code)):
		at.code, at.shape = 0, 0
	}
	if c.ASCII {
		at = c.asciiCell(at)
	}
	at.style.FG, at.style.BG = p.alike[at.style.FG], p.alike[at.style.BG]
	if at.blank() {
		at.style = Style{BG: at.style.BG}
	}
	return at
}

// blank reports whether a visible cell shows only its background.
func (c Cell) blank() bool { return c.code == 0 && c.shape == 0 && c.style.Attr&Reverse == 0 }

// pen is the style nearest to the current one that draws a visible cell.
func (c Cell) pen(current Style) Style {
	if c.blank() {
		return Style{FG: current.FG, BG: c.style.BG, Attr: current.Attr &^ Reverse}
	}
	return c.style
}

func (c *Canvas) cluster(of Cell) []byte { return c.clusters[of.code+1:][:c.clusters[of.code]] }

func (c *Canvas) appendGlyph(dst []byte, visible Cell) []byte {
	switch {
	case visible.shape&clustered != 0:
		return append(dst, c.cluster(visible)...)
	case visible.shape == rightHalf:
		return dst
	case visible.code == 0:
		return append(dst, ' ')
	}
	return utf8.AppendRune(dst, visible.code)
}

// looksLike compares a visible cell with one of another canvas.
func (c *Canvas) looksLike(ours Cell, other *Canvas, theirs Cell) bool {
	if ours.shape&theirs.shape&clustered == 0 {
		return ours == theirs
	}
	return ours.style == theirs.style && bytes.Equal(c.cluster(ours), other.cluster(theirs))
}
