// Package theme decides how lolgrid looks: the inks (palette slots) that screens draw in,
// and the colours and glyphs that each theme gives them on each kind of terminal.
package theme

import (
	"github.com/lolgrid/lolgrid/app/canvas"
	"github.com/lolgrid/lolgrid/engine"
)

// The inks. Those below Dim are the cells' own, in the engine's order.
const (
	Dim    canvas.Ink = iota + canvas.Ink(lastCell) + 1 // labels and hints
	Line                                                // frames
	Grid                                                // the dots of an empty well
	Accent                                              // titles and the selection
	Gold                                                // you, and your attacks
	Danger
	Good
	teams // one for each of teamCells
)

func inkOf(tile Tile) canvas.Ink {
	if tile == Faded {
		return Grid
	}
	return canvas.Ink(tile)
}

// Styles of text.
var (
	Plain   = canvas.Style{}
	Strong  = canvas.Style{Attr: canvas.Bold}
	Quiet   = canvas.Style{FG: Dim}
	Border  = canvas.Style{FG: Line}
	Title   = canvas.Style{FG: Accent, Attr: canvas.Bold}
	Chosen  = canvas.Style{FG: Accent, Attr: canvas.Bold | canvas.Reverse}
	Bright  = canvas.Style{FG: Gold, Attr: canvas.Bold}
	Alarm   = canvas.Style{FG: Danger, Attr: canvas.Bold}
	Success = canvas.Style{FG: Good, Attr: canvas.Bold}
)

// teamCells lend their colours to the teams. Red and yellow are left for danger and for the player.
var teamCells = [...]engine.Cell{engine.J, engine.S, engine.T, engine.L, engine.I}

// TeamCell is the piece in a team's colour. Teams count from 1.
func TeamCell(team int) engine.Cell { return teamCells[(team-1)%len(teamCells)] }

// Team is the style of a team's names. Team 0 is none.
func Team(team int) canvas.Style {
	if team <= 0 {
		return Strong
	}
	return canvas.Style{FG: teams + canvas.Ink((team-1)%len(teamCells)), Attr: canvas.Bold}
}

// Piece is the style of text in a piece's colour.
func Piece(kind engine.Cell) canvas.Style { return canvas.Style{FG: inkOf(kind)} }
