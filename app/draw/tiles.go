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

// tiles is a picture of a board, or of anything smaller.
type tiles [engine.Height][engine.Width]theme.Tile

// markEmpty puts a dot in each empty square.
func (t *tiles) markEmpty() {
	for y := range t {
		for x, tile := range &t[y] {
			if tile == engine.Empty {
				tile = theme.Dotted
			}
			t[y][x] = tile
		}
	}
}

func (t *tiles) put(cells [4]engine.Point, fill theme.Tile) {
	for _, cell := range cells {
		if cell.Y >= 0 {
			t[cell.Y][cell.X] = fill
		}
	}
}

// headroom counts the empty rows above the stack.
func (t *tiles) headroom() int {
	for y := range t {
		if t[y] != [engine.Width]theme.Tile{} {
			return y
		}
	}
	return engine.Height
}

// grey takes the colour from a board that is out of the game.
func (t *tiles) grey(fill theme.Tile) {
	for y := range t {
		for x, tile := range &t[y] {
			if theme.Solid(tile) {
				t[y][x] = fill
			}
		}
	}
}

// draw draws the top left of a picture, so many squares across and down.
func (t *tiles) draw(f *Frame, x, y, across, down int, scale Scale) {
	var line [4 * engine.Width]canvas.Cell
	sprites := &f.Look.Sprites
	width, height := scale.Size(across, down)
	for row := range height {
		switch scale {
		case Half:
			for column, top := range t[2*row][:across] {
				line[column] = sprites.Half[top][t[2*row+1][column]]
			}
		case Full:
			for column, tile := range t[row][:across] {
				*(*[2]canvas.Cell)(line[2*column:]) = sprites.Full[tile]
			}
		case Double:
			for column, tile := range t[row/2][:across] {
				*(*[4]canvas.Cell)(line[4*column:]) = sprites.Double[row%2][tile]
			}
		}
		f.Canvas.Put(x, y+row, line[:width])
	}
}

// drawPiece draws a piece in the middle of an area.
func drawPiece(f *Frame, area Rect, kind engine.Cell, fill theme.Tile, scale Scale) {
	var picture tiles
	cells := engine.Shape(kind)
	left, top, across := cells[0].X, cells[0].Y, 0
	for _, cell := range cells {
		left, top = min(left, cell.X), min(top, cell.Y)
	}
	for _, cell := range cells {
		picture[cell.Y-top][cell.X-left] = fill
		across = max(across, cell.X-left+1)
	}
	width, _ := scale.Size(across, 2)
	picture.draw(f, area.Min.X+(area.Dx()-width)/2, area.Min.Y, across, 2, scale)
}

// Pieces shows all seven in a row, as a sample of the theme.
func Pieces(f *Frame, area Rect) {
	if area.Dy() < 2 {
		return
	}
	scale, step := Full, area.Dx()/7
	if step < 8 {
		scale = Half
	}
	for at := range 7 {
		kind := engine.I + engine.Cell(at)
		drawPiece(f, At(area.Min.X+at*step, area.Min.Y, step, 2), kind, kind, scale)
	}
}
