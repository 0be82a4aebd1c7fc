package game

import (
	"fmt"
	"strings"

	"github.com/lolgrid/lolgrid/app/arena"
	"github.com/lolgrid/lolgrid/app/draw"
	"github.com/lolgrid/lolgrid/app/theme"
	"github.com/lolgrid/lolgrid/app/ui"
	"github.com/lolgrid/lolgrid/proto"
)

const (
	textWidth     = 64
	minPodiumRows = 12 // the steps and the top of the table
)

// Draw implements ui.Screen.
func (s *Result) Draw(env *ui.Env, f *draw.Frame) {
	game := s.game
	line := game.play.Header(env, f, game.title())
	f.Before(s.leaveAt())
	if !s.wonAt.IsZero() {
		f.Celebrate(f.Body(), s.wonAt)
	}
	if s.endedAt.IsZero() {
		game.drawStatus(f, line)
		s.drawLive(env, f)
		return
	}
	if seconds := game.session.Lobby.Room.Countdown; seconds > 0 {
		f.Centre(line, 0, fmt.Sprintf("next game in %d", seconds), theme.Bright)
	}
	s.drawEnd(env, f)
}

// drawLive puts the verdict in the place of the player's board, and the others play on around it.
func (s *Result) drawLive(env *ui.Env, f *draw.Frame) {
	a := s.game.arena(f)
	a.Larboard, a.Starboard = nearestRivals(a.Rivals)
	room := f.Surround(&a)
	title, text := s.game.verdict()
	panel := draw.Centred(room, min(room.Dx()-2, textWidth), 22)
	inside := f.Box(panel, theme.Border, title.Text, title.Style).Inset(1)
	inside.Min.Y = f.Prose(inside, draw.Span{Text: text, Style: theme.Strong}) + 1
	inside.Min.Y = f.Prose(inside, draw.Span{Text: s.figures(env, "\n")}) + 1
	inside.Min.Y = f.Prose(inside, draw.Span{Text: proto.Clean(s.unrated), Style: theme.Quiet}) + 1
	f.Feed(inside, a.Feed)
}

// nearestRivals are those who are still in on either side of the player's seat.
func nearestRivals(rivals []draw.Rival) (left, right int) {
	left, right = -1, -1
	for at := range rivals {
		switch {
		case rivals[at].Out:
		case right < 0:
			right = at
		default:
			left = at
		}
	}
	return left, right
}

// drawEnd gives the podium the rows that the words leave, and a winner's letters what is left then.
func (s *Result) drawEnd(env *ui.Env, f *draw.Frame) {
	lobby, body := s.game.session.Lobby, f.Body()
	title, text := s.game.verdict()
	standings := arena.Standings(lobby, s.game.field)
	podium := 0
	if len(standings) > 1 && standings[0].Place > 0 {
		podium = draw.PodiumHeight(len(standings))
	}
	above := []draw.Span{title, {Text: text, Style: theme.Plain}, {Text: arena.Score(lobby), Style: theme.Bright}}
	below := []draw.Span{{Text: s.figures(env, " · "), Style: theme.Plain}, {Text: proto.Clean(s.unrated), Style: theme.Quiet}}

	area := draw.Centred(body, textWidth+12, body.Dy())
	words := f.ProseHeight(area.Dx(), above...) + f.ProseHeight(area.Dx(), below...) + 2
	letters := 0
	if !s.wonAt.IsZero() {
		letters = min(max(body.Dy()-words-min(podium, minPodiumRows), 0), max(body.Dy()/8, 3)+1)
	}
	podium = min(podium, max(body.Dy()-words-letters, 0))
	area = draw.Centred(area, area.Dx(), letters+words+podium)

	f.Winner(draw.At(body.Min.X, area.Min.Y, body.Dx(), letters-1))
	area.Min.Y += letters
	area.Min.Y = f.Prose(area, above...) + 1
	if podium > 0 {
		f.Podium(draw.At(area.Min.X, area.Min.Y, area.Dx(), podium), standings)
		area.Min.Y += podium + 1
	}
	f.Prose(area, below...)
}

// figures has the player's totals, and after the separator their rates.
func (s *Result) figures(env *ui.Env, separator string) string {
	figures := s.game.play.Figures()
	var rates []string
	for _, rate := range s.game.rates(env) {
		rates = append(rates, rate.Value+" "+rate.Label)
	}
	return fmt.Sprintf("%s · %d sent%s%s", ui.Count(figures.Lines, "line"), figures.Sent, separator, strings.Join(rates, " · "))
}
