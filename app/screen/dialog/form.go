package dialog

import (
	"charm.land/bubbles/v2/key"
	tea "charm.land/bubbletea/v2"

	"github.com/lolgrid/lolgrid/app/draw"
	"github.com/lolgrid/lolgrid/app/theme"
	"github.com/lolgrid/lolgrid/app/ui"
)

// Form is a titled list, with a few words on the chosen item.
type Form struct {
	Title string
	Items func(*ui.Env) []ui.Item

	// Picture draws above the list, in as many of PictureRows as the window can spare. It may be nil.
	Picture     func(*ui.Env, *draw.Frame, draw.Rect)
	PictureRows int

	// Status returns a sentence for below the list, such as the answer to a change. It may be nil.
	Status func() string

	list ui.List
}

// Update implements ui.Screen.
func (s *Form) Update(env *ui.Env, msg tea.Msg) ui.Request {
	switch k, ok := msg.(ui.KeyMsg); {
	case !ok:
		return nil
	case key.Matches(k, ui.KeyBack):
		return ui.Pop{}
	default:
		return s.list.Update(k, s.Items(env))
	}
}

// Keys implements ui.Screen.
func (s *Form) Keys(env *ui.Env) []key.Binding {
	return append(s.list.Keys(s.Items(env)), ui.KeyBack, ui.KeyHelp)
}

// Draw implements ui.Screen.
func (s *Form) Draw(env *ui.Env, f *draw.Frame) {
	aboutRows, status := 3, ""
	if s.Status != nil {
		aboutRows, status = 5, s.Status()
	}
	items := s.Items(env)
	height := len(items) + 1 + aboutRows
	area := f.Page(s.Title, width, height+s.PictureRows)
	if spare := min(area.Dy()-height, s.PictureRows); spare > 0 {
		s.Picture(env, f, draw.At(area.Min.X, area.Min.Y, area.Dx(), spare-1))
		area.Min.Y += spare
	}
	rows := draw.At(area.Min.X, area.Min.Y, area.Dx(), min(len(items), max(area.Dy()-aboutRows, area.Dy()/2+1)))
	s.list.Draw(f, rows, items)
	about := draw.At(area.Min.X+2, rows.Max.Y+1, area.Dx()-2, area.Max.Y-rows.Max.Y-1)
	about.Min.Y = f.Paragraph(about, theme.Quiet, s.list.Chosen(items).About)
	f.Paragraph(about, theme.Bright, status)
}
