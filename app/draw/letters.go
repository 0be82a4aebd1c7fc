package draw

import (
	"github.com/lolgrid/lolgrid/app/theme"
	"github.com/lolgrid/lolgrid/engine"
)

// glyph is a letter or a digit, five cells high.
type glyph [logoDown]string

func (t *tiles) stamp(x, y int, rows []string, fill theme.Tile) {
	for row, marks := range rows {
		for column, mark := range marks {
			if mark == '#' {
				t[y+row][x+column] = fill
			}
		}
	}
}

var digits = [...]glyph{
	1: {"###.", ".##.", ".##.", ".##.", "####"},
	2: {"####", "...#", "####", "#...", "####"},
	3: {"####", "...#", ".###", "...#", "####"},
}

// letter is a glyph in the colour of a piece.
type letter struct {
	ink  engine.Cell
	rows glyph
}

// The logo is seven letters, one in each piece's colour.
var logo = []letter{
	{engine.Z, glyph{"#..", "#..", "#..", "#..", "###"}},
	{engine.L, glyph{"###", "#.#", "#.#", "#.#", "###"}},
	{engine.O, glyph{"#..", "#..", "#..", "#..", "###"}},
	{engine.S, glyph{"####", "#...", "#.##", "#..#", "####"}},
	{engine.I, glyph{"###", "#.#", "##.", "#.#", "#.#"}},
	{engine.J, glyph{"###", ".#.", ".#.", ".#.", "###"}},
	{engine.T, glyph{"##.", "#.#", "#.#", "#.#", "##."}},
}

var winner = []letter{
	{engine.Z, glyph{"#...#", "#...#", "#.#.#", "#.#.#", "#####"}},
	{engine.L, glyph{"###", ".#.", ".#.", ".#.", "###"}},
	{engine.O, glyph{"#..#", "##.#", "####", "#.##", "#..#"}},
	{engine.S, glyph{"#..#", "##.#", "####", "#.##", "#..#"}},
	{engine.I, glyph{"###", "#..", "##.", "#..", "###"}},
	{engine.T, glyph{"###", "#.#", "##.", "#.#", "#.#"}},
}

const logoAcross, winnerAcross, logoDown = 28, 27, 5

// LogoSize is the room that the logo takes at a scale.
func LogoSize(scale Scale) (width, height int) { return scale.Size(logoAcross, logoDown) }

// Logo writes the name of the game in blocks across an area, as large as fits.
func Logo(f *Frame, area Rect) { drawLargestWord(f, area, logo, logoAcross, Half) }

// Winner writes WINNER in blocks across an area, as large as fits, and in its last rows.
func Winner(f *Frame, area Rect) { drawLargestWord(f, area, winner, winnerAcross, smallestWinner(f)) }

// MinWinnerSize is the least room in which Winner draws anything.
func MinWinnerSize(f *Frame) (width, height int) {
	return smallestWinner(f).Size(winnerAcross, logoDown)
}

func smallestWinner(f *Frame) Scale {
	if f.Look.ASCII { // which has no half blocks to make letters of
		return Full
	}
	return Half
}

func drawLargestWord(f *Frame, area Rect, letters []letter, across int, smallest Scale) {
	for scale := Double; scale >= smallest; scale-- {
		if width, height := scale.Size(across, logoDown); width <= area.Dx() && height <= area.Dy() {
			drawWord(f, Centred(area, width, height).Min.X, area.Max.Y-height, letters, scale)
			return
		}
	}
}

func drawWord(f *Frame, x, y int, letters []letter, scale Scale) {
	for _, letter := range letters {
		var picture tiles
		picture.stamp(0, 0, letter.rows[:], letter.ink)
		across := len(letter.rows[0])
		picture.draw(f, x, y, across, logoDown, scale)
		width, _ := scale.Size(across+1, 0)
		x += width
	}
}
