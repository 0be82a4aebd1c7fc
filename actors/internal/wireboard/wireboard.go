// Package wireboard converts a board between the engine and the wire.
package wireboard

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

// Encode returns a board as it is sent.
func Encode(board engine.Board) proto.Board {
	var letters [engine.Height * engine.Width]byte
	for y := range board {
		for x, cell := range &board[y] {
			letters[y*engine.Width+x] = proto.Letters[cell]
		}
	}
	return proto.NewBoard(letters[:])
}

// Decode returns a board that was received.
func Decode(wire proto.Board) (board engine.Board) {
	for y := engine.Height - len(wire)/engine.Width; y < engine.Height; y, wire = y+1, wire[engine.Width:] {
		for x := range engine.Width {
			board[y][x] = cellOf[wire[x]]
		}
	}
	return board
}
