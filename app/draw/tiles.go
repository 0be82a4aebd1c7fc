package draw

import (
	"github.com/lolgrid/lolgrid/app/canvas"
	"github.com/lolgrid/lolgrid/app/theme"
	"github.com/lolgrid/lolgrid/engine"
)

// Scale is the size at which cells are drawn.
type Scale int

// A Half cell is one column and half a row, a Full one two columns and a row.
const (
	Half Scale = iota
	Full
	Double
)

// Size is the columns and rows that so many cells take.
func (s Scale) Size(across, down int) (width, height int) {
	if s == Half {
		return across, (down + 1) / 2
	}
	return across * 2 * int(s), down * int(s)
}

// Well is the columns and rows of a board with its frame.
func (s Scale) Well() (width, height int) {
	width, height = s.Size(engine.Width, engine.Height)
	return width + 2, height + 2
}

type texture uint8

const (
	bare texture = iota
	dotted
	ghost
	glowing
	block
	brick // of a penalty
)

// dots mark empty cells. A large cell has its dot lower, in its corner.
var dots = [...]rune{Full: '·', Double: '.'}

// tile is how one cell looks.
type tile struct {
	texture texture
	ink     canvas.Ink
}

// tiles is a picture of a board, or of anything smaller.
type tiles [engine.Height][engine.Width]tile

func tileOf(cell engine.Cell) tile {
	if cell == engine.Penalty {
		return tile{brick, theme.Of(cell)}
	}
	return tile{block, theme.Of(cell)}
}

func tilesOf(board *engine.Board, empty texture) (t tiles) {
	for y := range board {
		for x, cell := range board[y] {
			if t[y][x] = (tile{empty, theme.Grid}); cell != engine.Empty {
				t[y][x] = tileOf(cell)
			}
		}
	}
	return t
}

func (t *tiles) put(cells [4]engine.Point, look tile) {
	for _, cell := range cells {
		if cell.Y >= 0 {
			t[cell.Y][cell.X] = look
		}
	}
}

// grey drains the colour from a board that is out of the game.
func (t *tiles) grey() {
	for y := range t {
		for x, tile := range t[y] {
			if tile.texture >= block {
				t[y][x] = tileOf(engine.Penalty)
			}
		}
	}
}

// tiles draws the top left of a picture, so many cells across and down.
func (f *Frame) tiles(x, y int, t *tiles, across, down int, scale Scale) {
	for row := range down {
		for column := range across {
			switch {
			case scale != Half:
				f.tile(x+column*2*int(scale), y+row*int(scale), t[row][column], int(scale))
			case row%2 == 0:
				f.halves(x+column, y+row/2, t[row][column], t[row+1][column])
			}
		}
	}
}

func (f *Frame) tile(x, y int, t tile, size int) {
	glyphs, style := f.Look.Block, canvas.Style{FG: t.ink}
	switch t.texture {
	case bare:
		return
	case dotted:
		f.set(x+2*size-1, y+size-1, dots[size], style)
		return
	case ghost:
		glyphs = f.Look.Ghost
	case glowing:
		glyphs = [2]rune{f.Look.Sign('▓'), f.Look.Sign('▓')}
	case brick:
		glyphs = f.Look.Penalty
	}
	if t.texture >= block && f.Look.Filled {
		style.Attr = canvas.Reverse // shares its colour with the ghost, which saves sending it twice
	}
	for row := range size {
		for column := range 2 * size {
			f.Canvas.Set(x+column, y+row, glyphs[column%2], style)
		}
	}
}

// halves draws two cells, one above the other, in one character.
func (f *Frame) halves(x, y int, top, bottom tile) {
	switch above, below := top.texture >= block, bottom.texture >= block; {
	case above && below && (top.ink == bottom.ink || f.Look.Colourless || f.Look.ASCII):
		f.set(x, y, '█', canvas.Style{FG: top.ink})
	case above && below:
		f.set(x, y, '▀', canvas.Style{FG: top.ink, BG: bottom.ink})
	case above:
		f.set(x, y, '▀', canvas.Style{FG: top.ink})
	case below:
		f.set(x, y, '▄', canvas.Style{FG: bottom.ink})
	case top.texture == ghost || bottom.texture == ghost:
		f.set(x, y, '·', theme.Quiet)
	}
}

// piece draws a piece in the middle of an area.
func (f *Frame) piece(area Rect, kind engine.Cell, look tile, scale Scale) {
	var picture tiles
	cells := engine.Shape(kind)
	left, top, across := cells[0].X, cells[0].Y, 0
	for _, cell := range cells {
		left, top = min(left, cell.X), min(top, cell.Y)
	}
	for _, cell := range cells {
		picture[cell.Y-top][cell.X-left] = look
		across = max(across, cell.X-left+1)
	}
	width, _ := scale.Size(across, 2)
	f.tiles(area.Min.X+(area.Dx()-width)/2, area.Min.Y, &picture, across, 2, scale)
}

// Pieces shows all seven in a row, as a sample of the theme.
func (f *Frame) Pieces(area Rect) {
	scale, step := Full, area.Dx()/7
	if step < 8 {
		scale = Half
	}
	for at := range 7 {
		kind := engine.I + engine.Cell(at)
		f.piece(At(area.Min.X+at*step, area.Min.Y, step, 2), kind, tileOf(kind), scale)
	}
}
