package app

import (
	"slices"
	"strings"

	"charm.land/bubbles/v2/textinput"
	tea "charm.land/bubbletea/v2"

	"github.com/lolgrid/lolgrid/app/draw"
	"github.com/lolgrid/lolgrid/app/theme"
	"github.com/lolgrid/lolgrid/proto"
)

// field is a line of text being typed.
type field struct{ input textinput.Model }

func newField(value, placeholder string, limit int) field {
	input := textinput.New()
	input.Prompt, input.Placeholder, input.CharLimit = "› ", placeholder, limit
	// Ctrl+V would read the clipboard of the machine that hosts the game.
	input.KeyMap.Paste.SetEnabled(false)
	input.SetStyles(textinput.Styles{
		Focused: textinput.StyleState{Prompt: draw.Gloss(theme.Title), Placeholder: draw.Gloss(theme.Quiet)},
		Cursor:  textinput.CursorStyle{Color: theme.Accent.Color()},
	})
	input.SetValue(value)
	input.Focus()
	return field{input}
}

func (f *field) text() string { return strings.TrimSpace(proto.Clean(f.input.Value())) }

func (f *field) empty() bool { return f.input.Value() == "" }

// edit reports whether the message was for the field. Keys that move around a
// screen are not, and nor is a question mark with nothing before it.
func (f *field) edit(msg tea.Msg) bool {
	if press, ok := msg.(tea.KeyPressMsg); ok {
		name, alt := strings.CutPrefix(string(nameOf(press.Key())), "alt+")
		moves := slices.Contains([]string{"enter", "esc", "tab", "shift+tab", "up", "down", "pgup", "pgdown"}, name)
		if moves || f.empty() && (alt || name == "?" || name == "left" || name == "right") {
			return false
		}
	}
	f.input, _ = f.input.Update(msg)
	return true
}

func (f *field) draw(frame *draw.Frame, area draw.Rect) {
	if width := max(area.Dx()-3, 1); width != f.input.Width() {
		f.input.SetWidth(width)
		f.input.SetCursor(f.input.Position())
	}
	frame.Styled(area.Min.X, area.Min.Y, f.input.View())
}
