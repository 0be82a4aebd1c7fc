package review

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/lolgrid/lolgrid/app/draw"
	"github.com/lolgrid/lolgrid/app/theme"
	"github.com/lolgrid/lolgrid/app/ui"
	"github.com/lolgrid/lolgrid/engine"
	"github.com/lolgrid/lolgrid/engine/bot/search"
	"github.com/lolgrid/lolgrid/engine/coach"
	"github.com/lolgrid/lolgrid/proto"
)

// reasonRows holds a reason, the gap below it and the pieces to come.
const reasonRows = 4

// Draw implements ui.Screen.
func (s *Screen) Draw(env *ui.Env, f *draw.Frame) {
	switch mistake := s.chosen(); {
	case s.review == nil:
		s.drawProgress(env, f)
	case len(s.review.Chart) == 0:
		f.Card("Review", theme.Title, 40, "No piece was dropped in this game.")
	case mistake == nil:
		area := f.Page("Review", f.Window().Dx()*3/4, f.Window().Dy()/2+2)
		f.Centre(area, area.Min.Y, "No drop cost much. Purrfect!", theme.Success)
		area.Min.Y += 2
		s.drawChart(f, area)
	default:
		s.drawMistake(f, mistake)
	}
	mode := s.track.Setup.Mode
	title := ui.ModeTitle(mode) + " · " + ui.ShownName(proto.Name(s.track.Name), s.track.Bot)
	switch {
	case mode.Rules().Cheese:
		title += " · judged by lines dug out"
	case mode.Solo():
		title += " · judged by attack, as in a duel"
	}
	f.Header(title)
}

func (s *Screen) drawProgress(env *ui.Env, f *draw.Frame) {
	area := f.Page("Review", 44, 3)
	text := fmt.Sprintf("The coach is thinking… %.0f%%", 100*s.progress)
	if !s.started && env.Thinking != nil {
		text = "Waiting for the coach, who is busy…"
	}
	f.Centre(area, area.Min.Y, text, theme.Plain)
	draw.Bar(f, draw.At(area.Min.X, area.Max.Y-1, area.Dx(), 1), s.progress)
}

func (s *Screen) drawMistake(f *draw.Frame, m *coach.Mistake) {
	boards := []draw.Rival{placement("played", m, m.Played), placement("better", m, m.Better)}
	boards[0].Flash, boards[1].Flash = theme.Danger, theme.Good
	_, area := draw.BoardsAndPanel(f, boards, 34, draw.Span{Text: "Review", Style: theme.Title})

	mistakes := s.review.Mistakes
	list := draw.At(area.Min.X, max(area.Max.Y-reasonRows-len(mistakes)-2, area.Min.Y), area.Dx(), min(len(mistakes)+1, area.Dy()))
	s.drawChart(f, draw.At(area.Min.X, area.Min.Y, area.Dx(), list.Min.Y-area.Min.Y-1))
	draw.Table{
		Columns: []draw.Column{
			{Title: "#", Width: 1}, {Title: "piece", Width: 6, Right: true},
			{Title: "time", Width: 6, Right: true}, {Title: "lines lost", Width: 11, Right: true},
		},
		Rows: len(mistakes), Cursor: s.cursor.In(len(mistakes)),
		Row: func(at int) draw.Row {
			m := &mistakes[at]
			return draw.Row{
				{Text: strconv.Itoa(at + 1)}, {Text: strconv.Itoa(s.review.Skipped + m.Point + 1)},
				{Text: ui.Clock(s.review.Chart[m.Point].At), Style: theme.Quiet}, {Text: fmt.Sprintf("%.1f", m.Loss), Style: theme.Strong},
			}
		},
	}.Draw(f, list)
	area.Min.Y = list.Max.Y + 1
	if f.Paragraph(area, theme.Bright, "This drop "+m.Reason+".") < area.Max.Y {
		drawQueue(f, area.Min.X, area.Max.Y-1, &m.Before)
	}
}

// placement shows a move in colour on a grey stack, so that it stands out.
func placement(name string, m *coach.Mistake, move search.Move) draw.Rival {
	r := draw.Rival{Name: name, Board: m.Before.Board()}
	for y, row := range r.Board {
		for x, cell := range row {
			if cell != engine.Empty {
				r.Board[y][x] = engine.Penalty
			}
		}
	}
	for _, cell := range move.Piece.Cells() {
		if cell.Y >= 0 {
			r.Board[cell.Y][cell.X] = move.Piece.Kind
		}
	}
	if move.Piece.Kind != m.Before.Piece().Kind {
		r.Note = draw.Span{Text: "by hold", Style: theme.Quiet}
	}
	return r
}

// drawQueue names the pieces that the player could see.
func drawQueue(f *draw.Frame, x, y int, game *engine.Game) {
	pieces := func(label string, kinds ...engine.Cell) {
		x = f.Text(x, y, label+" ", theme.Quiet)
		for _, kind := range kinds {
			x = f.Text(x, y, strings.ToUpper(string(proto.Letters[kind])), theme.Piece(kind))
		}
		x += 2
	}
	pieces("piece", game.Piece().Kind)
	if game.Held() != engine.Empty {
		pieces("hold", game.Held())
	}
	next := game.Next()
	pieces("next", next[:]...)
}

// drawChart has no scale, because only the differences between scores mean anything.
func (s *Screen) drawChart(f *draw.Frame, area draw.Rect) {
	if area.Dy() < 4 {
		return
	}
	// Each column shows the worst of its drops, so that no fall is lost between two.
	const axisWidth = 2
	drops := s.review.Chart
	column := func(drop int) float64 { return float64(drop * (area.Dx() - axisWidth - 1) / max(len(drops)-1, 1)) }
	var points []draw.Point
	for at, drop := range drops {
		if last := len(points) - 1; last >= 0 && points[last].X == column(at) {
			points[last].Y = min(points[last].Y, drop.Score)
		} else {
			points = append(points, draw.Point{X: column(at), Y: drop.Score})
		}
	}
	chart := draw.Chart{
		Lines: []draw.Line{{Points: points, Style: theme.Title}}, Format: func(float64) string { return "" },
		From: ui.Clock(drops[0].At), To: ui.Clock(drops[len(drops)-1].At),
	}
	var chosen []draw.Mark // drawn last, so that no other mark hides it
	for at := range s.review.Mistakes {
		m := &s.review.Mistakes[at]
		point := points[slices.IndexFunc(points, func(p draw.Point) bool { return p.X == column(m.Point) })]
		// Only the chosen one has its number, because two side by side would read as one.
		chart.Marks = append(chart.Marks, draw.Mark{Point: point, Span: draw.Span{Text: "●", Style: theme.Alarm}})
		if m == s.chosen() {
			chosen = append(chosen, draw.Mark{Point: point, Span: draw.Span{Text: strconv.Itoa(at + 1), Style: draw.NoticeStyle}})
		}
	}
	chart.Marks = append(chart.Marks, chosen...)
	f.Text(area.Min.X, area.Min.Y, draw.Fit("how good the position was", area.Dx()), theme.Quiet)
	area.Min.Y++
	chart.Draw(f, area)
}
