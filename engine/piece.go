package engine

// Point is a position on the board. Y grows downwards; negative is above the top.
type Point struct{ X, Y int }

// Piece is a falling piece: its kind, place and orientation.
type Piece struct {
	Kind   Cell
	x, y   int8  // the top left corner of the box it turns in
	facing uint8 // quarter turns clockwise from the spawn orientation
}

const facings = 4

// shapes holds the cells of every kind and facing, inside the piece's box.
var shapes = [Penalty + 1][facings][4]Point{
	I: turnedIn(4, [4]Point{{0, 1}, {1, 1}, {2, 1}, {3, 1}}),
	S: turnedIn(3, [4]Point{{1, 0}, {2, 0}, {0, 1}, {1, 1}}),
	Z: turnedIn(3, [4]Point{{0, 0}, {1, 0}, {1, 1}, {2, 1}}),
	J: turnedIn(3, [4]Point{{0, 0}, {0, 1}, {1, 1}, {2, 1}}),
	L: turnedIn(3, [4]Point{{2, 0}, {0, 1}, {1, 1}, {2, 1}}),
	T: turnedIn(3, [4]Point{{1, 0}, {0, 1}, {1, 1}, {2, 1}}),
	O: {{{1, 0}, {2, 0}, {1, 1}, {2, 1}}}, // never turns
}

// turnedIn returns the four facings of a shape that turns in a size×size box.
func turnedIn(size int, cells [4]Point) (all [facings][4]Point) {
	for facing := range all {
		all[facing] = cells
		for i, c := range cells {
			cells[i] = Point{size - 1 - c.Y, c.X}
		}
	}
	return all
}

// Shape returns the cells of a piece as it spawns, inside a 4×2 box.
func Shape(kind Cell) [4]Point { return shapes[kind][0] }

// Spawn returns a new piece in the middle of the top two rows.
func Spawn(kind Cell) Piece { return Piece{Kind: kind, x: (Width - 4) / 2} }

// PieceAt returns a piece with this facing and box. An O has only facing 0.
func PieceAt(kind Cell, facing int, box Point) Piece {
	if kind == O {
		facing = 0
	}
	return Piece{Kind: kind, x: int8(box.X), y: int8(box.Y), facing: uint8(facing) % facings}
}

// Facing returns the quarter turns clockwise from the spawn orientation, 0 to 3.
func (p Piece) Facing() int { return int(p.facing) }

// Box returns the top left corner of the box that the piece turns in.
func (p Piece) Box() Point { return Point{int(p.x), int(p.y)} }

// Cells returns the squares that the piece covers.
func (p Piece) Cells() [4]Point {
	cells := *p.shape()
	for i := range cells {
		cells[i].X += int(p.x)
		cells[i].Y += int(p.y)
	}
	return cells
}

// Bottom returns the lowest row that the piece covers.
func (p Piece) Bottom() int {
	c := p.shape()
	return int(p.y) + max(c[0].Y, c[1].Y, c[2].Y, c[3].Y)
}

func (p Piece) shape() *[4]Point { return &shapes[p.Kind][p.facing] }

func (p Piece) shifted(dx, dy int) Piece {
	p.x += int8(dx)
	p.y += int8(dy)
	return p
}
