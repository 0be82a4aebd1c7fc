package player

import (
	"github.com/lolgrid/lolgrid/engine"
	"github.com/lolgrid/lolgrid/proto"
)

// The engine numbers its cells in the order of proto.Letters.

func wireBoard(board engine.Board) (wire proto.Board) {
	for y := range board {
		for x, cell := range &board[y] {
			wire[y][x] = uint8(cell)
		}
	}
	return wire
}

// BoardOf gives another player's board in the engine's terms.
func BoardOf(wire *proto.Board) (board engine.Board) {
	for y := range wire {
		for x, cell := range &wire[y] {
			board[y][x] = engine.Cell(cell)
		}
	}
	return board
}
