package app

import (
	"cmp"

	"github.com/lolgrid/lolgrid/app/draw"
	"github.com/lolgrid/lolgrid/app/theme"
)

// cursor is the chosen row of a list whose length may change.
type cursor int

func (c *cursor) in(rows int) int {
	*c = cursor(max(min(int(*c), rows-1), 0))
	return int(*c)
}

func (c *cursor) move(by, rows int) {
	if rows > 0 {
		*c = cursor(cycle(c.in(rows), by, rows))
	}
}

func (c *cursor) keys(rows int) []binding {
	return []binding{
		bind("up k", "↑↓", "choose", func() { c.move(-1, rows) }),
		bind("down j", "", "", func() { c.move(1, rows) }),
	}
}

func cycle(at, by, count int) int { return ((at+by)%count + count) % count }

// item is a row of a menu or a form.
type item struct {
	label, value string
	about        string // shown below a form while the item is chosen
	choose       func()
	verb         string // for choose, in the footer
	adjust       func(by int)
}

// list is the cursor and the keys of a column of items.
type list struct{ cursor }

func (l *list) keys(items []item) []binding {
	keys, chosen := l.cursor.keys(len(items)), items[l.in(len(items))]
	if chosen.adjust != nil {
		keys = append(keys,
			bind("left h", "←→", "change", func() { chosen.adjust(-1) }),
			bind("right l", "", "", func() { chosen.adjust(1) }))
	}
	if chosen.choose != nil {
		keys = append(keys, bind("enter space", "enter", cmp.Or(chosen.verb, "ok"), chosen.choose))
	}
	return keys
}

func (l *list) draw(f *draw.Frame, area draw.Rect, items []item) {
	chosen, labelWidth := l.in(len(items)), 0
	for _, it := range items {
		labelWidth = max(labelWidth, draw.Width(it.label)+2)
	}
	f.Table(area, draw.Table{
		Columns: []draw.Column{{Width: labelWidth}, {Width: area.Dx()}},
		Rows:    len(items),
		Cursor:  chosen,
		Row: func(at int) draw.Row {
			value := draw.Span{Text: items[at].value, Style: theme.Quiet}
			if items[at].adjust != nil {
				value.Text = "‹ " + value.Text + " ›"
			}
			if at == chosen {
				value.Style = theme.Plain
			}
			return draw.Row{{Text: items[at].label}, value}
		},
	})
}

// formScreen is a titled list, with a few words on the chosen item.
type formScreen struct {
	m     *Model
	title string
	items func() []item
	list  list
	above func(*draw.Frame, draw.Rect) // may draw on the two rows above the list
}

func (s *formScreen) keys() []binding { return s.m.exits(s.list.keys(s.items()), "back", s.m.pop) }

func (s *formScreen) draw(f *draw.Frame) {
	const width, aboutRows, aboveRows = 64, 3, 3
	items := s.items()
	height := len(items) + 1 + aboutRows
	if s.above != nil {
		height += aboveRows
	}
	area := f.Page(s.title, width, height)
	if s.above != nil && area.Dy() >= height {
		s.above(f, area)
		area.Min.Y += aboveRows
	}
	rows := draw.At(area.Min.X, area.Min.Y, area.Dx(), min(len(items), area.Dy()))
	s.list.draw(f, rows, items)
	about := draw.At(area.Min.X+2, rows.Max.Y+1, area.Dx()-2, area.Max.Y-rows.Max.Y-1)
	f.Paragraph(about, theme.Quiet, items[s.list.in(len(items))].about)
}
