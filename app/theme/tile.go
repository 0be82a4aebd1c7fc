package theme

import (
	"github.com/lolgrid/lolgrid/app/canvas"
	"github.com/lolgrid/lolgrid/engine"
)

// Tile is what one square of a picture shows: a cell of the engine's, or one of those below.
type Tile = engine.Cell

// lastCell is the last of the engine's cells, which end with the pieces' second shades.
const lastCell = engine.Penalty + engine.O

// The tiles that are no part of a board.
const (
	Dotted    Tile = lastCell + 1 + iota // empty, in the player's own well
	Faded                                // a cell of a rival who is out
	Glowing                              // in a line that is being cleared
	Suggested                            // where a piece had better go
	ghosts                               // one for each piece
	tiles     = ghosts + engine.O
)

// Ghost is the tile that shows where a piece will land.
func Ghost(kind engine.Cell) Tile { return ghosts + kind - engine.I }

// Solid reports whether a tile is part of a piece or a penalty.
func Solid(t Tile) bool { return t != engine.Empty && t <= lastCell || t == Faded }

// Sprites are the characters of every tile at every size. They are worked out once,
// so that drawing a board is only copying.
type Sprites struct {
	Half   [tiles][tiles]canvas.Cell // one tile above another
	Full   [tiles][2]canvas.Cell
	Double [2][tiles][4]canvas.Cell // the upper row, and the lower
}

func (g *Glyphs) sprites() (s Sprites) {
	for t := range tiles {
		for below := range tiles {
			s.Half[t][below] = g.halves(t, below)
		}
		columns := g.columns(t)
		s.Full[t] = columns
		s.Double[0][t] = [4]canvas.Cell{columns[0], columns[1], columns[0], columns[1]}
		s.Double[1][t] = s.Double[0][t]
	}
	// A large tile has its dot lower, in its corner.
	s.Full[Dotted][1] = canvas.Narrow(g.Symbol('·'), canvas.Style{FG: Grid})
	s.Double[1][Dotted][3] = canvas.Narrow('.', canvas.Style{FG: Grid})
	return s
}

func (g *Glyphs) columns(t Tile) [2]canvas.Cell {
	glyphs, style := g.Block, canvas.Style{FG: inkOf(t)}
	switch {
	case t == engine.Empty, t == Dotted:
		return [2]canvas.Cell{}
	case t == engine.Penalty, t == Faded:
		glyphs = g.Penalty
	case t == Glowing:
		glyphs, style = [2]rune{g.Symbol('▓'), g.Symbol('▓')}, Plain
	case t == Suggested:
		glyphs, style = pair("<>"), canvas.Style{FG: Good, Attr: canvas.Bold}
	case t >= ghosts && g.plainGlyphs:
		glyphs, style = g.Ghost, Plain
	case t >= ghosts:
		glyphs, style.FG = g.Ghost, inkOf(t-ghosts+engine.I)
	}
	if Solid(t) && g.Filled {
		style.Attr = canvas.Reverse
	}
	return [2]canvas.Cell{canvas.Narrow(glyphs[0], style), canvas.Narrow(glyphs[1], style)}
}

func (g *Glyphs) halves(top, bottom Tile) canvas.Cell {
	sign := func(r rune, style canvas.Style) canvas.Cell {
		if g.ASCII && g.plainGlyphs {
			style = Plain
		}
		return canvas.Narrow(g.Symbol(r), style)
	}
	if top <= lastCell { // too small for shades
		top = top.Unshaded()
	}
	if bottom <= lastCell {
		bottom = bottom.Unshaded()
	}
	switch above, below := Solid(top), Solid(bottom); {
	case above && below && (top == bottom || g.Colourless || g.ASCII):
		return sign('█', canvas.Style{FG: inkOf(top)})
	case above && below && bottom == engine.O:
		// O may have the terminal's own text colour, which cannot be used as a background.
		return sign('▄', canvas.Style{FG: inkOf(bottom), BG: inkOf(top)})
	case above && below:
		return sign('▀', canvas.Style{FG: inkOf(top), BG: inkOf(bottom)})
	case above:
		return sign('▀', canvas.Style{FG: inkOf(top)})
	case below:
		return sign('▄', canvas.Style{FG: inkOf(bottom)})
	case top == Suggested || bottom == Suggested:
		return sign('+', Success)
	case top >= ghosts || bottom >= ghosts:
		return sign('·', Quiet)
	}
	return canvas.Cell{}
}
