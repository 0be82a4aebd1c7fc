package draw

import (
	"github.com/lolgrid/lolgrid/app/canvas"
	"github.com/lolgrid/lolgrid/app/theme"
)

// Column is one column of a Table.
type Column struct {
	Title string
	Width int
	Right bool
}

// Span is text in one style.
type Span struct {
	Text  string
	Style canvas.Style
}

// Row has a Span for each column. It is an array so that drawing one allocates nothing.
type Row [6]Span

// Table is a list that scrolls to keep its cursor in view.
type Table struct {
	Columns []Column // without titles, the table has no heading
	Rows    int
	Row     func(int) Row
	Cursor  int // negative for none
}

// Table draws as many rows and columns as fit the area.
func (f *Frame) Table(area Rect, t Table) {
	var heading Row
	for at, column := range t.Columns {
		heading[at] = Span{column.Title, theme.Quiet}
	}
	if t.Columns[len(t.Columns)-1].Title != "" && area.Dy() > 1 {
		f.row(area, area.Min.Y, t.Columns, heading)
		area.Min.Y++
	}
	shown := min(t.Rows, area.Dy())
	first := max(min(t.Cursor-shown/2, t.Rows-shown), 0)
	for at := first; at < first+shown; at++ {
		y, spans := area.Min.Y+at-first, t.Row(at)
		switch {
		case at == t.Cursor:
			f.set(area.Min.X, y, '▸', theme.Title)
			spans[0].Style = theme.Title
		case at == first && first > 0:
			f.set(area.Min.X, y, '↑', theme.Quiet)
		case at == first+shown-1 && at < t.Rows-1:
			f.set(area.Min.X, y, '↓', theme.Quiet)
		}
		f.row(area, y, t.Columns, spans)
	}
}

func (f *Frame) row(area Rect, y int, columns []Column, spans Row) {
	x := area.Min.X + 2
	for at, column := range columns {
		span := spans[at]
		width := min(column.Width, area.Max.X-x)
		if text := Fit(span.Text, width); column.Right {
			f.Right(x+width, y, text, span.Style)
		} else {
			f.Text(x, y, text, span.Style)
		}
		x += column.Width + 1
	}
}
