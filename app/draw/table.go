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

// Row has a Span for each column. It is an array so that making one allocates nothing.
type Row [8]Span

// Table is a list that scrolls to keep its cursor in view.
type Table struct {
	Columns []Column // without titles, the table has no heading
	Rows    int
	Row     func(int) Row
	Cursor  int // negative for none
}

// Draw draws as many rows and columns as fit the area.
func (t Table) Draw(f *Frame, area Rect) {
	rows := make([]Row, 0, 24)
	if t.Columns[len(t.Columns)-1].Title != "" && area.Dy() > 1 {
		var heading Row
		for at, column := range t.Columns {
			heading[at] = Span{column.Title, theme.Quiet}
		}
		rows = append(rows, heading)
	}
	shown := min(t.Rows, area.Dy()-len(rows))
	first := max(min(t.Cursor-shown/2, t.Rows-shown), 0)
	for at := first; at < first+shown; at++ {
		y, row := area.Min.Y+len(rows), t.Row(at)
		switch {
		case at == t.Cursor:
			f.set(area.Min.X, y, '▸', theme.Title)
			row[0].Style = theme.Title
		case at == first && first > 0:
			f.set(area.Min.X, y, '↑', theme.Quiet)
		case at == first+shown-1 && at < t.Rows-1:
			f.set(area.Min.X, y, '↓', theme.Quiet)
		}
		rows = append(rows, row)
	}
	x := area.Min.X + 2
	for at, column := range t.Columns {
		drawColumn(f, At(x, area.Min.Y, min(column.Width, area.Max.X-x), len(rows)), column.Right, rows, at)
		x += column.Width + 1
	}
}

// drawColumn draws one column alone, so that a name whose width the terminal measures differently
// cannot shift the columns after it.
func drawColumn(f *Frame, area Rect, right bool, rows []Row, index int) {
	if area.Empty() {
		return
	}
	for at := range rows {
		cell := rows[at][index]
		text, x := Fit(cell.Text, area.Dx()), area.Min.X
		if right {
			x = area.Max.X - Width(text)
		}
		f.Text(x, area.Min.Y+at, text, cell.Style)
	}
}
