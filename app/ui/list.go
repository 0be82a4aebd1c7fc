package ui

import (
	"cmp"
	"slices"

	"charm.land/bubbles/v2/key"
	tea "charm.land/bubbletea/v2"

	"github.com/lolgrid/lolgrid/app/draw"
	"github.com/lolgrid/lolgrid/app/theme"
)

// The keys of a Cursor and a List.
var (
	KeyUp     = Bind("↑↓", "choose", "up", "k")
	KeyDown   = Bind("", "", "down", "j")
	keyLess   = Bind("←→", "change", "left", "h")
	keyMore   = Bind("", "", "right", "l")
	keyChoose = Bind("enter", "ok", "enter", "space")
)

// Cursor is the chosen row of a list whose length may change.
type Cursor int

// In returns the chosen one of so many rows.
func (c Cursor) In(rows int) int { return max(min(int(c), rows-1), 0) }

// Move goes up or down, and wraps around.
func (c *Cursor) Move(by, rows int) {
	if rows > 0 {
		*c = Cursor(Cycle(c.In(rows), by, rows))
	}
}

// Update moves on KeyUp and KeyDown.
func (c *Cursor) Update(msg tea.Msg, rows int) {
	switch {
	case Pressed(msg, KeyUp):
		c.Move(-1, rows)
	case Pressed(msg, KeyDown):
		c.Move(1, rows)
	}
}

// Cycle steps through count things, and wraps around.
func Cycle(at, by, count int) int { return ((at+by)%count + count) % count }

// Step returns the choice so many places after the current one, and wraps around.
func Step[T comparable](choices []T, current T, by int) T {
	return choices[Cycle(slices.Index(choices, current), by, len(choices))]
}

// Item is a row of a menu or a form. Any of its requests may be nil.
type Item struct {
	Label, Value string
	About        string  // shown below a form while the item is chosen
	Verb         string  // the footer's word for Choose
	Choose       Request // on Enter
	Less, More   Request // on Left and Right
}

// Adjustable gives an item the requests for a step down and a step up.
func Adjustable(item Item, step func(by int) Request) Item {
	item.Less, item.More = step(-1), step(1)
	return item
}

// List is a column of items with a cursor.
type List struct{ cursor Cursor }

// Chosen returns the item under the cursor.
func (l *List) Chosen(items []Item) Item { return items[l.cursor.In(len(items))] }

// Update moves the cursor, or returns the chosen item's request.
func (l *List) Update(msg KeyMsg, items []Item) Request {
	switch chosen := l.Chosen(items); {
	case key.Matches(msg, keyLess):
		return chosen.Less
	case key.Matches(msg, keyMore):
		return chosen.More
	case key.Matches(msg, keyChoose):
		return chosen.Choose
	}
	l.cursor.Update(msg, len(items))
	return nil
}

// Keys lists the keys that work on the chosen item.
func (l *List) Keys(items []Item) []key.Binding {
	keys, chosen := []key.Binding{KeyUp, KeyDown}, l.Chosen(items)
	if chosen.More != nil {
		keys = append(keys, keyLess, keyMore)
	}
	if chosen.Choose != nil {
		keys = append(keys, Described(keyChoose, cmp.Or(chosen.Verb, "ok")))
	}
	return keys
}

// Draw draws the items as a table of labels and values.
func (l *List) Draw(f *draw.Frame, area draw.Rect, items []Item) {
	chosen, labelWidth := l.cursor.In(len(items)), 0
	for _, item := range items {
		labelWidth = max(labelWidth, draw.Width(item.Label)+2)
	}
	draw.Table{
		Columns: []draw.Column{{Width: labelWidth}, {Width: area.Dx()}},
		Rows:    len(items),
		Cursor:  chosen,
		Row: func(at int) draw.Row {
			value := draw.Span{Text: items[at].Value, Style: theme.Quiet}
			if items[at].More != nil {
				value.Text = "‹ " + value.Text + " ›"
			}
			if at == chosen {
				value.Style = theme.Plain
			}
			return draw.Row{{Text: items[at].Label}, value}
		},
	}.Draw(f, area)
}
