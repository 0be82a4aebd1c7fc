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
	textWidth     = 76
	feedRows      = 4
	minPodiumRows = 8 // the steps and the top of the table
)

// Draw implements ui.Screen.
func (s *Result) Draw(env *ui.Env, f *draw.Frame) {
	game := s.game
	f.ShowUntil(s.leaveAt())
	if !s.wonAt.IsZero() {
		draw.Celebrate(f, f.Body(), s.wonAt)
	}
	if s.endedAt.IsZero() {
		// The player's clock has stopped, so it would be wrong for the game that goes on.
		margin := f.Header(game.title()) + 1
		game.drawStatus(f, draw.At(margin, 0, f.Window().Dx()-2*margin, 1))
		s.drawLive(env, f)
		return
	}
	game.play.Header(env, f, game.title())
	s.drawEnd(env, f)
}

// drawLive shows the verdict above the boards and the feed.
func (s *Result) drawLive(env *ui.Env, f *draw.Frame) {
	view, area := &s.game.view, f.Body()
	title, text := s.game.verdict()
	words := []draw.Span{title, {Text: text, Style: theme.Strong}, {Text: s.figures(env), Style: theme.Quiet}}
	above := f.CentredTextHeight(area.Dx(), words...) + 1
	gallery, onlyLive := view.Gallery(draw.At(0, 0, area.Dx(), area.Dy()-above-1))
	area = draw.Centred(area, area.Dx(), above+gallery.Height()+1+feedRows)

	gallery.Area = draw.At(area.Min.X, f.CentredText(area, words...)+1, area.Dx(), gallery.Height())
	page, seats := ui.Cycle(s.page, 0, max(gallery.Pages(), 1)), view.Seats(s.game.field.Own, onlyLive)
	gallery.Draw(f, page, func(at int) draw.Rival { return view.Rival(f, seats[at]) })
	area.Min.Y = gallery.Area.Max.Y
	if gallery.Pages() > 1 {
		f.Centre(area, area.Min.Y, fmt.Sprintf("page %d of %d · ↑↓ for more", page+1, gallery.Pages()), theme.Quiet)
	}
	if gallery.Pages() > 1 || area.Dy() > feedRows {
		area.Min.Y++
	}
	draw.Feed(f, area, view.Feed())
}

// drawEnd shows the verdict and the podium. The text gets its rows first, then the podium,
// and then a large WINNER. A game without places, as on a 2011 lobby, shows the player's
// board in place of the podium.
func (s *Result) drawEnd(env *ui.Env, f *draw.Frame) {
	lobby, field, body := s.game.session.Lobby, s.game.field, f.Body()
	title, text := s.game.verdict()
	above := []draw.Span{title, {Text: text, Style: theme.Plain}, {Text: arena.Score(lobby), Style: theme.Bright}}
	below := []draw.Span{{Text: s.figures(env), Style: theme.Plain}, {Text: proto.Clean(s.unrated), Style: theme.Quiet}}
	if seconds := lobby.Room.Countdown; seconds > 0 {
		below[1] = draw.Span{Text: fmt.Sprint("Next game in ", seconds), Style: theme.Bright}
	}
	standings, _ := s.standings()
	placed := len(standings) > 1 && standings[0].Place > 0

	area := draw.Centred(body, textWidth, body.Dy())
	words := f.CentredTextHeight(area.Dx(), above...) + f.CentredTextHeight(area.Dx(), below...) + 2
	letterColumns, letterRows := draw.MinWinnerSize(f)
	letters := 0
	if spare := body.Dy() - words - minPodiumRows; !s.wonAt.IsZero() && spare >= letterRows && body.Dx() >= letterColumns {
		letters = min(spare, max(body.Dy()/8, letterRows)+1)
	}
	between := draw.At(1, 0, body.Dx()-2, body.Dy()-words-letters)
	_, middle := draw.Half.Well()
	if placed {
		middle = draw.PodiumHeight(between, standings)
	}
	middle = min(middle, between.Dy())
	area = draw.Centred(area, area.Dx(), letters+words+middle)

	draw.Winner(f, draw.At(body.Min.X, area.Min.Y, body.Dx(), max(letters-1, min(letters, letterRows)))) // with few rows, the gap below is dropped
	area.Min.Y += letters
	area.Min.Y = f.CentredText(area, above...) + 1
	between = draw.At(1, area.Min.Y, between.Dx(), middle)
	switch {
	case placed:
		draw.Podium(f, between, standings)
	case field != nil:
		draw.NewGallery(between, 1).Draw(f, 0, func(int) draw.Rival { return s.game.view.Rival(f, field.Own) })
	}
	area.Min.Y += middle + 1
	f.CentredText(area, below...)
}

// figures has the player's totals and rates.
func (s *Result) figures(env *ui.Env) string {
	figures := s.game.play.Figures()
	var rates []string
	for _, rate := range arena.AppendOwnRates(nil, env, figures) {
		rates = append(rates, rate.Value+" "+rate.Label)
	}
	return fmt.Sprintf("%s · %d sent · %s", ui.Count(figures.Lines, "line"), figures.Sent, strings.Join(rates, " · "))
}
