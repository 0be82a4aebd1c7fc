package game

import (
	"strconv"
	"time"

	"charm.land/lipgloss/v2"

	"github.com/lolgrid/lolgrid/actors/player"
	"github.com/lolgrid/lolgrid/app/draw"
	"github.com/lolgrid/lolgrid/app/theme"
	"github.com/lolgrid/lolgrid/app/ui"
)

// Draw implements ui.Screen.
func (s *Screen) Draw(env *ui.Env, f *draw.Frame) {
	match := s.match
	arena := draw.Arena{
		Game:    match.Game(),
		Message: s.message(),
		Count:   s.countdown(f),
		Over:    match.Over(),
		Covered: match.Paused() && !match.Over(),
	}
	if match.Ring() != nil {
		larboard, starboard := s.ring.neighbours(match)
		arena.Rivals, arena.Larboard = []draw.Rival{starboard, larboard}, 1
	}
	if !match.Over() { // the result takes the place of figures and effects
		arena.Figures = s.figures(env)
		s.effects.decorate(f, &arena)
	}
	f.Arena(&arena)
	s.drawHeader(env, f)
}

func (s *Screen) drawHeader(env *ui.Env, f *draw.Frame) {
	game, width := s.match.Game(), f.Window().Dx()
	var title string
	if s.session.Kind == ui.Solo {
		title = game.Mode().String()
	} else if s.session.WithPeople() {
		title = ui.RoomTitle(s.session.Lobby.Room)
	}
	left := f.Header(title)
	right := f.Right(width-1, 0, ui.Clock(game.Now()), theme.Strong)
	if s.match.Running() && !s.match.Stranded() {
		f.Before(f.Now.Add(time.Second - game.Now()%time.Second + env.MaxFrameDelay))
	}
	margin := max(left, width-right) + 1
	switch line := draw.At(margin, 0, width-2*margin, 1); {
	case !s.match.Over() && f.Before(s.giveUpBy):
		f.Banner(lipgloss.Top, 1, draw.Span{Text: "Press Esc again to give up this game.", Style: draw.NoticeStyle})
	case s.effects.showsKnockOut(f):
		f.Centre(line, 0, " ✗ "+s.effects.knockedOut+" is out ", knockOutStyle)
	default:
		s.ring.draw(f, line)
	}
}

func (s *Screen) figures(env *ui.Env) []draw.Figure {
	game := s.match.Game()
	figures := ui.AppendFigures(make([]draw.Figure, 0, 5), game, s.effects.droppedAtGameTime)
	if lobby := s.session.Lobby; lobby != nil && lobby.More {
		seat, _ := lobby.Seat(lobby.Name)
		return append(figures, draw.Figure{Label: "KOs", Value: strconv.Itoa(seat.KOs)})
	}
	if best, ok := env.Bests[game.Mode()]; ok {
		return append(figures, draw.Figure{Label: "pb", Value: ui.Headline(best.Result())})
	}
	return figures
}

// countdown is the digit to show before the start, or 0.
func (s *Screen) countdown(f *draw.Frame) int {
	const digitTime = player.Countdown / 3
	left := s.match.Countdown()
	if left == 0 || s.match.Paused() || s.match.Over() {
		return 0
	}
	f.Before(f.Now.Add((left-1)%digitTime + 1))
	return int((left + digitTime - 1) / digitTime)
}

func (s *Screen) message() []draw.Span {
	switch {
	case s.match.Over():
	case s.match.Paused():
		return []draw.Span{{Text: "PAUSED", Style: theme.Title}, {Text: "brb", Style: theme.Quiet}}
	case s.match.Countdown() > 0:
		return []draw.Span{{Text: "GET REDY", Style: theme.Strong}}
	case s.match.Stranded():
		return []draw.Span{{Text: "Finding neighbours", Style: theme.Bright}, {Text: "gravity waits", Style: theme.Quiet}}
	}
	return nil
}
