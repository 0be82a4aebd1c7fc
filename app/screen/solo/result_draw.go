package solo

import (
	"errors"
	"fmt"
	"strconv"
	"time"

	"github.com/lolgrid/lolgrid/app/canvas"
	"github.com/lolgrid/lolgrid/app/draw"
	"github.com/lolgrid/lolgrid/app/profile"
	"github.com/lolgrid/lolgrid/app/theme"
	"github.com/lolgrid/lolgrid/app/ui"
	"github.com/lolgrid/lolgrid/engine"
	"github.com/lolgrid/lolgrid/engine/figures"
	"github.com/lolgrid/lolgrid/proto"
)

const (
	panelWidth  = 50
	paceSamples = 10 // that the chart's pace is an average of
	chartRows   = 5  // the fewest that are worth drawing, with a title and an axis
)

// Draw implements ui.Screen.
func (s *Result) Draw(env *ui.Env, f *draw.Frame) {
	game, result := s.game.round.Game(), s.result()
	title, headline := draw.Span{Text: "GAME OVAR", Style: theme.Alarm}, theme.Strong
	if result.Finished {
		title = draw.Span{Text: "DUN!", Style: theme.Success}
	}
	if s.isBest() {
		title.Style, headline = theme.Bright, theme.Bright
		draw.Celebrate(f, f.Body(), s.savedAt)
	}
	f.Header(s.game.title())
	board := draw.Rival{Name: draw.Name(proto.Name(s.replay.Name)), Board: game.Board(), Own: true, Out: !result.Finished}
	well, area := draw.BoardsAndPanel(f, []draw.Rival{board}, panelWidth, title)
	if s.isBest() { // a small window has no other room for it
		draw.Celebrate(f, well.Inset(1), s.savedAt)
	}

	area.Min.Y = drawHeadline(f, area, ui.Headline(result), headline)
	area.Min.Y = f.CentredText(area, s.comparison(), s.rankNote(env))
	area.Min.Y = s.drawFigures(env, f, below(area))
	area.Min.Y = s.drawSplits(f, below(area))
	s.drawCharts(f, below(area))
}

// below leaves a blank row.
func below(area draw.Rect) draw.Rect {
	return draw.At(area.Min.X, area.Min.Y+1, area.Dx(), area.Dy()-1)
}

func (s *Result) isBest() bool { return s.saved != nil && s.saved.Entry.Best }

// comparison sets the game against the best that stood before it.
func (s *Result) comparison() draw.Span {
	result, best := s.result(), s.game.best.Summary.Result()
	switch {
	case s.isBest() && s.game.best.Found:
		return draw.Span{Text: "★ New personal best, by " + margin(result, best) + " ★", Style: theme.Bright}
	case s.isBest():
		return draw.Span{Text: "★ New personal best ★", Style: theme.Bright}
	case !s.game.best.Found:
		return draw.Span{}
	case result.Ranked() && best.Beats(result):
		return draw.Span{Text: margin(best, result) + " short of your best, " + ui.Headline(best)}
	}
	return draw.Span{Text: "Your best is " + ui.Headline(best)}
}

// margin is by how much one game beats another. Time settles a tie.
func margin(better, worse engine.Result) string {
	switch headline := better.Mode.Info().Headline; {
	case headline == engine.FigureScore && better.Stats.Score > worse.Stats.Score:
		return ui.Count(better.Stats.Score-worse.Stats.Score, "point")
	case headline == engine.FigureLines && better.Stats.Lines > worse.Stats.Lines:
		return ui.Count(better.Stats.Lines-worse.Stats.Lines, "line")
	}
	return fmt.Sprintf("%.3f s", (worse.Length - better.Length).Seconds())
}

// rankNote says where the game ranks on the host, or why it does not, or else how its saving went.
func (s *Result) rankNote(env *ui.Env) draw.Span {
	quiet := func(text string) draw.Span { return draw.Span{Text: text, Style: theme.Quiet} }
	switch {
	case s.saving == nil:
		return draw.Span{}
	case s.saved == nil:
		return quiet("saving…")
	}
	entry, err := s.saved.Entry, s.saved.Err
	onHost := env.Host != nil && entry.Ranked()
	switch {
	case errors.Is(err, profile.ErrReplayNotKept):
		return draw.Span{Text: "The result counts, but its replay is not kept.", Style: theme.Alarm}
	case err != nil:
		return draw.Span{Text: ui.Sentence(err.Error()), Style: theme.Alarm}
	case entry.Unranked != "":
		return draw.Span{Text: proto.Clean(entry.Unranked)}
	case entry.Rank > 0 && !entry.Best && entry.Mode != engine.Daily: // a day's board has the first attempt
		return quiet("would be " + ui.Ordinal(entry.Rank) + ", but only your best ranks")
	case entry.Rank > 0:
		return draw.Span{Text: ui.Ordinal(entry.Rank) + " on this host's leaderboard", Style: theme.Success}
	case !entry.Ranked() && entry.Mode.Info().Headline == engine.FigureTime:
		return quiet("Only a finished game sets a time.")
	case onHost && !entry.Mode.Info().Leaderboard:
		return quiet("This mode has no leaderboard.")
	case onHost && env.IsGuest():
		return quiet("Guests do not rank. Come with an ssh key!")
	case env.IsGuest():
		return quiet("replay kept until you leave")
	}
	return quiet("replay saved")
}

