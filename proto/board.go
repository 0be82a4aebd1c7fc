package proto

import (
	"bytes"
	"errors"
	"strings"
)

// The size of a board.
const (
	BoardWidth  = 10
	BoardHeight = 20
	boardCells  = BoardWidth * BoardHeight
)

// Letters spells the cells: empty, the seven pieces, and a penalty brick.
const Letters = ".iszjltop"

const emptyRow = ".........."

var emptyCells = strings.Repeat(emptyRow, BoardHeight)

// Board is a player's locked cells in Letters, row after row, down from the highest
// row that has any. So the zero Board is empty, and most are short.
type Board string

// NewBoard makes a Board of the letters of all its cells.
func NewBoard(cells []byte) Board {
	for bytes.HasPrefix(cells, []byte(emptyRow)) {
		cells = cells[BoardWidth:]
	}
	return Board(cells)
}

const boardForm form = "MAH BORD LOOKZ LIEK DIS"

var errBoard = errors.New("a board must be 20 rows of 10 letters out of " + Letters)

// emptyTop returns the empty rows that a Board leaves out.
func (m Board) emptyTop() string { return emptyCells[len(m):] }

func (m Board) Append(b []byte) []byte {
	b = boardForm.append(b)
	for _, rows := range [...]string{m.emptyTop(), string(m)} {
		for ; rows != ""; rows = rows[BoardWidth:] {
			b = append(append(b, rows[:BoardWidth]...), '\n')
		}
	}
	return append(b, '\n')
}

func inLetters(cells []byte) bool {
	return string(cells) == emptyRow || len(bytes.TrimLeft(cells, Letters)) == 0
}

func (r *Reader) board(*fields) (Message, error) {
	for cells := make([]byte, 0, boardCells); ; {
		row, err := r.line()
		switch full := len(cells) == boardCells; {
		case err != nil:
			return nil, err
		case full && endsRows(row):
			return NewBoard(cells), nil
		case full || len(row) != BoardWidth || !inLetters(row):
			return nil, errBoard
		}
		cells = append(cells, row...)
	}
}
