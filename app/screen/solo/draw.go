package solo

import (
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/lolgrid/lolgrid/app/arena"
	"github.com/lolgrid/lolgrid/app/draw"
	"github.com/lolgrid/lolgrid/app/profile"
	"github.com/lolgrid/lolgrid/app/theme"
	"github.com/lolgrid/lolgrid/app/ui"
	"github.com/lolgrid/lolgrid/engine"
	"github.com/lolgrid/lolgrid/engine/figures"
)

const (
	endWarning  = 10 * time.Second // the time left turns red from here on
	splitsWidth = 15
)

// Draw implements ui.Screen.
func (s *Screen) Draw(env *ui.Env, f *draw.Frame) {
	game, a := s.round.Game(), s.play.Arena(f)
	a.Figures = s.figures
	switch drop := s.round.LastDrop(); {
	case a.Count > 0:
		a.Message = append(a.Message, s.countdownNote(env)...)
	case a.Covered:
	case drop.Returned:
		a.Suggestion = drop.Piece
		a.Hint = []draw.Span{{Text: ui.Count(drop.Faults, "key") + " too many", Style: theme.Alarm}}
		for _, name := range shortestKeys(env, drop.Piece) {
			a.Hint = append(a.Hint, draw.Span{Text: name, Style: theme.Bright})
		}
	case s.hint.isFor(game):
		a.Suggestion = s.hint.move.Piece
	}
	a.Draw(f)
	if game.Mode().Rules().Goal > 0 {
		board := a.DrawRivals(f)
		s.drawSplits(f, draw.At(board.Max.X+1, board.Min.Y+1, f.Window().Dx()-board.Max.X-1, board.Dy()-2))
	}
	status := s.status(env)
	if f.ShowUntil(s.confirmBy) {
		status = draw.Span{Text: " Press " + s.play.Controls.Retry.Help().Key + " again for a new game. ", Style: draw.NoticeStyle}
	}
	f.Centre(s.play.Header(env, f, s.title()), 0, status.Text, status.Style)
}

func (s *Screen) title() string {
	if s.session.From != nil {
		return "practice"
	}
	return ui.ModeTitle(s.mode())
}

// countdownNote says during the countdown what the player could not guess.
func (s *Screen) countdownNote(env *ui.Env) []draw.Span {
	if s.mode().Rules().Finesse && !env.KeyReleases {
		return []draw.Span{{Text: "tap, never hold", Style: theme.Bright}}
	}
	if s.mode() == engine.Daily && env.Host != nil {
		return []draw.Span{s.dailyNote(env)}
	}
	return nil
}

// dailyNote says whether a daily game on a host ranks.
func (s *Screen) dailyNote(env *ui.Env) draw.Span {
	switch {
	case env.IsGuest():
		return draw.Span{Text: "guests do not rank", Style: theme.Plain}
	case s.session.Unranked != "":
		return draw.Span{Text: "a retry: not ranked", Style: theme.Plain}
	}
	return draw.Span{Text: "this attempt ranks", Style: theme.Bright}
}

