package proto

import (
	"bytes"
	"errors"
)

// The size of a board.
const (
	BoardWidth  = 10
	BoardHeight = 20
	boardCells  = BoardWidth * BoardHeight
)

// Letters spells the cells: empty, the seven pieces, and a penalty brick.
const Letters = ".iszjltop"

// Board is a player's locked cells in Letters, row after row, down from the highest
// row that has any. So the zero Board is empty, and most are short.
type Board string

// BoardOf makes a Board of the letters of all its cells.
func BoardOf(cells []byte) Board {
	for bytes.HasPrefix(cells, []byte(emptyRow)) {
		cells = cells[BoardWidth:]
	}
	return Board(cells)
}

const (
	boardForm form = "MAH BORD LOOKZ LIEK DIS"
	emptyRow       = ".........."
)

var errBoard = errors.New("a board must be 20 rows of 10 letters out of " + Letters)

func (m Board) Append(b []byte) []byte { return append(m.appendRows(boardForm.append(b), "\n"), '\n') }

func (m Board) appendRows(b []byte, end string) []byte {
	for range BoardHeight - len(m)/BoardWidth {
		b = append(append(b, emptyRow...), end...)
	}
	for ; len(m) >= BoardWidth; m = m[BoardWidth:] {
		b = append(append(b, m[:BoardWidth]...), end...)
	}
	return b
}

func inLetters(cells []byte) bool { return len(bytes.TrimLeft(cells, Letters)) == 0 }

func (r *Reader) board(*fields) (Message, error) {
	for cells := make([]byte, 0, boardCells); ; {
		row, err := r.line()
		switch full := len(cells) == boardCells; {
		case err != nil:
			return nil, err
		case full && endsRows(row) && inLetters(cells):
			return BoardOf(cells), nil
		case full || len(row) != BoardWidth:
			return nil, errBoard
		}
		cells = append(cells, row...)
	}
}
