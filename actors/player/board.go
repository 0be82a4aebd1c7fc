package player

import (
	"github.com/lolgrid/lolgrid/engine"
	"github.com/lolgrid/lolgrid/proto"
)

// The engine numbers its cells in the order of proto.Letters.
var cellOf = func() (cells [256]engine.Cell) {
	for cell := range engine.Penalty + 1 {
		cells[proto.Letters[cell]] = cell
	}
	return cells
}()

func wireBoard(board engine.Board) proto.Board {
	var letters [engine.Height * engine.Width]byte
	for y := range board {
		for x, cell := range &board[y] {
			letters[y*engine.Width+x] = proto.Letters[cell]
		}
	}
	return proto.NewBoard(letters[:])
}

// BoardOf gives another player's board in the engine's terms.
func BoardOf(wire proto.Board) (board engine.Board) {
	for y := engine.Height - len(wire)/engine.Width; y < engine.Height; y, wire = y+1, wire[engine.Width:] {
		for x := range engine.Width {
			board[y][x] = cellOf[wire[x]]
		}
	}
	return board
}
