package canvas

import (
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
	"golang.org/x/text/width"
)

// ToASCII returns what stands for r on a terminal that shows only ASCII: the letter
// without its accent, or else a question mark.
func ToASCII(r rune) rune {
	if r < utf8.RuneSelf {
		return r
	}
	if parts := norm.NFD.PropertiesString(string(r)).Decomposition(); len(parts) > 0 && ascii(parts[0]) {
		return rune(parts[0])
	}
	return '?'
}

func ascii[Char byte | rune](c Char) bool { return ' ' <= c && c <= '~' }

func ambiguous(r rune) bool { return width.LookupRune(r).Kind() == width.EastAsianAmbiguous }

// asciiCell replaces a cell with one that takes the same column and holds only ASCII.
func (c *Canvas) asciiCell(cell Cell) Cell {
	switch {
	case cell.shape == rightHalf:
		cell.code = '?'
	case cell.shape&clustered != 0:
		cell.code, _ = utf8.DecodeRune(c.cluster(cell))
	}
	return Narrow(ToASCII(cell.code), cell.style)
}