// drawFigures spreads the figures over as few rows as they fit, and returns the row below.
func (s *Result) drawFigures(env *ui.Env, f *draw.Frame, area draw.Rect) int {
	of := s.figures.Figures
	list := []draw.Figure{
		{Label: "time", Value: ui.Stopwatch(s.result().Length)},
		{Label: "lines", Value: strconv.Itoa(of.Lines)},
		{Label: "pieces", Value: strconv.Itoa(of.Pieces)},
	}
	list = appendRates(list, env, s.game.mode(), of)
	columns := make([][]draw.Span, len(list))
	for at, figure := range list {
		columns[at] = []draw.Span{{Text: figure.Label, Style: theme.Quiet}, {Text: figure.Value, Style: theme.Strong}}
	}
	area.Min.Y = drawColumns(f, area, columns)
	if env.KeyReleases || area.Empty() {
		return area.Min.Y
	}
	f.Centre(area, area.Min.Y, "no kpp: this terminal reports no key releases", theme.Quiet)
	return area.Min.Y + 1
}

// drawSplits shows as many splits as fit, evenly spaced up to the last. It returns the row below.
func (s *Result) drawSplits(f *draw.Frame, area draw.Rect) int {
	const columnWidth = 7
	splits, best := s.figures.Splits, s.game.best.Splits
	fit := area.Dx()/columnWidth - 1
	if len(splits) == 0 || fit < 1 {
		return area.Min.Y - 1
	}
	heading := []draw.Span{{Text: "lines", Style: theme.Quiet}, {Text: "split", Style: theme.Quiet}}
	if len(best) > 0 && s.game.mode().Rules().Goal > 0 {
		heading = append(heading, draw.Span{Text: "to best", Style: theme.Quiet})
	}
	columns := [][]draw.Span{heading}
	step := (len(splits) + fit - 1) / fit
	for at := (len(splits) - 1) % step; at < len(splits); at += step {
		column := splitAt(splits, best, at)
		columns = append(columns, column[:len(heading)])
	}
	return drawColumns(f, area, columns)
}

// drawCharts shows the pace through the game, or the score where that counts, and
// in a tall window the height of the stack too.
func (s *Result) drawCharts(f *draw.Frame, area draw.Rect) {
	series := s.figures.Series
	chart := func(area draw.Rect, title string, style canvas.Style, decimals int, value func(at int) float64) {
		if area.Dy() < chartRows || len(series) < 2 {
			return
		}
		points := make([]draw.Point, len(series))
		for at, sample := range series {
			points[at] = draw.Point{X: sample.At.Seconds(), Y: value(at)}
		}
		draw.Chart{
			Lines: []draw.Line{{Points: points, Style: style}}, From: "0:00", To: ui.Clock(series[len(series)-1].At),
			Format: func(y float64) string { return fmt.Sprintf("%4.*f", decimals, y) },
		}.Draw(f, area)
		f.Centre(area, area.Max.Y-1, title, theme.Quiet)
	}
	if half := area.Dy() / 2; half > 2*chartRows {
		lower := draw.At(area.Min.X, area.Max.Y-half+1, area.Dx(), half-1)
		chart(lower, "height of the stack", theme.Piece(engine.I), 0, func(at int) float64 { return float64(series[at].Height) })
		area.Max.Y -= half
	}
	if s.game.mode().Rules().Scored {
		chart(area, "score", theme.Title, 0, func(at int) float64 { return float64(series[at].Score) })
		return
	}
	chart(area, "pieces a second", theme.Title, 1, func(at int) float64 { return paceAt(series, at) })
}

// paceAt is the pieces a second over the last few samples, or over the first few.
func paceAt(series []figures.Sample, at int) float64 {
	var from figures.Sample
	if at >= paceSamples {
		from = series[at-paceSamples]
	}
	to := series[min(max(at, paceSamples-1), len(series)-1)]
	return float64(to.Pieces-from.Pieces) / max(to.At-from.At, time.Second).Seconds()
}