// status is the one thing that most needs saying, for the header.
func (s *Screen) status(env *ui.Env) draw.Span {
	game := s.round.Game()
	rules := game.Mode().Rules()
	lead, hasLead := s.play.Figures().Ahead(figures.Figures{Splits: s.best.Splits})
	switch drop := s.round.LastDrop(); {
	case drop.Returned:
		return draw.Span{Text: "shortest:  " + strings.Join(shortestKeys(env, drop.Piece), "   "), Style: theme.Bright}
	case s.hint.isFor(game):
		return draw.Span{Text: s.hint.advice(env, game), Style: theme.Success}
	case rules.TimeLimit > 0:
		left := draw.Span{Text: ui.Clock(rules.TimeLimit-game.Now().Truncate(time.Second)) + " left", Style: theme.Strong}
		if rules.TimeLimit-game.Now() <= endWarning {
			left.Style = theme.Alarm
		}
		return left
	case hasLead && rules.Goal > 0 && lead >= 0:
		return draw.Span{Text: fmt.Sprintf("%.2f s ahead of your best", lead.Seconds()), Style: theme.Success}
	case hasLead && rules.Goal > 0:
		return draw.Span{Text: fmt.Sprintf("%.2f s behind your best", -lead.Seconds()), Style: theme.Alarm}
	case rules.Finesse && !env.KeyReleases:
		walls := ui.FirstKeys(env.Settings.Keys, " and ", profile.WallLeft, profile.WallRight)
		return draw.Span{Text: "use " + walls + " to reach the walls", Style: theme.Quiet}
	case game.Mode() == engine.Daily && env.Host != nil:
		return s.dailyNote(env)
	case game.Mode() == engine.Daily:
		return draw.Span{Text: "today's pieces; only a host ranks them", Style: theme.Quiet}
	case s.session.From != nil:
		return draw.Span{Text: "this game is not saved", Style: theme.Quiet}
	}
	return draw.Span{}
}

func (s *Screen) appendFigures(list []draw.Figure, env *ui.Env) []draw.Figure {
	game, of := s.round.Game(), s.play.Figures()
	rules := game.Mode().Rules()
	list = appendRates(arena.Totals(list, game), env, game.Mode(), of)
	switch {
	case rules.Zen && game.Speed() == 0:
		list = append(list, draw.Figure{Label: "gravity", Value: "off"})
	case rules.Zen:
		list = append(list, draw.Figure{Label: "gravity", Value: "on"})
	case s.best.Found:
		list = append(list, draw.Figure{Label: "pb", Value: ui.Headline(s.best.Summary.Result())})
	}
	return list
}

// appendRates leaves out the counts of keys where the terminal's repeats look like presses.
// The finesse mode shows its faults anyway, because a fault makes the piece come back.
func appendRates(list []draw.Figure, env *ui.Env, mode engine.Mode, of figures.Figures) []draw.Figure {
	list = arena.AppendOwnRates(list, env, of)
	if env.KeyReleases || mode.Rules().Finesse {
		list = append(list, draw.Figure{Label: "faults", Value: strconv.Itoa(of.Faults)})
	}
	return list
}

// drawSplits lists the times at every ten lines, if there is room beside the board.
func (s *Screen) drawSplits(f *draw.Frame, area draw.Rect) {
	splits := s.play.Figures().Splits
	if area.Dx() < splitsWidth {
		return
	}
	area = draw.Centred(draw.At(area.Min.X, area.Min.Y, min(area.Dx(), splitsWidth+4), area.Dy()), splitsWidth, area.Dy())
	for at := range min(len(splits), area.Dy()) {
		y, column := area.Min.Y+at, splitAt(splits, s.best.Splits, at)
		f.Right(area.Min.X+2, y, column[0].Text, column[0].Style)
		f.Right(area.Min.X+9, y, column[1].Text, column[1].Style)
		f.Right(area.Max.X, y, column[2].Text, column[2].Style)
	}
}

// splitAt writes one split: its lines, its time, and how that compares with the best's.
func splitAt(splits, best []int64, at int) [3]draw.Span {
	elapsed := time.Duration(splits[at]) * time.Millisecond
	spans := [3]draw.Span{
		{Text: strconv.Itoa((at + 1) * figures.SplitLines), Style: theme.Quiet},
		{Text: fmt.Sprintf("%s.%d", ui.Clock(elapsed), splits[at]%1000/100), Style: theme.Plain},
	}
	if at < len(best) {
		behind := float64(splits[at]-best[at]) / 1000
		spans[2] = draw.Span{Text: fmt.Sprintf("%+.1f", behind), Style: theme.Success}
		if behind > 0 {
			spans[2].Style = theme.Alarm
		}
	}
	return spans
}
