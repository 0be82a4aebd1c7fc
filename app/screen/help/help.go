// Package help is the screen that explains the ring and lists the game's keys.
package help

import (
	"slices"

	"charm.land/bubbles/v2/key"
	tea "charm.land/bubbletea/v2"

	"github.com/lolgrid/lolgrid/app/draw"
	"github.com/lolgrid/lolgrid/app/profile"
	"github.com/lolgrid/lolgrid/app/theme"
	"github.com/lolgrid/lolgrid/app/ui"
)

const aboutTheRing = "Players sit in a ring. Clear two or more lines at once, or drop after drop, " +
	"to send penalty lines to starboard, on your right. Lines from larboard, on your left, wait in the red meter " +
	"and land on your next drop that clears nothing. Your own attacks cancel them first. The last one standing wins."

var keyClose = ui.Bind("esc", "back", "esc", "?", "enter", "q")

// Screen is the help.
type Screen struct {
	OverGame   bool // it covers a game or its result, whose keys may still be down
	GameGoesOn bool // that game could not be paused
}

// InputMode implements ui.InputModer.
func (s *Screen) InputMode() ui.InputMode {
	if s.OverGame {
		return ui.Controls
	}
	return ui.Commands
}

// Update implements ui.Screen.
func (*Screen) Update(_ *ui.Env, msg tea.Msg) ui.Request {
	if k, ok := msg.(ui.KeyMsg); ok && !k.Press.IsRepeat && key.Matches(k, keyClose) {
		return ui.Pop{}
	}
	return nil
}

// Keys implements ui.Screen.
func (*Screen) Keys(*ui.Env) []key.Binding { return []key.Binding{keyClose, ui.KeyQuit} }

// Draw implements ui.Screen.
func (s *Screen) Draw(env *ui.Env, f *draw.Frame) {
	const width, height = 70, 16
	title := "How to play"
	if s.GameGoesOn {
		title += " (your game goes on!)"
	}
	area := f.Page(title, width, height)
	f.Centre(area, area.Min.Y, "larboard  ▸  YOU  ▸  starboard", theme.Bright)
	area.Min.Y += 2
	top := f.Paragraph(area, theme.Plain, aboutTheRing) + 1
	controls := slices.Concat(profile.Controls, profile.ZenControls)
	half := (len(controls) + 1) / 2
	for column, shown := range [][]profile.Control{controls[:half], controls[half:]} {
		draw.Table{
			Columns: []draw.Column{{Width: 18}, {Width: 14}},
			Rows:    len(shown),
			Cursor:  -1,
			Row: func(at int) draw.Row {
				return draw.Row{
					{Text: ui.ControlInfo[shown[at]].Name, Style: theme.Quiet},
					{Text: ui.AllKeys(env.Settings.Keys, shown[at]), Style: theme.Strong},
				}
			},
		}.Draw(f, draw.At(area.Min.X+column*area.Dx()/2, top, area.Dx()/2, area.Max.Y-top))
	}
}
