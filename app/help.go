package app

import (
	"github.com/lolgrid/lolgrid/app/draw"
	"github.com/lolgrid/lolgrid/app/profile"
	"github.com/lolgrid/lolgrid/app/theme"
)

const aboutTheRing = "Players sit in a ring. Clear two or more lines at once, or clear with drop after drop, " +
	"to send penalty lines to starboard, on your right. Larboard, on your left, does the same to you: " +
	"their lines wait in the red meter and land on your next drop that clears nothing. Your own attacks cancel them first. " +
	"When someone tops out the ring closes up, and the last one standing wins."

type helpScreen struct{ m *Model }

func (s helpScreen) keys() []binding {
	return []binding{bind("esc ? enter q", "esc", "back", s.m.pop), bind("", "ctrl+c", "quit", nil)}
}

func (s helpScreen) draw(f *draw.Frame) {
	const width, height = 70, 16
	title := "How to play"
	if s.m.session.playing() && s.m.session.view != nil {
		title += " (your game goes on!)"
	}
	area := f.Page(title, width, height)
	f.Centre(area, area.Min.Y, "larboard  ▸  YOU  ▸  starboard", theme.Bright)
	area.Min.Y += 2
	top := f.Paragraph(area, theme.Plain, aboutTheRing) + 1
	half := (len(profile.Controls) + 1) / 2
	for column, shown := range [][]profile.Control{profile.Controls[:half], profile.Controls[half:]} {
		f.Table(draw.At(area.Min.X+column*area.Dx()/2, top, area.Dx()/2, area.Max.Y-top), draw.Table{
			Columns: []draw.Column{{Width: 18}, {Width: 14}},
			Rows:    len(shown),
			Cursor:  -1,
			Row: func(at int) draw.Row {
				return draw.Row{
					{Text: controls[shown[at]].name, Style: theme.Quiet},
					{Text: allKeysOf(s.m.settings.Keys, shown[at]), Style: theme.Strong},
				}
			},
		})
	}
}
