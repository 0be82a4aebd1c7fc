package game

import (
	"github.com/lolgrid/lolgrid/app/arena"
	"github.com/lolgrid/lolgrid/app/canvas"
	"github.com/lolgrid/lolgrid/app/draw"
	"github.com/lolgrid/lolgrid/app/theme"
)

// longestRing is the most players that the header tries to name.
const longestRing = 8

// drawStatus gives the score of a match in a duel or between teams, and before any other game starts.
// Otherwise it names the players in the order of the ring, or counts them.
func (s *Screen) drawStatus(f *draw.Frame, line draw.Rect) {
	if !s.hasRivals() {
		return
	}
	players, room := len(s.field.Players), &s.session.Lobby.Room
	if room.FirstTo > 0 && (players == 2 || room.Teams > 0 || s.round.Countdown() > 0) {
		f.Centre(line, line.Min.Y, arena.Score(s.session.Lobby), theme.Plain)
	} else if players > longestRing || !s.drawRing(f, line) {
		f.Centre(line, line.Min.Y, s.view.StillIn(), theme.Strong)
	}
}

// drawRing reports whether the names fit.
func (s *Screen) drawRing(f *draw.Frame, line draw.Rect) bool {
	const arrow = " ▸ "
	spans, width := make([]draw.Span, 0, longestRing), -draw.Width(arrow)
	for at := range s.field.Players {
		c := s.field.Players[(s.field.Own+at)%len(s.field.Players)]
		span := draw.Span{Text: "YOU", Style: theme.Bright}
		if at > 0 {
			span = draw.Span{Text: arena.Name(c), Style: canvas.Style{FG: theme.Team(c.Team).FG}}
		}
		if c.Out {
			span = draw.Span{Text: "✗ " + span.Text, Style: theme.Quiet}
		}
		spans, width = append(spans, span), width+draw.Width(span.Text)+draw.Width(arrow)
	}
	if width > line.Dx() {
		return false
	}
	x := line.Min.X + (line.Dx()-width)/2
	for at, span := range spans {
		if at > 0 {
			x = f.Text(x, line.Min.Y, arrow, theme.Quiet)
		}
		x = f.Text(x, line.Min.Y, span.Text, span.Style)
	}
	return true
}
