package room

import (
	"github.com/lolgrid/lolgrid/actors/player"
	"github.com/lolgrid/lolgrid/app/arena"
	"github.com/lolgrid/lolgrid/app/draw"
	"github.com/lolgrid/lolgrid/app/theme"
	"github.com/lolgrid/lolgrid/app/ui"
	"github.com/lolgrid/lolgrid/engine"
	"github.com/lolgrid/lolgrid/proto"
	"github.com/lolgrid/lolgrid/proto/client"
)

// piecesRows is the height of the row of pieces, with the gap above it.
const piecesRows = 3

// drawSummary shows how the last game ended, or else what the first will be like.
// Its frame says what the room waits for.
func drawSummary(f *draw.Frame, box draw.Rect, lobby *client.View, field *player.Field) {
	room, waitingFor := &lobby.Room, status(lobby)
	border := theme.Border
	if room.Countdown > 0 {
		border = theme.Bright
	}
	inside := f.Box(box, border, waitingFor.Text, waitingFor.Style)
	area := draw.At(inside.Min.X+1, inside.Min.Y, inside.Dx()-2, inside.Dy())
	alone := lobby.Present() <= 1
	if unrated := proto.Clean(room.Unrated); unrated != "" && !alone {
		area.Max.Y -= 1 + draw.Width(unrated)/area.Dx()
		f.Paragraph(draw.At(area.Min.X, area.Max.Y, area.Dx(), inside.Max.Y-area.Max.Y), theme.Quiet, unrated)
	}
	if score := arena.Score(lobby); score != "" && (!alone || room.Champion != "") {
		f.Centre(area, area.Min.Y, score, theme.Bright)
		area.Min.Y++
	}
	if standings := arena.Standings(lobby, field); len(standings) > 1 && standings[0].Place > 0 && !room.Stopped {
		draw.Podium(f, draw.Centred(area, area.Dx(), draw.PodiumHeight(len(standings))), standings)
	} else {
		drawRules(f, area, room)
	}
}

func drawRules(f *draw.Frame, area draw.Rect, room *proto.Room) {
	const textRows = 4
	mode, known := engine.ModeByWire(string(room.Rules))
	if !known {
		return
	}
	area = draw.Centred(area, area.Dx(), textRows+piecesRows)
	lines := []draw.Span{
		{Text: "larboard  ▸  YOU  ▸  starboard", Style: theme.Bright},
		{Text: "The last one standing wins.", Style: theme.Plain},
		{},
		{Text: ui.Sentence(mode.Info().Description), Style: theme.Quiet},
	}
	if room.Teams > 0 {
		lines[1].Text = "The last team standing wins."
	}
	for at, line := range lines[:min(len(lines), area.Dy())] {
		f.Centre(area, area.Min.Y+at, line.Text, line.Style)
	}
	if area.Dy() == textRows+piecesRows {
		draw.Pieces(f, draw.At(area.Min.X, area.Max.Y-2, area.Dx(), 2))
	}
}
