package draw

import "github.com/lolgrid/lolgrid/engine"

// The logo is seven letters, one in each piece's colour.
var logo = [...]struct {
	ink  engine.Cell
	rows [logoDown]string
}{
	{engine.Z, [...]string{"#..", "#..", "#..", "#..", "###"}},
	{engine.L, [...]string{"###", "#.#", "#.#", "#.#", "###"}},
	{engine.O, [...]string{"#..", "#..", "#..", "#..", "###"}},
	{engine.S, [...]string{"####", "#...", "#.##", "#..#", "####"}},
	{engine.I, [...]string{"###", "#.#", "##.", "#.#", "#.#"}},
	{engine.J, [...]string{"###", ".#.", ".#.", ".#.", "###"}},
	{engine.T, [...]string{"##.", "#.#", "#.#", "#.#", "##."}},
}

const logoAcross, logoDown = 28, 5

// LogoSize is the room that the logo takes at a scale.
func LogoSize(scale Scale) (width, height int) { return scale.Size(logoAcross, logoDown) }

// Logo draws the name of the game in blocks.
func (f *Frame) Logo(x, y int, scale Scale) {
	for _, letter := range logo {
		var picture tiles
		for row, marks := range letter.rows {
			for column, mark := range marks {
				if mark == '#' {
					picture[row][column] = tileOf(letter.ink)
				}
			}
		}
		across := len(letter.rows[0])
		f.tiles(x, y, &picture, across, logoDown, scale)
		width, _ := scale.Size(across+1, 0)
		x += width
	}
}
