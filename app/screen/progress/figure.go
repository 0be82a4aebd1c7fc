package progress

import (
	"cmp"
	"slices"
	"strconv"
	"time"

	"github.com/lolgrid/lolgrid/app/draw"
	"github.com/lolgrid/lolgrid/app/profile"
	"github.com/lolgrid/lolgrid/app/theme"
	"github.com/lolgrid/lolgrid/app/ui"
	"github.com/lolgrid/lolgrid/engine"
)

type game = profile.ProgressPoint

// figure is a number that a game can be charted by.
type figure struct {
	name         string
	of           func(game) float64
	format       func(float64) string
	lessIsBetter bool
}

var (
	length = figure{
		name: "time", of: func(g game) float64 { return float64(g.Length) },
		format: func(v float64) string { return ui.Stopwatch(time.Duration(v)) }, lessIsBetter: true,
	}
	pieces = figure{name: "pieces", of: func(g game) float64 { return float64(g.Pieces) }, format: decimals(0), lessIsBetter: true}
	lines  = figure{name: "lines", of: func(g game) float64 { return float64(g.Lines) }, format: decimals(0)}
	score  = figure{name: "score", of: func(g game) float64 { return float64(g.Score) }, format: decimals(0)}
	pace   = figure{name: "pieces a second", of: func(g game) float64 { return perSecond(g.Pieces, g) }, format: decimals(2)}
	attack = figure{name: "attack a minute", of: func(g game) float64 { return perSecond(60*g.Attack, g) }, format: decimals(1)}
)

func perSecond(count int, g game) float64 {
	return float64(count) / max(g.Length, time.Second).Seconds()
}

func decimals(places int) func(float64) string {
	return func(v float64) string { return strconv.FormatFloat(v, 'f', places, 64) }
}

// figuresOf lists what matters in a mode, the most important first.
func figuresOf(mode engine.Mode) []figure {
	switch headline := mode.Info().Headline; {
	case !mode.Solo():
		return []figure{attack, pace}
	case headline == engine.FigureTime:
		return []figure{length, pace, pieces}
	case headline == engine.FigureScore:
		return []figure{score, pace, attack}
	}
	return []figure{lines, pace}
}

// series returns the figure in each game, and in the first game that reached its best.
func (f figure) series(games []game) (each []draw.Point, best draw.Point) {
	for at, g := range games {
		each = append(each, draw.Point{X: float64(at), Y: f.of(g)})
	}
	byValue := func(a, b draw.Point) int { return cmp.Compare(a.Y, b.Y) }
	if f.lessIsBetter {
		return each, slices.MinFunc(each, byValue)
	}
	return each, slices.MaxFunc(each, byValue)
}

func (f figure) row(games []game) draw.Row {
	each, best := f.series(games)
	recent := each[max(len(each)-recentGames, 0):]
	var sum float64
	for _, point := range recent {
		sum += point.Y
	}
	return draw.Row{
		{Text: f.name}, {Text: f.format(best.Y), Style: theme.Bright},
		{Text: f.format(each[len(each)-1].Y), Style: theme.Strong}, {Text: f.format(sum / float64(len(recent)))},
	}
}

func (f figure) chart(games []game) draw.Chart {
	each, best := f.series(games)
	return draw.Chart{
		Lines:  []draw.Line{{Points: each, Style: theme.Title}},
		Marks:  []draw.Mark{{Point: best, Span: draw.Span{Text: "★", Style: theme.Bright}}},
		Format: f.format, From: ui.Date(games[0].Played), To: ui.Date(games[len(games)-1].Played),
	}
}
